#include "model/inference/Algebra.h"

#include "model/inference/Blocks.h"
#include "model/inference/Elementwise.h"
#include "model/inference/ShapeOperations.h"

namespace tensorscope::inference {
namespace {

/// More rows at a time gain nothing, and would keep a job from being stopped.
constexpr std::int64_t mostBlockRows = 1024;

Shape batchOf(const Array& x)
{
    return {x.shape().begin(), x.shape().end() - 2};
}

Shape withMatrix(Shape batch, std::int64_t rows, std::int64_t columns)
{
    batch.push_back(rows);
    batch.push_back(columns);
    return batch;
}

template <class T>
std::int64_t waysForProduct(MatrixView<const T> left, MatrixView<T> product)
{
    return waysFor(double(left.rows) * double(left.columns) * double(product.columns));
}

/// Cuts the product along its longer side, since each part goes through all of the other.
template <class T>
void multiplyOnCores(MatrixView<const T> left, MatrixView<const T> right, MatrixView<T> product,
                     ProductOptions options, const Task& task)
{
    const std::int64_t ways = waysForProduct(left, product);
    if (product.rows >= product.columns) {
        return Blocks(product.rows, mostBlockRows, ways)
            .forEach(task, [&](std::int64_t first, std::int64_t count) {
                multiplyMatrices(left.rowsFrom(first, count), right, product.rowsFrom(first, count), options);
            });
    }
    Blocks(product.columns, 2 * mostBlockRows, ways)
        .forEach(task, [&](std::int64_t first, std::int64_t count) {
            const auto part =
                options.isRightTransposed ? right.rowsFrom(first, count) : right.columnsFrom(first, count);
            multiplyMatrices(left, part, product.columnsFrom(first, count), options);
        });
}

/// The same as multiplyStreaming() for a matrix of [product.columns, left.columns]. Each of its rows gives
/// one column of the product, so each thread reads its own.
template <class T>
void multiplyByRowsOf(MatrixView<const T> left, const Array& right, MatrixView<T> product, const Task& task)
{
    const std::int64_t depth = left.columns;
    if (!right.isStored() || product.rows > product.columns)
        return multiplyOnCores<T>(left, {right.values<T>().data(), product.columns, depth}, product,
                                  {.isRightTransposed = true}, task);
    right.verify(task);
    const Blocks panels(product.columns, std::max<std::int64_t>(streamedValues / depth, 256),
                        waysForProduct(left, product));
    panels.forEach(task, [&](std::int64_t first, std::int64_t count) {
        const Buffer<T> room({count, depth});
        multiplyMatrices<T>(left, {right.valuesAt(first * depth, count * depth, room.data()), count, depth},
                            product.columnsFrom(first, count), {.isRightTransposed = true});
    });
}

template <class T>
void multiplyBatches(const Array& lefts, const Array& rights, Buffer<T>& products, std::int64_t columns,
                     ProductOptions options, const Task& task)
{
    const std::int64_t rows = lefts.sizeOf(-2);
    const std::int64_t depth = lefts.sizeOf(-1);
    const T* const left = lefts.values<T>().data();
    const T* const right = rights.values<T>().data();
    const Blocks blocks(rows, mostBlockRows / 4);
    parallelFor(elementCount(batchOf(lefts)) * blocks.count(), task, [&](std::int64_t job) {
        const std::int64_t item = job / blocks.count();
        const std::int64_t first = item * rows + blocks.first(job % blocks.count());
        const std::int64_t count = blocks.size(job % blocks.count());
        multiplyMatrices<T>({left + first * depth, count, depth},
                            {right + item * depth * columns, rights.sizeOf(-2), rights.sizeOf(-1)},
                            {products.data() + first * columns, count, columns}, options);
    });
}

Array productOf(const Array& left, const Array& right, bool isRightTransposed, const Task& task)
{
    if (const std::optional<Array> matrix = right.untransposed())
        return productOf(left, *matrix, !isRightTransposed, task);
    const int summed = isRightTransposed ? -1 : -2;
    requireFit(left.rank() >= 2 && right.rank() >= 2 && sizesAgree(left.sizeOf(-1), right.sizeOf(summed)),
               left.shape(), right.shape());
    const std::int64_t depth = left.sizeOf(-1);
    const std::int64_t columns = right.sizeOf(isRightTransposed ? -2 : -1);
    const Shape batch = broadcastShape(batchOf(left), batchOf(right));
    const Shape shape = withMatrix(batch, left.sizeOf(-2), columns);
    if (left.isOutline() || right.isOutline())
        return Array::outline(shape);

    const DType dtype = commonType(left.dtype(), right.dtype());
    const Array lefts = broadcastTo(cast(left, dtype), withMatrix(batch, left.sizeOf(-2), depth));
    const Array rights = cast(right, dtype);
    return dispatch(dtype, [&]<class T>(T) {
        if (elementCount(shape) == 0 || depth == 0)
            return Array(shape, valuesFor<T>(shape), dtype);
        Buffer<T> values(shape);
        // One matrix on the right serves the rows of the whole batch at once.
        const MatrixView<T> product{values.data(), values.size() / columns, columns};
        const MatrixView<const T> rows{lefts.values<T>().data(), product.rows, depth};
        if (elementCount(batchOf(right)) > 1)
            multiplyBatches(lefts, broadcastTo(rights, withMatrix(batch, right.sizeOf(-2), right.sizeOf(-1))),
                            values, columns, {.isRightTransposed = isRightTransposed}, task);
        else if (isRightTransposed)
            multiplyByRowsOf(rows, rights, product, task);
        else
            multiplyStreaming(rows, rights, product, task);
        return Array(shape, std::move(values), dtype);
    });
}

/// Sums over the last `axes` axes of `x`, which `multiply` is given as the rows of a matrix.
template <class Multiply>
Array contracted(const Array& x, const Array& kernel, const Shape& summed, const Shape& added,
                 Multiply multiply)
{
    const std::int64_t axes = std::ssize(summed);
    requireFit(x.rank() >= axes && shapesAgree({x.shape().end() - axes, x.shape().end()}, summed), x.shape(),
               kernel.shape());
    Shape shape(x.shape().begin(), x.shape().end() - axes);
    const Array rows = x.withShape({sizeProduct(shape), sizeProduct(summed)});
    shape.insert(shape.end(), added.begin(), added.end());
    return x.isOutline() || kernel.isOutline() ? Array::outline(shape) : multiply(rows).withShape(shape);
}

} // namespace

template <class T>
void multiplyStreaming(MatrixView<const T> left, const Array& right, MatrixView<T> product, const Task& task)
{
    const std::int64_t columns = product.columns;
    if (!right.isStored())
        return multiplyOnCores<T>(left, {right.values<T>().data(), left.columns, columns}, product, {}, task);

    // A run of its rows adds to the whole product, so all threads read one run, and then all multiply.
    right.verify(task);
    const Blocks slabs(left.columns, std::max<std::int64_t>(streamedValues / columns, 128));
    const Buffer<T> room({slabs.size(0), columns});
    for (std::int64_t slab = 0; slab < slabs.count(); ++slab) {
        const std::int64_t start = slabs.first(slab) * columns;
        blocksOfRows(slabs.size(slab) * columns).forEach(task, [&](std::int64_t first, std::int64_t count) {
            const T* const values = right.valuesAt(start + first, count, room.data() + first);
            if (values != room.data() + first)
                std::copy_n(values, count, room.data() + first);
        });
        multiplyOnCores<T>(left.columnsFrom(slabs.first(slab), slabs.size(slab)),
                           {room.data(), slabs.size(slab), columns}, product, {.adds = slab > 0}, task);
    }
}

template void multiplyStreaming(MatrixView<const float>, const Array&, MatrixView<float>, const Task&);
template void multiplyStreaming(MatrixView<const double>, const Array&, MatrixView<double>, const Task&);

Array matMul(const Array& left, const Array& right, const Task& task)
{
    return productOf(left, right, false, task);
}

Array matMulOrDot(const Array& left, const Array& right, const Task& task)
{
    Array product = matMul(left.rank() == 1 ? expandDims(left, 0) : left,
                           right.rank() == 1 ? expandDims(right, 1) : right, task);
    if (left.rank() == 1)
        product = squeeze(product, {-2});
    return right.rank() == 1 ? squeeze(product, {-1}) : product;
}

Array matMulTransposed(const Array& left, const Array& right, const Task& task)
{
    return productOf(left, right, true, task);
}

Array contract(const Array& x, const Array& kernel, const Task& task, int axes)
{
    requireFit(kernel.rank() >= axes, x.shape(), kernel.shape());
    const Shape summed(kernel.shape().begin(), kernel.shape().begin() + axes);
    const Shape added(kernel.shape().begin() + axes, kernel.shape().end());
    return contracted(x, kernel, summed, added, [&](const Array& rows) {
        return matMul(rows, kernel.withShape({sizeProduct(summed), sizeProduct(added)}), task);
    });
}

Array linear(const Array& x, const Array& weight, const std::optional<Array>& bias, const Task& task)
{
    requireFit(weight.rank() == 2, x.shape(), weight.shape());
    const Array product = contracted(x, weight, {weight.sizeOf(1)}, {weight.sizeOf(0)},
                                     [&](const Array& rows) { return matMulTransposed(rows, weight, task); });
    return bias ? product + *bias : product;
}

} // namespace tensorscope::inference
