#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Writes Protobuf's wire form, for the readers that copy a message without its bulk before they parse it.
namespace tensorscope::wire {

enum Type { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };

inline void appendVarint(std::string& out, std::uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        out += char(value | 0x80);
    out += char(value);
}

inline void appendDelimited(std::string& out, std::uint64_t field, std::string_view body)
{
    appendVarint(out, field << 3 | Delimited);
    appendVarint(out, body.size());
    out += body;
}

} // namespace tensorscope::wire
