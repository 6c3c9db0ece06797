#pragma once

#include "model/core/Task.h"
#include "model/tensor/ByteSource.h"

#include <bit>
#include <cstring>
#include <string_view>

// CRC-32C, with the processor's instruction where it has one, and the record framing that rests on it:
//
//     u64 length | u32 masked CRC of the length | payload | u32 masked CRC of the payload
namespace tensorscope::tf {

inline constexpr std::int64_t recordHeaderBytes = 12;
inline constexpr std::int64_t recordFramingBytes = 16;

template <class T>
T loadUnaligned(const char* bytes)
{
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// `before` is the checksum of the bytes that came before these.
std::uint32_t crc32c(std::string_view bytes, std::uint32_t before = 0);
std::uint32_t crc32c(const ByteRange& bytes, const Task& task);
/// What crc32c() falls back on.
std::uint32_t portableCrc32c(std::string_view bytes, std::uint32_t before = 0);

/// The form in which TensorFlow stores a checksum.
constexpr std::uint32_t masked(std::uint32_t crc)
{
    return std::rotr(crc, 15) + 0xa282ead8U;
}

bool startsWithRecordHeader(std::string_view bytes);
/// The length of the whole, undamaged records at the start of `bytes` that begin before `stop`.
std::size_t soundRecordBytes(std::string_view bytes, std::size_t stop);

} // namespace tensorscope::tf
