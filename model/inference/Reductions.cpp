#include "model/inference/Reductions.h"

#include "model/inference/Blocks.h"
#include "model/inference/Elementwise.h"
#include "model/inference/FloatKernels.h"
#include "model/inference/ShapeOperations.h"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tensorscope::inference {
namespace {

template <class T>
std::int64_t extremeIn(std::span<const T> row, Reduction extreme)
{
    if (row.empty())
        throw Error(Text::tr("an empty axis has no largest or smallest value"));
    return (extreme == Reduction::Max ? std::ranges::max_element(row) : std::ranges::min_element(row))
         - row.begin();
}

template <class T>
T reducedRow(Reduction reduction, std::span<const T> row)
{
    using Total = std::conditional_t<std::is_integral_v<T>, Wrapping<T>, double>;
    if (reduction == Reduction::Product)
        return T(std::accumulate(row.begin(), row.end(), Total(1), std::multiplies<Total>()));
    if (reduction == Reduction::Sum || reduction == Reduction::Mean) {
        const Total sum = std::accumulate(row.begin(), row.end(), Total(0), std::plus<Total>());
        if constexpr (std::is_integral_v<T>)
            return reduction == Reduction::Sum || row.empty() ? T(sum) : T(sum) / T(row.size());
        else
            return T(reduction == Reduction::Sum ? sum : sum / double(row.size()));
    }
    if constexpr (std::is_floating_point_v<T>) {
        if (row.empty())
            return std::numeric_limits<T>::infinity() * (reduction == Reduction::Max ? -1 : 1);
        if (std::ranges::any_of(row, [](T value) { return std::isnan(value); }))
            return std::numeric_limits<T>::quiet_NaN();
    }
    return row[extremeIn(row, reduction)];
}

/// Brings the values of `axes` together in rows, and makes one value of each.
template <class OfRow>
Array reducedBy(const Array& x, const Integers& axes, bool keepsAxes, DType dtype, OfRow ofRow)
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
    return dispatch(x.dtype(), [&]<class T>(T) {
        const std::span<const T> all = rows.values<T>();
        auto values = valuesFor<decltype(ofRow(all))>(shape);
        const std::size_t length = values.empty() ? 0 : all.size() / values.size();
        blocksOfRows(std::ssize(values), std::int64_t(length))
            .forEach({}, [&](std::int64_t first, std::int64_t count) {
                for (std::int64_t row = first; row < first + count; ++row)
                    values[row] = ofRow(all.subspan(row * length, length));
            });
        return Array(shape, std::move(values), dtype);
    });
}

Array widened(const Array& x)
{
    return cast(x, fullPrecision(x.dtype()));
}

Array roundedLike(const Array& result, const Array& x)
{
    return cast(result, floatType(x.dtype()));
}

/// Calls `ofRow(in, out)` for each run of the last `axes` axes, in full precision.
template <class OfRow>
Array mappedByRow(const Array& x, int axes, OfRow ofRow)
{
    const std::int64_t length = sizeProduct(std::span(x.shape()).subspan(x.axis(-axes)));
    if (x.isOutline())
        return x;
    const Array wide = widened(x);
    return dispatchFloat(wide.dtype(), [&]<class T>(T) {
        using Row = Eigen::Array<T, Eigen::Dynamic, 1>;
        const T* const in = wide.values<T>().data();
        Buffer<T> values(x.shape());
        blocksOfRows(length == 0 ? 0 : values.size() / length, length)
            .forEach({}, [&](std::int64_t first, std::int64_t count) {
                for (std::int64_t start = first * length; start < (first + count) * length; start += length)
                    ofRow(Eigen::Map<const Row>(in + start, length),
                          Eigen::Map<Row>(values.data() + start, length));
            });
        return Array(x.shape(), std::move(values), floatType(x.dtype()));
    });
}

} // namespace

Array reduce(Reduction reduction, const Array& x, const Integers& axes, bool keepsAxes)
{
    // A bool holds any sum but 0 as true.
    if (reduction == Reduction::All || reduction == Reduction::Any)
        return reduce(reduction == Reduction::All ? Reduction::Product : Reduction::Sum, cast(x, DType::Bool),
                      axes, keepsAxes);
    return reducedBy(x, axes, keepsAxes, x.dtype(), [=](auto row) { return reducedRow(reduction, row); });
}

Array indexOfExtreme(Reduction extreme, const Array& x, std::int64_t axis, bool keepsAxis)
{
    return reducedBy(x, {axis}, keepsAxis, DType::Int64, [=](auto row) { return extremeIn(row, extreme); });
}

Array logSumExp(const Array& x, const Integers& axes, bool keepsAxes)
{
    const Array largest = reduce(Reduction::Max, x, axes, true);
    const Array shift = select(apply(Unary::IsFinite, largest), largest, Array());
    const Array sum = reduce(Reduction::Sum, apply(Unary::Exp, x - shift), axes, keepsAxes);
    return apply(Unary::Log, sum) + shift.withShape(sum.shape());
}

Array softmax(const Array& x, const Integers& axes)
{
    if (fullPrecision(x.dtype()) == DType::Float32 && axes.size() == 1
        && x.axis(axes.front()) == x.rank() - 1) {
        return mappedByRow(x, 1, [](const auto& in, auto&& out) {
            if constexpr (std::is_same_v<decltype(out.data()), float*>)
                softmaxOfRow(in.data(), in.size(), out.data());
        });
    }
    const Array powers = apply(Unary::Exp, widened(x) - reduce(Reduction::Max, x, axes, true));
    return roundedLike(powers / reduce(Reduction::Sum, powers, axes, true), x);
}

Array logSoftmax(const Array& x, const Integers& axes)
{
    const Array shifted = widened(x) - reduce(Reduction::Max, x, axes, true);
    return roundedLike(
        shifted - apply(Unary::Log, reduce(Reduction::Sum, apply(Unary::Exp, shifted), axes, true)), x);
}

Array l2Normalize(const Array& x, const Integers& axes, double epsilon)
{
    const Array squares = reduce(Reduction::Sum, apply(Unary::Square, widened(x)), axes, true);
    return roundedLike(x * apply(Unary::Rsqrt, apply(Binary::Maximum, squares, scalarFor(squares, epsilon))),
                       x);
}

Moments momentsOf(const Array& x, const Integers& axes)
{
    const Array mean = reduce(Reduction::Mean, widened(x), axes, true);
    return {mean, reduce(Reduction::Mean, apply(Binary::SquaredDifference, x, mean), axes, true)};
}

Array standardize(const Array& x, const Moments& moments, double epsilon)
{
    return roundedLike((widened(x) - moments.mean) * apply(Unary::Rsqrt, widened(moments.variance) + epsilon),
                       x);
}

Array layerNormalize(const Array& x, int axes, const std::optional<Array>& scale,
                     const std::optional<Array>& offset, double epsilon)
{
    const Array standard = mappedByRow(x, axes, [epsilon](const auto& in, auto out) {
        out = in - in.mean();
        out *= typename decltype(out)::Scalar(1 / std::sqrt(out.square().mean() + epsilon));
    });
    const Array scaled = scale ? standard * *scale : standard;
    return offset ? scaled + *offset : scaled;
}

Array rmsNormalize(const Array& x, int axes, const std::optional<Array>& scale, double epsilon)
{
    const Array normal = mappedByRow(x, axes, [epsilon](const auto& in, auto out) {
        out = in * typename decltype(out)::Scalar(1 / std::sqrt(in.square().mean() + epsilon));
    });
    return scale ? normal * *scale : normal;
}

Array localResponseNormalize(const Array& x, std::int64_t radius, double bias, double alpha, double beta)
{
    const std::int64_t channels = x.sizeOf(-1);
    if (x.isOutline())
        return x;
    radius = std::clamp<std::int64_t>(radius, 0, channels);
    return dispatchFloat(x.dtype(), [&]<class T>(T) {
        std::vector<T> values = valuesFor<T>(x.shape());
        for (std::int64_t start = 0; start < std::ssize(values); start += channels) {
            const T* const pixel = x.values<T>().data() + start;
            for (std::int64_t channel = 0; channel < channels; ++channel) {
                const T* const first = pixel + std::max<std::int64_t>(0, channel - radius);
                const T* const last = pixel + std::min(channels, channel + radius + 1);
                const T squares = std::inner_product(first, last, first, T(0));
                values[start + channel] = pixel[channel] * std::pow(T(bias) + T(alpha) * squares, -T(beta));
            }
        }
        return Array(x.shape(), std::move(values), x.dtype());
    });
}

} // namespace tensorscope::inference
