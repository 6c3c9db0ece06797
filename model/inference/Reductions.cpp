#include "model/inference/Reductions.h"

#include "model/inference/Elementwise.h"
#include "model/inference/ShapeOperations.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tensorscope::inference {
namespace {

using Row = std::span<const float>;

float extremeOf(Row row, float sign)
{
    float extreme = -std::numeric_limits<float>::infinity();
    for (const float value : row) {
        if (std::isnan(value))
            return value;
        extreme = std::max(extreme, sign * value);
    }
    return sign * extreme;
}

float reducedRow(Reduction reduction, Row row)
{
    const auto isTrue = [](float value) { return value != 0; };
    switch (reduction) {
    case Reduction::Sum:
        return float(std::accumulate(row.begin(), row.end(), 0.0));
    case Reduction::Mean:
        return float(std::accumulate(row.begin(), row.end(), 0.0) / double(row.size()));
    case Reduction::Product:
        return float(std::accumulate(row.begin(), row.end(), 1.0, std::multiplies()));
    case Reduction::Max:
        return extremeOf(row, 1);
    case Reduction::Min:
        return extremeOf(row, -1);
    case Reduction::All:
        return float(std::ranges::all_of(row, isTrue));
    default:
        return float(std::ranges::any_of(row, isTrue));
    }
}

/// Brings the values of `axes` together in rows, and makes one value of each.
template <class OfRow>
Array reducedBy(const Array& x, const Integers& axes, bool keepsAxes, OfRow ofRow)
{
    std::vector<bool> isReduced(x.rank());
    for (const std::int64_t axis : axes)
        isReduced[x.axis(axis)] = true;
    Shape shape;
    Integers order;
    for (int axis = 0; axis < x.rank(); ++axis) {
        order.push_back(axis);
        if (!isReduced[axis] || keepsAxes)
            shape.push_back(isReduced[axis] ? 1 : x.shape()[axis]);
    }
    if (x.isOutline())
        return Array::outline(shape);

    std::ranges::stable_partition(order, [&](std::int64_t axis) { return !isReduced[axis]; });
    const Array rows = transpose(x, order);
    std::vector<float> values = valuesFor(shape);
    const std::size_t length = values.empty() ? 0 : rows.values().size() / values.size();
    for (std::size_t row = 0; row < values.size(); ++row)
        values[row] = ofRow(rows.values().subspan(row * length, length));
    return {shape, std::move(values), x.dtype()};
}

} // namespace

Array reduce(Reduction reduction, const Array& x, const Integers& axes, bool keepsAxes)
{
    const Array result = reducedBy(x, axes, keepsAxes, [=](Row row) { return reducedRow(reduction, row); });
    const bool isLogical = reduction == Reduction::All || reduction == Reduction::Any;
    if (isLogical)
        return result.withDType(DType::Bool);
    return cast(result, x.dtype() == DType::Bool ? DType::Int32 : x.dtype());
}

Array argMax(const Array& x, std::int64_t axis)
{
    const auto ofRow = [](Row row) { return float(std::ranges::max_element(row) - row.begin()); };
    return reducedBy(x, {axis}, false, ofRow).withDType(DType::Int64);
}

Array softmax(const Array& x, const Integers& axes)
{
    const Array powers = apply(Unary::Exp, x - reduce(Reduction::Max, x, axes, true));
    return powers / reduce(Reduction::Sum, powers, axes, true);
}

Array logSoftmax(const Array& x, const Integers& axes)
{
    const Array shifted = x - reduce(Reduction::Max, x, axes, true);
    return shifted - apply(Unary::Log, reduce(Reduction::Sum, apply(Unary::Exp, shifted), axes, true));
}

Array l2Normalize(const Array& x, const Integers& axes, float epsilon)
{
    const Array squares = reduce(Reduction::Sum, apply(Unary::Square, x), axes, true);
    return x * apply(Unary::Rsqrt, apply(Binary::Maximum, squares, Array::scalar(epsilon)));
}

Moments momentsOf(const Array& x, const Integers& axes)
{
    const Array mean = reduce(Reduction::Mean, x, axes, true);
    return {mean, reduce(Reduction::Mean, apply(Binary::SquaredDifference, x, mean), axes, true)};
}

Array standardize(const Array& x, const Moments& moments, float epsilon)
{
    return (x - moments.mean) * apply(Unary::Rsqrt, moments.variance + Array::scalar(epsilon));
}

Array localResponseNormalize(const Array& x, std::int64_t radius, float bias, float alpha, float beta)
{
    const std::int64_t channels = x.sizeOf(-1);
    if (x.isOutline())
        return x;
    radius = std::clamp<std::int64_t>(radius, 0, channels);
    std::vector<float> values = valuesFor(x.shape());
    for (std::int64_t start = 0; start < std::ssize(values); start += channels) {
        const float* const pixel = x.values().data() + start;
        for (std::int64_t channel = 0; channel < channels; ++channel) {
            const float* const first = pixel + std::max<std::int64_t>(0, channel - radius);
            const float* const last = pixel + std::min(channels, channel + radius + 1);
            const float squares = std::inner_product(first, last, first, 0.F);
            values[start + channel] = pixel[channel] * std::pow(bias + alpha * squares, -beta);
        }
    }
    return {x.shape(), std::move(values)};
}

} // namespace tensorscope::inference
