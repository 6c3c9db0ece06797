#include "model/inference/Algebra.h"

#include "model/core/Parallel.h"
#include "model/inference/ShapeOperations.h"

#include <Eigen/Core>

namespace tensorscope::inference {
namespace {

using RowMajorMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class Matrix, class T>
auto eigenView(MatrixView<T> view)
{
    using Stride = Eigen::OuterStride<>;
    return Eigen::Map<Matrix, Eigen::Unaligned, Stride>(view.values, view.rows, view.columns,
                                                        Stride(view.stride));
}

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

} // namespace

void multiplyMatrices(MatrixView<const float> left, MatrixView<const float> right, MatrixView<float> product)
{
    eigenView<RowMajorMatrix>(product).noalias() =
        eigenView<const RowMajorMatrix>(left) * eigenView<const RowMajorMatrix>(right);
}

Array matMul(const Array& left, const Array& right, const Task& task)
{
    requireFit(left.rank() >= 2 && right.rank() >= 2 && sizesAgree(left.sizeOf(-1), right.sizeOf(-2)),
               left.shape(), right.shape());
    const std::int64_t rows = left.sizeOf(-2);
    const std::int64_t depth = left.sizeOf(-1);
    const std::int64_t columns = right.sizeOf(-1);
    const Shape batch = broadcastShape(batchOf(left), batchOf(right));
    const Shape shape = withMatrix(batch, rows, columns);
    if (left.isOutline() || right.isOutline())
        return Array::outline(shape);

    const Array lefts = broadcastTo(left, withMatrix(batch, rows, depth));
    const Array rights = broadcastTo(right, withMatrix(batch, depth, columns));
    std::vector<float> values = valuesFor(shape);
    constexpr std::int64_t blockRows = 256;
    const std::int64_t blocks = (rows + blockRows - 1) / blockRows;
    parallelFor(elementCount(batch) * blocks, task, [&](std::int64_t job) {
        const std::int64_t item = job / blocks;
        const std::int64_t first = item * rows + job % blocks * blockRows;
        const std::int64_t count = std::min(blockRows, (item + 1) * rows - first);
        multiplyMatrices({lefts.values().data() + first * depth, count, depth},
                         {rights.values().data() + item * depth * columns, depth, columns},
                         {values.data() + first * columns, count, columns});
    });
    return {shape, std::move(values)};
}

Array contract(const Array& x, const Array& kernel, const Task& task, int axes)
{
    requireFit(x.rank() >= axes && kernel.rank() >= axes, x.shape(), kernel.shape());
    Shape shape(x.shape().begin(), x.shape().end() - axes);
    const Shape summed(kernel.shape().begin(), kernel.shape().begin() + axes);
    const Shape added(kernel.shape().begin() + axes, kernel.shape().end());
    requireFit(shapesAgree({x.shape().end() - axes, x.shape().end()}, summed), x.shape(), kernel.shape());

    const Array rows = x.withShape({sizeProduct(shape), sizeProduct(summed)});
    shape.insert(shape.end(), added.begin(), added.end());
    if (x.isOutline() || kernel.isOutline())
        return Array::outline(shape);
    return matMul(rows, kernel.withShape({sizeProduct(summed), sizeProduct(added)}), task).withShape(shape);
}

} // namespace tensorscope::inference
