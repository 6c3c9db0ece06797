#include "model/inference/ShapeOperations.h"

#include "model/inference/Blocks.h"

#include <algorithm>
#include <numeric>

namespace tensorscope::inference {
namespace {

template <class T>
void copyStrided(const T* from, std::span<const std::int64_t> shape, const std::int64_t* strides, T*& to)
{
    if (shape.empty()) {
        *to++ = *from;
    } else if (shape.size() == 1 && strides[0] == 1) {
        to = std::copy_n(from, shape[0], to);
    } else if (shape.size() == 1) {
        for (std::int64_t index = 0; index < shape[0]; ++index)
            *to++ = from[index * strides[0]];
    } else {
        for (std::int64_t index = 0; index < shape[0]; ++index)
            copyStrided(from + index * strides[0], shape.subspan(1), strides + 1, to);
    }
}

Array stridedCopy(const Array& x, const Shape& shape, const Shape& strides, std::int64_t origin = 0)
{
    // Neighbouring axes that are stepped through as one are joined, which makes the innermost runs long.
    Shape sizes{1};
    Shape steps{0};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (sizes.back() == 1 || steps.back() == shape[axis] * strides[axis]) {
            sizes.back() *= shape[axis];
            steps.back() = strides[axis];
        } else if (shape[axis] != 1) {
            sizes.push_back(shape[axis]);
            steps.push_back(strides[axis]);
        }
    }
    return dispatch(x.dtype(), [&]<class T>(T) {
        Buffer<T> values(shape);
        const T* const from = x.values<T>().data();
        const std::int64_t inner = values.size() == 0 ? 0 : values.size() / sizes.front();
        blocksOfRows(inner == 0 ? 0 : sizes.front(), inner)
            .forEach({}, [&](std::int64_t first, std::int64_t count) {
                Shape part = sizes;
                part.front() = count;
                T* to = values.data() + first * inner;
                copyStrided(from + origin + first * steps.front(), part, steps.data(), to);
            });
        return Array(shape, std::move(values), x.dtype());
    });
}

/// Fills in the size that is -1, if `total` is known.
Shape completed(Shape shape, const Shape& original, std::int64_t total)
{
    Shape given = shape;
    const std::size_t open = std::erase(given, -1);
    const std::int64_t product = elementCount(given);
    const bool fits = open == 0 ? sizesAgree(product, total)
                                : total == unknownSize || (open == 1 && product > 0 && total % product == 0);
    if (!fits)
        throw Error(Text::tr("%1 cannot be reshaped to %2").arg(shapeText(original), shapeText(shape)));
    if (open == 1 && total != unknownSize)
        std::ranges::replace(shape, -1, total / product);
    return shape;
}

std::int64_t sourceOfPadding(std::int64_t index, std::int64_t size, PadMode mode)
{
    if (mode == PadMode::Edge || size == 0)
        return std::max<std::int64_t>(0, std::min(index, size - 1));
    if (mode == PadMode::Wrap)
        return (index % size + size) % size;
    const std::int64_t edge = mode == PadMode::Symmetric ? 1 : 0;
    if (index < 0)
        return -index - edge;
    return index < size ? index : 2 * (size - 1) - index + edge;
}

Array paddedAxis(const Array& x, int axis, Margin margin, PadMode mode, const Array& value)
{
    if (margin.before < 0 || margin.after < 0)
        throw Error(Text::tr("its padding is negative"));
    Shape shape = x.shape();
    const std::int64_t size = shape[axis];
    shape[axis] = sizeSum(sizeSum(size, margin.before), margin.after);
    if (x.isOutline() || shape == x.shape())
        return x.withShape(shape);

    if (mode == PadMode::Constant) {
        const auto border = [&](std::int64_t width) {
            shape[axis] = width;
            return broadcastTo(cast(value, x.dtype()).withShape({}), shape);
        };
        return concatenate({border(margin.before), x, border(margin.after)}, axis);
    }
    Integers indexes = valuesFor<std::int64_t>({shape[axis]});
    for (std::int64_t index = 0; index < shape[axis]; ++index)
        indexes[index] = sourceOfPadding(index - margin.before, size, mode);
    return take(x, Array::ofIntegers(indexes), axis);
}

} // namespace

Array shapeAsArray(const Array& x)
{
    const bool isKnown = std::ranges::count(x.shape(), unknownSize) == 0;
    return isKnown ? Array::ofIntegers(x.shape()) : Array::outline({x.rank()});
}

Array countingUpTo(std::int64_t count)
{
    Integers numbers = valuesFor<std::int64_t>({count});
    std::iota(numbers.begin(), numbers.end(), 0);
    return {{count}, std::move(numbers), DType::Int64};
}

Array filledLike(const Array& x, double number, DType dtype)
{
    return x.isOutline() ? x : broadcastTo(cast(Array::scalar(number, DType::Float64), dtype), x.shape());
}

Array reshape(const Array& x, Shape shape)
{
    return x.withShape(completed(std::move(shape), x.shape(), sizeProduct(x.shape())));
}

Array reshapeItems(const Array& x, const Shape& itemShape)
{
    const std::int64_t batch = x.sizeOf(0);
    const Shape item(x.shape().begin() + 1, x.shape().end());
    Shape shape = completed(itemShape, item, sizeProduct(item));
    shape.insert(shape.begin(), batch);
    return x.withShape(std::move(shape));
}

Array expandDims(const Array& x, std::int64_t axis)
{
    Shape shape = x.shape();
    const int place = Array::outline(Shape(x.rank() + 1, unknownSize)).axis(axis);
    shape.insert(shape.begin() + place, 1);
    return x.withShape(std::move(shape));
}

Array squeeze(const Array& x, const Integers& axes)
{
    constexpr std::int64_t dropped = -2;
    Shape shape = x.shape();
    if (axes.empty())
        std::ranges::replace(shape, 1, dropped);
    for (const std::int64_t axis : axes) {
        if (!sizesAgree(x.sizeOf(axis), 1))
            throw Error(Text::tr("axis %1 of %2 is not of size 1").arg(axis).arg(shapeText(x.shape())));
        shape[x.axis(axis)] = dropped;
    }
    std::erase(shape, dropped);
    return x.withShape(std::move(shape));
}

Integers axesInOrder(int rank)
{
    Integers axes(rank);
    std::iota(axes.begin(), axes.end(), 0);
    return axes;
}

Array transpose(const Array& x, const Integers& axes)
{
    Integers order;
    Shape shape;
    for (const std::int64_t axis : axes) {
        order.push_back(x.axis(axis));
        shape.push_back(x.sizeOf(axis));
    }
    if (!std::ranges::is_permutation(order, axesInOrder(x.rank())))
        throw Error(
            Text::tr("%1 is no order for the axes of %2").arg(shapeText(order), shapeText(x.shape())));
    if (x.isOutline() || std::ranges::is_sorted(order))
        return x.withShape(shape);

    const Shape oldStrides = cStrides(x.shape());
    Shape strides;
    for (const std::int64_t axis : order)
        strides.push_back(oldStrides[axis]);
    if (const std::optional<Array> matrix = x.untransposed())
        return *matrix;
    if (x.isStored() && x.rank() == 2)
        return x.lazyTranspose([=] { return stridedCopy(x, shape, strides); });
    return stridedCopy(x, shape, strides);
}

Array moveAxis(const Array& x, std::int64_t from, std::int64_t to)
{
    Integers axes = axesInOrder(x.rank());
    axes.erase(axes.begin() + x.axis(from));
    axes.insert(axes.begin() + x.axis(to), x.axis(from));
    return transpose(x, axes);
}

Shape broadcastShape(const Shape& left, const Shape& right)
{
    const bool isLeftLonger = left.size() >= right.size();
    Shape shape = isLeftLonger ? left : right;
    const Shape& shorter = isLeftLonger ? right : left;
    for (std::size_t axis = 0; axis < shorter.size(); ++axis) {
        std::int64_t& size = shape[shape.size() - shorter.size() + axis];
        const std::int64_t other = shorter[axis];
        requireFit(size == 1 || other == 1 || sizesAgree(size, other), left, right);
        if (other != 1 && (size == 1 || size == unknownSize))
            size = other;
    }
    return shape;
}

Array broadcastTo(const Array& x, const Shape& shape)
{
    requireFit(shapesAgree(broadcastShape(x.shape(), shape), shape), x.shape(), shape);
    if (x.isOutline() || x.shape() == shape)
        return x.withShape(shape);
    Shape strides = cStrides(x.shape());
    for (int axis = 0; axis < x.rank(); ++axis)
        strides[axis] = x.shape()[axis] == 1 ? 0 : strides[axis];
    strides.insert(strides.begin(), shape.size() - strides.size(), 0);
    return stridedCopy(x, shape, strides);
}

Array alongAxes(const Array& parameter, const Array& x, const Integers& axes)
{
    Shape shape(x.rank(), 1);
    for (const std::int64_t axis : axes)
        shape[x.axis(axis)] = x.sizeOf(axis);
    requireFit(sizesAgree(sizeProduct(shape), sizeProduct(parameter.shape())), x.shape(), parameter.shape());
    return reshape(parameter, shape);
}

Array tile(const Array& x, const Integers& multiples)
{
    requireFit(std::ssize(multiples) == x.rank(), x.shape(), multiples);
    Array result = x;
    for (int axis = 0; axis < x.rank(); ++axis) {
        Shape shape = result.shape();
        Shape copies = shape;
        shape[axis] = sizeProduct(shape[axis], multiples[axis]);
        copies.insert(copies.begin() + axis, multiples[axis]);
        result = broadcastTo(expandDims(result, axis), copies).withShape(shape);
    }
    return result;
}

Array concatenate(const Arrays& arrays, std::int64_t axis)
{
    if (arrays.empty())
        throw Error(Text::tr("it has no inputs"));
    const Array& first = arrays.front();
    const int joined = first.axis(axis);
    Shape shape = first.shape();
    for (const Array& array : std::span(arrays).subspan(1)) {
        requireFit(array.rank() == first.rank(), first.shape(), array.shape());
        for (int other = 0; other < first.rank(); ++other) {
            const std::int64_t size = array.shape()[other];
            requireFit(other == joined || sizesAgree(shape[other], size), first.shape(), array.shape());
            if (other == joined)
                shape[other] = size == unknownSize ? unknownSize : sizeSum(shape[other], size);
            else if (size != unknownSize)
                shape[other] = size;
        }
    }
    if (std::ranges::any_of(arrays, &Array::isOutline))
        return Array::outline(shape);

    const AxisSplit whole(shape, joined);
    const Arrays parts = promoted(arrays);
    return dispatch(parts.front().dtype(), [&]<class T>(T) {
        std::vector<T> values = valuesFor<T>(shape);
        T* to = values.data();
        for (std::int64_t outer = 0; outer < whole.outer; ++outer) {
            for (const Array& part : parts) {
                const std::int64_t run = part.shape()[joined] * whole.inner;
                to = std::copy_n(part.values<T>().data() + outer * run, run, to);
            }
        }
        return Array(shape, std::move(values), parts.front().dtype());
    });
}

Array stack(const Arrays& arrays, std::int64_t axis)
{
    Arrays expanded;
    for (const Array& array : arrays)
        expanded.push_back(expandDims(array, axis));
    return concatenate(expanded, axis);
}

Array take(const Array& x, const Array& indexes, std::int64_t axis)
{
    const int taken = x.axis(axis);
    Shape shape = x.shape();
    shape.insert(shape.erase(shape.begin() + taken), indexes.shape().begin(), indexes.shape().end());
    if (x.isOutline() || indexes.isOutline())
        return Array::outline(shape);

    const AxisSplit source(x.shape(), taken);
    const Integers rows = indexes.integers();
    for (const std::int64_t row : rows) {
        if (row < 0 || row >= source.size)
            throw Error(Text::tr("the index %1 lies outside 0 to %2").arg(row).arg(source.size - 1));
    }
    return dispatch(x.dtype(), [&]<class T>(T) {
        std::vector<T> values = valuesFor<T>(shape);
        // Of a large table, such as an embedding, a few long rows are read and not the rest.
        const bool readsRows = x.isStored() && source.inner >= 16 && std::ssize(rows) < source.size;
        const T* const whole = readsRows ? nullptr : x.values<T>().data();
        T* to = values.data();
        for (std::int64_t outer = 0; outer < source.outer; ++outer) {
            for (const std::int64_t row : rows) {
                const std::int64_t start = (outer * source.size + row) * source.inner;
                const T* const from = readsRows ? x.valuesAt(start, source.inner, to) : whole + start;
                to = from == to ? to + source.inner : std::copy_n(from, source.inner, to);
            }
        }
        return Array(shape, std::move(values), x.dtype());
    });
}

Array pad(const Array& x, const std::vector<Margin>& margins, PadMode mode, const Array& value)
{
    requireFit(std::ssize(margins) == x.rank(), x.shape(), {std::ssize(margins), 2});
    Array result = x;
    for (int axis = 0; axis < x.rank(); ++axis)
        result = paddedAxis(result, axis, margins[axis], mode, value);
    return result;
}

Array cutOut(const Array& x, const Region& region)
{
    if (x.isOutline())
        return Array::outline(shapeOf(region));
    Shape strides = cStrides(x.shape());
    std::int64_t origin = 0;
    for (int axis = 0; axis < x.rank(); ++axis) {
        if (!fitsAxis(region.at(axis), x.shape()[axis]))
            throw Error(Text::tr("the slice lies outside the shape %1").arg(shapeText(x.shape())));
        origin += region[axis].count > 0 ? region[axis].start * strides[axis] : 0;
        strides[axis] *= region[axis].count > 1 ? region[axis].step : 1;
    }
    return stridedCopy(x, shapeOf(region), strides, origin);
}

} // namespace tensorscope::inference
