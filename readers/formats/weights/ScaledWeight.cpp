#include "readers/formats/weights/ScaledWeight.h"

#include "model/tensor/Computed.h"
#include "model/tensor/Sources.h"

namespace tensorscope {
namespace {

/// How many indexes of each axis share a scale, if `block` fits the last two. On other axes it is one, or
/// all.
std::optional<Shape> spansWith(const Shape& shape, const Shape& scales, const Shape& block)
{
    Shape spans;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const std::size_t fromEnd = shape.size() - axis;
        const std::int64_t span = scales[axis] == 1           ? shape[axis]
                                : scales[axis] == shape[axis] ? 1
                                : fromEnd <= 2                ? block[2 - fromEnd]
                                                              : 1;
        if ((shape[axis] - 1) / span + 1 != scales[axis])
            return std::nullopt;
        spans.push_back(span);
    }
    return spans;
}

/// The last block may be short, so the shapes alone do not give the blocks' size.
Shape spansOf(const Shape& shape, const Shape& scales, const std::vector<Shape>& blocks)
{
    std::optional<Shape> found;
    for (const Shape& block : blocks.empty() ? std::vector<Shape>{{128, 128}} : blocks) {
        const std::optional<Shape> spans = spansWith(shape, scales, block);
        if (found && spans && found != spans)
            throw Error(Text::tr("several of the block sizes in config.json fit its scales"));
        found = found ? found : spans;
    }
    if (found)
        return *found;
    if (!blocks.empty())
        throw Error(Text::tr("its scales, %1, fit no block size in config.json").arg(shapeText(scales)));

    Shape spans;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] % scales[axis] != 0)
            throw Error(Text::tr("its scales, %1, do not divide it, and no config.json gives the size of its "
                                 "blocks")
                            .arg(shapeText(scales)));
        spans.push_back(shape[axis] / scales[axis]);
    }
    return spans;
}

} // namespace

Tensor scaledWeight(const Tensor& stored, const Tensor& scales, const std::optional<Tensor>& zeros,
                    const std::vector<Shape>& blocks)
{
    if (isInteger(scales.dtype()) || isComplex(scales.dtype()) || !scales.isNumeric())
        throw Error(Text::tr("its scales are %1, and no floats").arg(scales.storedType()));
    if (zeros && zeros->size() != scales.size())
        throw Error(Text::tr("its zero points do not fit its scales"));
    if (stored.size() == 0)
        return stored;
    const Shape shape = stored.rank() == 0 ? Shape{1} : stored.shape();
    Shape grid = scales.size() == 1 ? Shape() : scales.shape();
    // A bare vector has a scale for each row. Were it of any other length, it might be for anything.
    const bool isForRows = grid.size() < shape.size() && std::equal(grid.begin(), grid.end(), shape.begin());
    if (scales.size() == 0 || (grid.size() != shape.size() && !isForRows))
        throw Error(Text::tr("its scales, %1, do not fit its shape").arg(shapeText(scales.shape())));
    grid.resize(shape.size(), 1);
    const Shape spans = spansOf(shape, grid, blocks);

    const std::int64_t width = shape.back();
    const auto firstScaleOfRow = [shape, spans, strides = cStrides(grid)](std::int64_t row) {
        std::int64_t first = 0;
        for (auto axis = std::ssize(shape) - 2; axis >= 0; row /= shape[axis--])
            first += row % shape[axis] / spans[axis] * strides[axis];
        return first;
    };
    const auto fill = [=, span = spans.back()](AxisRange rows, AxisRange columns, float* out) {
        stored.readValues(rows.start * width + columns.start, rows.count * columns.count, out);
        const std::int64_t end = columns.start + columns.count;
        std::int64_t low = scales.size();
        std::int64_t high = 0;
        for (std::int64_t row = rows.start; row < rows.start + rows.count; ++row) {
            low = std::min(low, firstScaleOfRow(row) + columns.start / span);
            high = std::max(high, firstScaleOfRow(row) + (end - 1) / span);
        }
        std::vector<float> factors(high - low + 1);
        std::vector<float> offsets(factors.size());
        scales.readValues(low, std::ssize(factors), factors.data());
        if (zeros)
            zeros->readValues(low, std::ssize(offsets), offsets.data());

        for (std::int64_t row = rows.start; row < rows.start + rows.count; ++row) {
            std::int64_t index = firstScaleOfRow(row) + columns.start / span - low;
            for (std::int64_t column = columns.start; column < end; ++index) {
                const std::int64_t count = std::min(end - column, span - column % span);
                const float factor = factors[index];
                const float offset = offsets[index];
                out = std::transform(out, out + count, out,
                                     [=](float value) { return (value - offset) * factor; });
                column += count;
            }
        }
    };
    const Tensor matrix =
        computedMatrix(stored.size() / width, width, {stored, scales, zeros.value_or(Tensor())}, fill);
    return reshaped(matrix, stored.shape());
}

} // namespace tensorscope
