#include "readers/formats/tensorflow/wire/Crc32c.h"

#include <array>

#ifdef __x86_64__
#include <nmmintrin.h>
#endif

namespace tensorscope::tf {
namespace {

/// Entry `[n][b]` is the remainder of the byte `b` followed by `n` zero bytes.
constexpr auto crcTables = [] {
    std::array<std::array<std::uint32_t, 256>, 8> tables{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        std::uint32_t remainder = byte;
        for (auto& table : tables) {
            for (int bit = 0; bit < 8; ++bit)
                remainder = (remainder >> 1) ^ ((remainder & 1) * 0x82f63b78U);
            table[byte] = remainder;
        }
    }
    return tables;
}();

using CrcFunction = std::uint32_t(std::string_view, std::uint32_t);

template <CrcFunction crc>
std::size_t soundRecordBytesWith(std::string_view bytes, std::size_t stop)
{
    std::size_t position = 0;
    while (position < stop && bytes.size() - position >= recordFramingBytes) {
        const char* const header = bytes.data() + position;
        const char* const payload = header + recordHeaderBytes;
        const auto length = loadUnaligned<std::uint64_t>(header);
        if (length > bytes.size() - position - recordFramingBytes
            || masked(crc({header, 8}, 0)) != loadUnaligned<std::uint32_t>(header + 8)
            || masked(crc({payload, length}, 0)) != loadUnaligned<std::uint32_t>(payload + length))
            break;
        position += length + recordFramingBytes;
    }
    return position;
}

#ifdef __x86_64__

[[gnu::target("sse4.2")]] std::uint32_t hardwareCrc32c(std::string_view bytes, std::uint32_t before)
{
    const char* next = bytes.data();
    std::uint64_t wide = ~before;
    for (std::size_t words = bytes.size() / 8; words > 0; --words, next += 8)
        wide = _mm_crc32_u64(wide, loadUnaligned<std::uint64_t>(next));
    auto crc = std::uint32_t(wide);
    if (bytes.size() & 4) {
        crc = _mm_crc32_u32(crc, loadUnaligned<std::uint32_t>(next));
        next += 4;
    }
    if (bytes.size() & 2) {
        crc = _mm_crc32_u16(crc, loadUnaligned<std::uint16_t>(next));
        next += 2;
    }
    if (bytes.size() & 1)
        crc = _mm_crc32_u8(crc, *next);
    return ~crc;
}

// A scalar's record is so short that a call for each checksum would cost more than the checksum.
[[gnu::target("sse4.2"), gnu::flatten]] std::size_t hardwareSoundRecordBytes(std::string_view bytes,
                                                                             std::size_t stop)
{
    return soundRecordBytesWith<hardwareCrc32c>(bytes, stop);
}

#endif

} // namespace

std::uint32_t portableCrc32c(std::string_view bytes, std::uint32_t before)
{
    std::uint32_t crc = ~before;
    for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
        const std::uint64_t word = loadUnaligned<std::uint64_t>(bytes.data()) ^ crc;
        crc = 0;
        for (int index = 0; index < 8; ++index)
            crc ^= crcTables[7 - index][std::uint8_t(word >> (8 * index))];
    }
    for (const char byte : bytes)
        crc = (crc >> 8) ^ crcTables[0][std::uint8_t(crc ^ byte)];
    return ~crc;
}

std::uint32_t crc32c(std::string_view bytes, std::uint32_t before)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("sse4.2"))
        return hardwareCrc32c(bytes, before);
#endif
    return portableCrc32c(bytes, before);
}

std::uint32_t crc32c(const ByteRange& bytes, const Task& task)
{
    const std::int64_t blockBytes = std::min<std::int64_t>(bytes.size(), 256 << 10);
    const auto block = std::make_unique_for_overwrite<char[]>(blockBytes);
    std::uint32_t crc = 0;
    for (std::int64_t offset = 0; offset < bytes.size(); offset += blockBytes) {
        task.throwIfStopped();
        const std::int64_t count = std::min(blockBytes, bytes.size() - offset);
        bytes.read(offset, count, reinterpret_cast<std::byte*>(block.get()));
        crc = crc32c(std::string_view(block.get(), count), crc);
    }
    return crc;
}

bool startsWithRecordHeader(std::string_view bytes)
{
    return bytes.size() >= recordHeaderBytes
        && masked(crc32c(bytes.substr(0, 8))) == loadUnaligned<std::uint32_t>(bytes.data() + 8);
}

std::size_t soundRecordBytes(std::string_view bytes, std::size_t stop)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("sse4.2"))
        return hardwareSoundRecordBytes(bytes, stop);
#endif
    return soundRecordBytesWith<portableCrc32c>(bytes, stop);
}

} // namespace tensorscope::tf
