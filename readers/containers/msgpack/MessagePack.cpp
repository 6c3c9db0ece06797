#include "readers/containers/msgpack/MessagePack.h"

namespace tensorscope {
namespace {

using Kind = PackedValue::Kind;

/// Of 1, 2, 4 or 8 bytes.
std::uint64_t readUnsigned(ByteCursor& cursor, int sizeExponent)
{
    std::uint64_t value = 0;
    for (int left = 1 << sizeExponent; left > 0; --left)
        value = value << 8 | cursor.readByte();
    return value;
}

PackedValue packedString(ByteCursor& cursor, std::uint64_t length)
{
    return {.plain = QString::fromUtf8(cursor.take(std::int64_t(length)))};
}

PackedValue packedExtension(ByteCursor& cursor, std::uint64_t length)
{
    const auto type = cursor.readLittleEndian<std::int8_t>();
    return {.kind = Kind::Extension, .count = type, .bytes = cursor.takeRange(std::int64_t(length))};
}

PackedValue packedNumber(ByteCursor& cursor, int tag)
{
    if (tag == 0xca)
        return {.plain = double(cursor.readBigEndian<float>())};
    if (tag == 0xcb)
        return {.plain = cursor.readBigEndian<double>()};
    const std::uint64_t bits = readUnsigned(cursor, tag & 3);
    if (tag < 0xd0)
        return {.plain = std::in_range<std::int64_t>(bits) ? Property(std::int64_t(bits))
                                                           : Property(double(bits))};
    const int unused = 64 - (8 << (tag & 3));
    return {.plain = std::int64_t(bits << unused) >> unused};
}

} // namespace

PackedValue readPacked(ByteCursor& cursor)
{
    // The first byte tells the kind, and either holds a small value or tells the size of what follows.
    const int tag = cursor.readByte();
    if (tag < 0x80 || tag >= 0xe0)
        return {.plain = std::int64_t(std::int8_t(tag))};
    if (tag < 0xa0)
        return {.kind = tag < 0x90 ? Kind::Map : Kind::Array, .count = tag & 15};
    if (tag < 0xc0)
        return packedString(cursor, tag & 31);
    if (tag == 0xc0)
        return {.plain = QString("None")};
    if (tag == 0xc1)
        throw Error(Text::tr("the file is damaged at offset %1").arg(cursor.position() - 1));
    if (tag <= 0xc3)
        return {.plain = tag == 0xc3};
    if (tag <= 0xc6)
        return {.kind = Kind::Binary,
                .bytes = cursor.takeRange(std::int64_t(readUnsigned(cursor, tag - 0xc4)))};
    if (tag <= 0xc9)
        return packedExtension(cursor, readUnsigned(cursor, tag - 0xc7));
    if (tag <= 0xd3)
        return packedNumber(cursor, tag);
    if (tag <= 0xd8)
        return packedExtension(cursor, 1U << (tag - 0xd4));
    if (tag <= 0xdb)
        return packedString(cursor, readUnsigned(cursor, tag - 0xd9));
    return {.kind = tag <= 0xdd ? Kind::Array : Kind::Map,
            .count = std::int64_t(readUnsigned(cursor, 1 + tag % 2))};
}

} // namespace tensorscope
