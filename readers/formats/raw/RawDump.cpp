#include "readers/formats/raw/RawDump.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"

namespace tensorscope {
namespace {

/// The shape with its unknown size worked out, if it divides the bytes.
Shape resolvedShape(const RawLayout& layout, std::int64_t bytes)
{
    Shape shape = layout.shape.empty() ? Shape{unknownSize} : layout.shape;
    const auto unknown = std::ranges::find(shape, unknownSize);
    if (unknown == shape.end())
        return shape;
    if (std::ranges::count(shape, unknownSize) > 1)
        throw Error(Text::tr("only one size of the shape can be left open"));
    *unknown = 1;
    const std::int64_t sliceBytes = elementCount(shape) * elementSize(layout.dtype);
    if (sliceBytes == 0 || bytes % sliceBytes != 0) {
        const QString cause =
            Text::tr("its %1 bytes are no multiple of the %2 that the dtype and shape need");
        throw Error(cause.arg(groupedText(bytes), groupedText(sliceBytes)));
    }
    *unknown = bytes / sliceBytes;
    return shape;
}

/// What the user may have meant.
QString rawAdvice(const RawLayout& layout, const Shape& shape, std::int64_t bytes)
{
    const std::int64_t count = elementCount(shape);
    for (const DType dtype : {DType::Float32, DType::Float64, DType::Float16, DType::UInt8}) {
        if (count * elementSize(dtype) == bytes)
            return Text::tr("the shape would fit with --dtype %1").arg(dtypeName(dtype));
    }
    const std::int64_t size = elementSize(layout.dtype);
    const std::int64_t rowBytes = count > 0 ? count / shape.front() * size : 0;
    if (rowBytes > 0 && bytes % rowBytes == 0) {
        Shape fitting = shape;
        fitting.front() = bytes / rowBytes;
        return Text::tr("the shape %1 would fit").arg(shapeText(fitting));
    }
    if (bytes > count * size)
        return Text::tr("if it has a header, try --offset %1").arg(layout.offset + bytes - count * size);
    return Text::tr("it has room for %1 elements").arg(groupedText(bytes / size));
}

std::optional<std::int64_t> exactRoot(std::int64_t count, int power)
{
    const std::int64_t root = std::llround(std::pow(double(count), 1.0 / power));
    const bool isExact = root > 1 && root * root * (power == 3 ? root : 1) == count;
    return isExact ? std::optional(root) : std::nullopt;
}

/// Cubes, squares and square pictures; then the squarest matrices; and the plain vector.
std::vector<Shape> plausibleShapes(std::int64_t count, std::size_t matrices)
{
    std::vector<Shape> shapes;
    if (const auto side = exactRoot(count, 3))
        shapes.push_back({*side, *side, *side});
    if (const auto side = exactRoot(count, 2))
        shapes.push_back({*side, *side});
    if (const auto side = count % 3 == 0 ? exactRoot(count / 3, 2) : std::nullopt)
        shapes.push_back({*side, *side, 3});
    const auto widest = std::min<std::int64_t>(std::llround(std::sqrt(double(count))), 1 << 16);
    for (std::int64_t rows = widest; rows > 1 && matrices > 0; --rows) {
        if (count % rows == 0 && rows * rows < count) {
            shapes.push_back({rows, count / rows});
            --matrices;
        }
    }
    shapes.push_back({count});
    return shapes;
}

} // namespace

Tensor rawTensor(const Location& location, const RawLayout& layout)
{
    return withErrorPath(location.path(), [&] {
        const ByteRange file = location.bytes();
        if (!file.contains(layout.offset, 0)) {
            const QString cause = Text::tr("the offset %1 lies outside its %2 bytes");
            throw Error(cause.arg(groupedText(layout.offset), groupedText(file.size())));
        }
        const ByteRange bytes = file.from(layout.offset);
        const Shape shape = resolvedShape(layout, bytes.size());
        const std::int64_t needed = elementCount(shape) * elementSize(layout.dtype);
        if (needed != bytes.size()) {
            throw Error(Text::tr("%1 %2 needs %3 bytes, but there are %4; %5")
                            .arg(dtypeName(layout.dtype), shapeText(shape), groupedText(needed),
                                 groupedText(bytes.size()), rawAdvice(layout, shape, bytes.size())));
        }
        return stridedTensor(layout.dtype, shape, layout.isFortran ? fortranStrides(shape) : cStrides(shape),
                             bytes, layout.isBigEndian ? std::endian::big : std::endian::little);
    });
}

std::vector<RawLayout> suggestRawLayouts(std::int64_t fileSize, std::int64_t offset)
{
    std::vector<RawLayout> layouts;
    if (offset < 0 || offset >= fileSize || fileSize > limits::elements)
        return layouts;
    const std::int64_t bytes = fileSize - offset;
    for (const DType dtype : {DType::Float32, DType::Float16, DType::Float64, DType::UInt8}) {
        if (bytes % elementSize(dtype) != 0)
            continue;
        for (Shape& shape : plausibleShapes(bytes / elementSize(dtype), layouts.empty() ? 4 : 1))
            layouts.push_back({dtype, std::move(shape), offset});
    }
    return layouts;
}

} // namespace tensorscope
