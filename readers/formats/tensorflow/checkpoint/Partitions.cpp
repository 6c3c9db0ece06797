#include "readers/formats/tensorflow/checkpoint/Partitions.h"

#include "model/tensor/Sources.h"
#include "readers/formats/tensorflow/proto/checkpoint.pb.h"

#include <bit>
#include <cstring>

namespace tensorscope::tf {
namespace {

/// The part of the box `wanted` that `held` covers; nothing if they do not meet.
std::optional<Region> overlapOf(const Region& wanted, const Region& held)
{
    Region overlap;
    for (std::size_t axis = 0; axis < wanted.size(); ++axis) {
        const std::int64_t start = std::max(wanted[axis].start, held[axis].start);
        const std::int64_t end =
            std::min(wanted[axis].start + wanted[axis].count, held[axis].start + held[axis].count);
        if (end <= start)
            return std::nullopt;
        overlap.push_back({start, end - start});
    }
    return overlap;
}

/// `box`, counted from the corner of `frame`.
Region relativeTo(Region box, const Region& frame)
{
    for (std::size_t axis = 0; axis < box.size(); ++axis)
        box[axis].start -= frame[axis].start;
    return box;
}

/// Calls `copy(from, to, count)` for each row of `box`, with its flat index in the box and in `shape`.
template <class Copy>
void forEachRow(const Region& box, const Shape& shape, Copy copy)
{
    const Shape sizes = shapeOf(box);
    const Shape strides = cStrides(shape);
    const std::int64_t count = elementCount(sizes);
    const std::int64_t rowLength = sizes.empty() ? 1 : sizes.back();
    for (std::int64_t from = 0; from < count; from += rowLength) {
        std::int64_t to = 0;
        std::int64_t rest = from;
        for (std::size_t axis = box.size(); axis-- > 0; rest /= sizes[axis])
            to += (box[axis].start + rest % sizes[axis]) * strides[axis];
        copy(from, to, rowLength);
    }
}

class PartitionedSource : public TensorSource {
public:
    PartitionedSource(DType dtype, Shape shape, std::vector<Partition> partitions)
        : m_bytesEach(elementSize(dtype))
        , m_shape(std::move(shape))
        , m_partitions(std::move(partitions))
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        for (const Region& box : regionsOfRun(m_shape, first, count)) {
            readBox(box, out);
            out += elementCount(shapeOf(box)) * m_bytesEach;
        }
    }

    QByteArrayList readStrings() const override
    {
        std::vector<QByteArrayList> held;
        held.reserve(m_partitions.size());
        for (const Partition& partition : m_partitions)
            held.push_back(partition.values.readStrings());
        QByteArrayList strings(elementCount(m_shape));
        for (std::size_t index = 0; index < held.size(); ++index) {
            forEachRow(m_partitions[index].region, m_shape, [&](auto from, auto to, auto count) {
                std::copy_n(held[index].cbegin() + from, count, strings.begin() + to);
            });
        }
        return strings;
    }

    void verify(const Task& task) const override
    {
        for (const Partition& partition : m_partitions)
            partition.values.source()->verify(task);
    }

private:
    void readBox(const Region& box, std::byte* out) const
    {
        std::int64_t filled = 0;
        for (const Partition& partition : m_partitions) {
            const std::optional<Region> overlap = overlapOf(box, partition.region);
            if (!overlap)
                continue;
            const auto elements = partition.values.readElements(relativeTo(*overlap, partition.region));
            forEachRow(relativeTo(*overlap, box), shapeOf(box), [&](auto from, auto to, auto count) {
                std::memcpy(out + to * m_bytesEach, elements.data() + from * m_bytesEach,
                            count * m_bytesEach);
            });
            filled += elementCount(shapeOf(*overlap));
        }
        if (filled != elementCount(shapeOf(box)))
            throw Error(Text::tr("the tensor is damaged: its partitions overlap"));
    }

    int m_bytesEach;
    Shape m_shape;
    std::vector<Partition> m_partitions;
};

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

Tensor joined(DType dtype, const Shape& shape, std::vector<Partition> partitions)
{
    const std::int64_t needed = elementCount(shape);
    std::int64_t held = 0;
    for (const Partition& partition : partitions) {
        held += partition.values.size();
        if (held > needed || partition.values.dtype() != dtype
            || partition.values.shape() != shapeOf(partition.region))
            throw Error(Text::tr("the tensor is damaged: its partitions do not fit together"));
    }
    if (held < needed)
        throw Error::unfinished(held == 0 ? Text::tr("its values are missing")
                                          : Text::tr("some of its partitions are missing"));
    if (partitions.size() == 1)
        return partitions.front().values;
    return {dtype, shape, std::make_shared<PartitionedSource>(dtype, shape, std::move(partitions))};
}

} // namespace tensorscope::tf
