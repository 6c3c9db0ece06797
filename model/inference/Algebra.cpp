#include "model/inference/Algebra.h"

#include "model/core/Parallel.h"
#include "model/inference/Elementwise.h"
#include "model/inference/ShapeOperations.h"

#include <Eigen/Core>

namespace tensorscope::inference {
namespace {

template <class T>
using RowMajorMatrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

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

template <class T>
void multiplyMatrices(MatrixView<const T> left, MatrixView<const T> right, MatrixView<T> product)
{
    const auto lefts = eigenView<const RowMajorMatrix<T>>(left);
    const auto rights = eigenView<const RowMajorMatrix<T>>(right);
    auto products = eigenView<RowMajorMatrix<T>>(product);
    if constexpr (std::is_integral_v<T>)
        products = lefts.template cast<Wrapping<T>>()
                       .lazyProduct(rights.template cast<Wrapping<T>>())
                       .template cast<T>();
    else
        products.noalias() = lefts * rights;
}

template void multiplyMatrices(MatrixView<const float>, MatrixView<const float>, MatrixView<float>);
template void multiplyMatrices(MatrixView<const double>, MatrixView<const double>, MatrixView<double>);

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

    const DType dtype = commonType(left.dtype(), right.dtype());
    const Array lefts = broadcastTo(cast(left, dtype), withMatrix(batch, rows, depth));
    const Array rights = broadcastTo(cast(right, dtype), withMatrix(batch, depth, columns));
    constexpr std::int64_t blockRows = 256;
    const std::int64_t blocks = (rows + blockRows - 1) / blockRows;
    return dispatch(dtype, [&]<class T>(T) {
        std::vector<T> values = valuesFor<T>(shape);
        parallelFor(elementCount(batch) * blocks, task, [&](std::int64_t job) {
            const std::int64_t item = job / blocks;
            const std::int64_t first = item * rows + job % blocks * blockRows;
            const std::int64_t count = std::min(blockRows, (item + 1) * rows - first);
            multiplyMatrices<T>({lefts.values<T>().data() + first * depth, count, depth},
                                {rights.values<T>().data() + item * depth * columns, depth, columns},
                                {values.data() + first * columns, count, columns});
        });
        return Array(shape, std::move(values), dtype);
    });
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

Array linear(const Array& x, const Array& weight, const std::optional<Array>& bias, const Task& task)
{
    const Array product = contract(x, transpose(weight, {1, 0}), task);
    return bias ? product + *bias : product;
}

Array matMulTransposed(const Array& left, const Array& right, const Task& task)
{
    return matMul(left, moveAxis(right, -1, -2), task);
}

} // namespace tensorscope::inference
