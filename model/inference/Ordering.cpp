#include "model/inference/Ordering.h"

#include "model/core/Limits.h"
#include "model/inference/Elementwise.h"
#include "model/inference/ShapeOperations.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tensorscope::inference {
namespace {

template <class T>
bool sortsBelow(T left, T right)
{
    return std::isnan(right) ? !std::isnan(left) : left < right;
}

} // namespace

std::int64_t rangeLength(long double start, long double limit, long double step)
{
    // In double, as the frameworks have it: the last value can depend on the rounding.
    const double count = std::ceil(double(limit - start) / double(step));
    if (step == 0 || !(count <= double(limits::elements)))
        throw Error(Text::tr("its range has no end, or is past the limit of 2^48 elements"));
    return std::int64_t(std::max(count, 0.));
}

Array range(long double start, long double limit, long double step, DType dtype)
{
    const Shape shape{rangeLength(start, limit, step)};
    return dispatch(dtype, [&]<class T>(T) {
        auto values = valuesFor<T>(shape);
        for (std::int64_t index = 0; index < shape[0]; ++index)
            values[index] = T(start + index * step);
        return Array(shape, std::move(values), dtype);
    });
}

Array reversed(const Array& x, std::int64_t axis)
{
    std::vector<Subscript> subscripts(x.axis(axis) + 1);
    subscripts.back().step = -1;
    return subscript(x, subscripts);
}

Array cumulativeSum(const Array& x, std::int64_t axis)
{
    if (x.isOutline())
        return x;
    const AxisSplit along(x.shape(), x.axis(axis));
    return dispatch(x.dtype(), [&]<class T>(T) {
        using Total = std::conditional_t<std::is_integral_v<T>, Wrapping<T>, double>;
        auto values = valuesFor<T>(x.shape());
        const std::span<const T> terms = x.values<T>();
        for (std::int64_t line = 0; line < along.outer * along.inner; ++line) {
            std::int64_t offset = line / along.inner * along.size * along.inner + line % along.inner;
            Total total = 0;
            for (std::int64_t index = 0; index < along.size; ++index, offset += along.inner) {
                total += Total(terms[offset]);
                values[offset] = T(total);
            }
        }
        return Array(x.shape(), std::move(values), x.dtype());
    });
}

Array triangle(Triangle kept, const Array& x, std::int64_t diagonal)
{
    if (x.isOutline())
        return x;
    const Array rows = expandDims(countingUpTo(x.sizeOf(-2)), 1);
    const Array heights = countingUpTo(x.sizeOf(-1)) - rows;
    const Array isKept = apply(kept == Triangle::Upper ? Binary::GreaterEqual : Binary::LessEqual, heights,
                               Array::scalar(diagonal, DType::Int64));
    return select(isKept, x, Array::scalar(0, x.dtype()));
}

Array indexesOfExtremes(Reduction extreme, const Array& x, std::int64_t axis, std::int64_t count)
{
    const Array rows = moveAxis(x, axis, -1);
    const std::int64_t length = rows.sizeOf(-1);
    if (count < 0 || (length != unknownSize && count > length))
        throw Error(Text::tr("it takes %1 values from an axis of size %2").arg(count).arg(length));
    Shape shape = rows.shape();
    shape.back() = count;
    if (x.isOutline())
        return moveAxis(Array::outline(shape), -1, axis);

    auto chosen = valuesFor<std::int64_t>(shape);
    auto order = valuesFor<std::int64_t>({length});
    dispatch(x.dtype(), [&]<class T>(T) {
        for (std::int64_t row = 0; row * count < std::ssize(chosen); ++row) {
            const T* const values = rows.values<T>().data() + row * length;
            const auto comesFirst = [&](std::int64_t left, std::int64_t right) {
                if (sortsBelow(values[left], values[right]))
                    return extreme == Reduction::Min;
                return sortsBelow(values[right], values[left]) ? extreme == Reduction::Max : left < right;
            };
            std::iota(order.begin(), order.end(), 0);
            std::partial_sort(order.begin(), order.begin() + count, order.end(), comesFirst);
            std::copy_n(order.begin(), count, chosen.begin() + row * count);
        }
    });
    return moveAxis(Array(shape, std::move(chosen), DType::Int64), -1, axis);
}

} // namespace tensorscope::inference
