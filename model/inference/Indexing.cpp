#include "model/inference/Indexing.h"

#include "model/inference/ShapeOperations.h"

#include <algorithm>
#include <cmath>

namespace tensorscope::inference {
namespace {

std::int64_t indexFromStart(std::int64_t index, std::int64_t size)
{
    if (index < -size || index >= size)
        throw Error(Text::tr("the index %1 lies outside an axis of size %2").arg(index).arg(size));
    return index < 0 ? index + size : index;
}

Array int64Array(const Shape& shape, const Integers& values)
{
    return Array::ofIntegers(values).withShape(shape);
}

/// For each of `indexes`, where its element lies among the values of `x`.
Integers elementOffsets(const Array& x, const Array& indexes, int axis)
{
    for (int other = 0; other < x.rank(); ++other)
        requireFit(other == axis || indexes.sizeOf(other) <= x.sizeOf(other), x.shape(), indexes.shape());
    const Shape strides = cStrides(x.shape());
    Integers offsets = indexes.integers();
    for (std::int64_t position = 0; position < std::ssize(offsets); ++position) {
        std::int64_t offset = indexFromStart(offsets[position], x.shape()[axis]) * strides[axis];
        std::int64_t rest = position;
        for (int other = x.rank() - 1; other >= 0; --other) {
            if (other != axis)
                offset += rest % indexes.shape()[other] * strides[other];
            rest /= indexes.shape()[other];
        }
        offsets[position] = offset;
    }
    return offsets;
}

/// `x` as a matrix, each of whose rows is what one tuple of coordinates names.
struct IndexedRows {
    IndexedRows(const Array& x, const Array& indexes, std::int64_t batchAxes)
    {
        const std::int64_t depth = indexes.sizeOf(-1);
        requireFit(batchAxes >= 0 && batchAxes < indexes.rank() && depth >= 0
                       && batchAxes + depth <= x.rank(),
                   x.shape(), indexes.shape());
        const Shape batch(x.shape().begin(), x.shape().begin() + batchAxes);
        const Shape named(x.shape().begin() + batchAxes, x.shape().begin() + batchAxes + depth);
        const Shape kept(x.shape().begin() + batchAxes + depth, x.shape().end());
        const Shape tuples(indexes.shape().begin(), indexes.shape().end() - 1);
        requireFit(shapesAgree(batch, {tuples.begin(), tuples.begin() + batchAxes}), x.shape(),
                   indexes.shape());
        resultShape = tuples;
        resultShape.insert(resultShape.end(), kept.begin(), kept.end());
        if (x.isOutline() || indexes.isOutline())
            return;

        matrixShape = {sizeProduct(sizeProduct(batch), sizeProduct(named)), sizeProduct(kept)};
        const Integers coordinates = indexes.integers();
        const std::int64_t count = std::ssize(valuesFor<std::int64_t>(tuples));
        const std::int64_t perItem = sizeProduct(std::span(tuples).subspan(batchAxes));
        for (std::int64_t tuple = 0; tuple < count; ++tuple) {
            std::int64_t row = tuple / perItem;
            for (std::int64_t axis = 0; axis < depth; ++axis)
                row = row * named[axis] + indexFromStart(coordinates[tuple * depth + axis], named[axis]);
            rows.push_back(row);
        }
    }

    Shape resultShape;
    Shape matrixShape;
    Integers rows;
};

template <class T>
T updatedValue(Update update, T old, T value)
{
    switch (update) {
    case Update::Add:
        return T(Wrapping<T>(old) + Wrapping<T>(value));
    case Update::Multiply:
        return T(Wrapping<T>(old) * Wrapping<T>(value));
    case Update::Max:
        return std::isnan(value) ? value : std::max(old, value);
    case Update::Min:
        return std::isnan(value) ? value : std::min(old, value);
    case Update::Replace:
        break;
    }
    return value;
}

Array withRowsUpdated(const Array& x, const Integers& rows, std::int64_t width, const Array& updates,
                      Update update)
{
    const Array typed = cast(updates, x.dtype());
    return dispatch(x.dtype(), [&]<class T>(T) {
        auto values = valuesFor<T>(x.shape());
        std::ranges::copy(x.values<T>(), values.begin());
        const T* from = typed.values<T>().data();
        for (const std::int64_t row : rows) {
            for (std::int64_t offset = row * width; offset < (row + 1) * width; ++offset)
                values[offset] = updatedValue(update, values[offset], *from++);
        }
        return Array(x.shape(), std::move(values), x.dtype());
    });
}

} // namespace

Array gather(const Array& x, const Array& indexes, std::int64_t axis)
{
    if (x.isOutline() || indexes.isOutline())
        return take(x, indexes, axis);
    Integers rows = indexes.integers();
    const std::int64_t size = x.sizeOf(axis);
    for (std::int64_t& row : rows)
        row = indexFromStart(row, size);
    return take(x, int64Array(indexes.shape(), rows), axis);
}

Array gatherElements(const Array& x, const Array& indexes, std::int64_t axis)
{
    requireFit(x.rank() == indexes.rank(), x.shape(), indexes.shape());
    if (x.isOutline() || indexes.isOutline())
        return Array::outline(indexes.shape());
    const Array offsets = int64Array(indexes.shape(), elementOffsets(x, indexes, x.axis(axis)));
    return take(x.withShape({elementCount(x.shape())}), offsets, 0);
}

Array gatherAt(const Array& x, const Array& indexes, std::int64_t batchAxes)
{
    const IndexedRows indexed(x, indexes, batchAxes);
    if (x.isOutline() || indexes.isOutline())
        return Array::outline(indexed.resultShape);
    return take(x.withShape(indexed.matrixShape), Array::ofIntegers(indexed.rows), 0)
        .withShape(indexed.resultShape);
}

Array scatterElements(const Array& x, const Array& indexes, const Array& updates, std::int64_t axis,
                      Update update)
{
    requireFit(x.rank() == indexes.rank(), x.shape(), indexes.shape());
    requireFit(shapesAgree(indexes.shape(), updates.shape()), indexes.shape(), updates.shape());
    if (x.isOutline() || indexes.isOutline() || updates.isOutline())
        return Array::outline(x.shape());
    return withRowsUpdated(x, elementOffsets(x, indexes, x.axis(axis)), 1, updates, update);
}

Array scatterAt(const Array& x, const Array& indexes, const Array& updates, Update update)
{
    if (x.isOutline() || indexes.isOutline() || updates.isOutline())
        return Array::outline(x.shape());
    const IndexedRows indexed(x, indexes, 0);
    return withRowsUpdated(x, indexed.rows, indexed.matrixShape.back(),
                           broadcastTo(updates, indexed.resultShape), update);
}

Array nonZero(const Array& x)
{
    if (x.isOutline())
        return Array::outline({x.rank(), unknownSize});
    const Array truths = cast(x, DType::Bool);
    const std::span<const std::int64_t> isSet = truths.values<std::int64_t>();
    const Shape shape{x.rank(), std::ranges::count(isSet, 1)};
    const Shape strides = cStrides(x.shape());
    auto coordinates = valuesFor<std::int64_t>(shape);
    std::int64_t found = 0;
    for (std::int64_t offset = 0; offset < std::ssize(isSet); ++offset) {
        if (isSet[offset] == 0)
            continue;
        for (int axis = 0; axis < x.rank(); ++axis)
            coordinates[axis * shape[1] + found] = offset / strides[axis] % x.shape()[axis];
        ++found;
    }
    return {shape, std::move(coordinates), DType::Int64};
}

} // namespace tensorscope::inference
