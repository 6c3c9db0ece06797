#pragma once

#include "model/core/Error.h"

#include <cstdint>
#include <string>
#include <string_view>

// Protobuf's wire form, for the readers that skip a message's bulk, or copy it without that before they parse
// it.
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

/// Goes through a message's fields, and copies nothing.
class FieldReader {
public:
    explicit FieldReader(std::string_view message)
        : m_rest(message)
    {
    }

    /// False at the end. Throws if the message is malformed.
    bool next()
    {
        if (m_rest.empty())
            return false;
        const std::uint64_t key = takeVarint();
        const std::uint64_t type = key & 7;
        number = key >> 3;
        integer = type == Varint ? takeVarint() : 0;
        const std::uint64_t size = type == Delimited ? takeVarint()
                                 : type == Fixed64   ? 8
                                 : type == Fixed32   ? 4
                                                     : 0;
        if (size > m_rest.size() || (type > Delimited && type != Fixed32))
            throwMalformed();
        bytes = m_rest.substr(0, size);
        m_rest.remove_prefix(size);
        return true;
    }

    std::uint64_t number = 0;
    std::uint64_t integer = 0;
    std::string_view bytes;

private:
    [[noreturn]] static void throwMalformed() { throw Error(Text::tr("a message is malformed")); }

    std::uint64_t takeVarint()
    {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64 && !m_rest.empty(); shift += 7) {
            const auto byte = std::uint8_t(m_rest.front());
            m_rest.remove_prefix(1);
            value |= std::uint64_t(byte & 0x7f) << shift;
            if (byte < 0x80)
                return value;
        }
        throwMalformed();
    }

    std::string_view m_rest;
};

/// The first field of that number; an empty one if there is none.
inline FieldReader fieldOf(std::string_view message, std::uint64_t number)
{
    for (FieldReader field(message); field.next();) {
        if (field.number == number)
            return field;
    }
    return FieldReader({});
}

} // namespace tensorscope::wire
