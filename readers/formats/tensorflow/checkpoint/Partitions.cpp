#include "readers/formats/tensorflow/checkpoint/Partitions.h"

#include "readers/formats/tensorflow/proto/checkpoint.pb.h"

#include <bit>

namespace tensorscope::tf {
namespace {

// Keys are in "ordered code", whose bytes sort as the values do.

/// Big-endian in the fewest bytes, after as many leading ones as there are bytes; inverted if negative.
QByteArray orderedSigned(std::int64_t value)
{
    const auto magnitude = std::uint64_t(value < 0 ? ~value : value);
    const int length = int(std::bit_width(magnitude)) / 7 + 1;
    QByteArray bytes(length, '\0');
    for (int index = 0; index < length; ++index) {
        if (index < 8)
            bytes[length - 1 - index] = char(magnitude >> (8 * index));
    }
    for (int bit = 0; bit < length; ++bit)
        bytes[bit / 8] = char(bytes[bit / 8] | 0x80 >> (bit % 8));
    if (value < 0)
        std::ranges::transform(bytes, bytes.begin(), [](char byte) { return char(~byte); });
    return bytes;
}

QByteArray orderedString(const QByteArray& text)
{
    QByteArray bytes;
    for (const char byte : text) {
        bytes += byte;
        if (byte == '\0' || byte == '\xff')
            bytes += char(~byte);
    }
    return bytes + '\0' + '\1';
}

} // namespace

Region regionOfSlice(const pb::TensorSlice& slice, const Shape& shape)
{
    Region region = wholeRegion(shape);
    bool fits = slice.extent_size() == std::ssize(shape);
    for (int axis = 0; fits && axis < slice.extent_size(); ++axis) {
        const pb::TensorSlice::Extent& extent = slice.extent(axis);
        if (extent.has_length() && extent.length() != -1)
            region[axis] = {extent.start(), extent.length()};
        const auto [start, count, step] = region[axis];
        fits = start >= 0 && count >= 0 && start <= shape[axis] && count <= shape[axis] - start;
    }
    if (!fits)
        throw Error(
            Text::tr("the tensor is damaged: a partition lies outside its shape %1").arg(shapeText(shape)));
    return region;
}

QByteArray sliceKey(const QByteArray& name, const pb::TensorSlice& slice)
{
    QByteArray key = '\0' + orderedString(name);
    if (slice.extent_size() > 0)
        key += '\1';
    key += char(slice.extent_size());
    for (const pb::TensorSlice::Extent& extent : slice.extent())
        key += orderedSigned(extent.start()) + orderedSigned(extent.has_length() ? extent.length() : -1);
    return key;
}

} // namespace tensorscope::tf
