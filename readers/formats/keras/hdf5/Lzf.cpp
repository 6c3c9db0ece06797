#include "readers/formats/keras/hdf5/Lzf.h"

namespace tensorscope::hdf5 {

std::optional<QByteArray> decompressLzf(QByteArrayView packed, std::int64_t limit)
{
    // Each item begins with three bits of length and five more. Length 0 announces literal bytes; any
    // other is a copy of earlier output, and 7 is continued in the next byte.
    constexpr int continuedLength = 7;
    QByteArray plain;
    qsizetype position = 0;
    const auto next = [&] { return std::uint8_t(packed[position++]); };
    while (position < packed.size() && plain.size() <= limit) {
        const int head = next();
        int length = head >> 5;
        const int low = head & 0x1f;
        const int needed = length == 0 ? low + 1 : 1 + int(length == continuedLength);
        if (packed.size() - position < needed)
            return std::nullopt;
        if (length == 0) {
            plain.append(packed.sliced(position, needed));
            position += needed;
            continue;
        }
        if (length == continuedLength)
            length += next();
        const int distance = (low << 8) + next() + 1;
        if (distance > plain.size())
            return std::nullopt;
        for (int copied = 0; copied < length + 2; ++copied)
            plain.append(plain.at(plain.size() - distance));
    }
    return plain.size() <= limit ? std::optional(plain) : std::nullopt;
}

} // namespace tensorscope::hdf5
