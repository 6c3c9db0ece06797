#include "model/matrix/Matrix.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/core/Parallel.h"
#include "model/tensor/Sources.h"

namespace tensorscope {
namespace {

template <class T>
void requireFinite(const T* values, std::int64_t first, std::int64_t count, const Shape& shape)
{
    // Times 0, only a NaN or an Inf leaves anything, and a sum is many times quicker than a search.
    if ((Eigen::Map<const Eigen::ArrayX<T>>(values, count) * 0).sum() == 0)
        return;
    const T* found = std::find_if(values, values + count, [](T value) { return !std::isfinite(value); });
    throw Error(Text::tr("the matrix holds %1 at %2, and all its values must be finite")
                    .arg(exactText(*found), shapeText(unravel(first + (found - values), shape))));
}

template <class T>
RowMatrix<T> readRows(const Tensor& tensor, bool isTransposed, const Task& task)
{
    const std::int64_t rows = tensor.shape()[0];
    const std::int64_t columns = tensor.shape()[1];
    if (tensor.size() > limits::regionBytes / std::int64_t(sizeof(T))) {
        throw Error(Text::tr("a matrix of %1 is past the limit of %2 in memory; take a slice of it")
                        .arg(shapeText(tensor.shape()), byteSizeText(limits::regionBytes)));
    }
    tensor.source()->verify(task);

    RowMatrix<T> matrix(isTransposed ? columns : rows, isTransposed ? rows : columns);
    const std::int64_t blockRows = std::max<std::int64_t>(isTransposed ? 16 : 1, (1 << 16) / columns);
    const std::int64_t blocks = (rows + blockRows - 1) / blockRows;
    const std::int64_t stripes = std::min<std::int64_t>(blocks, tensor.source()->hasRandomAccess() ? 64 : 1);
    parallelFor(stripes, task.quiet(), [&](std::int64_t stripe) {
        RowMatrix<T> buffer(isTransposed ? std::min(blockRows, rows) : 0, columns);
        for (std::int64_t block = blocks * stripe / stripes; block < blocks * (stripe + 1) / stripes;
             ++block) {
            task.throwIfStopped();
            const std::int64_t first = block * blockRows;
            const std::int64_t count = std::min(blockRows, rows - first);
            T* values = isTransposed ? buffer.data() : matrix.row(first).data();
            tensor.readValues(first * columns, count * columns, values);
            requireFinite(values, first * columns, count * columns, tensor.shape());
            if (isTransposed)
                matrix.middleCols(first, count) = buffer.topRows(count).transpose();
        }
    });
    return matrix;
}

} // namespace

Tensor flattenedToMatrix(const Tensor& tensor)
{
    if (!tensor.isNumeric() || isComplex(tensor.dtype()))
        throw Error(Text::tr("the tensor holds %1, and not real numbers").arg(dtypeName(tensor.dtype())));
    if (tensor.rank() < 2 || tensor.size() == 0)
        throw Error(Text::tr("a tensor of shape %1 is no matrix").arg(shapeText(tensor.shape())));
    return reshaped(tensor, {tensor.shape().front(), tensor.size() / tensor.shape().front()});
}

Matrix readMatrix(const Tensor& tensor, MatrixReading how, const Task& task)
{
    if (fitsFloat(tensor.dtype()) && !how.needsDoubles)
        return readRows<float>(tensor, how.isTransposed, task);
    return readRows<double>(tensor, how.isTransposed, task);
}

double rescale(Matrix& matrix)
{
    const auto apply = []<class T>(RowMatrix<T>& values) {
        int exponent = 0;
        std::frexp(values.cwiseAbs().maxCoeff(), &exponent);
        if (std::abs(exponent) < 16)
            return 1.0;
        // So that the factor and its inverse both exist.
        const int reach = std::numeric_limits<T>::max_exponent - 2;
        exponent = std::clamp(exponent, -reach, reach);
        values *= std::ldexp(T(1), -exponent);
        return std::ldexp(1.0, exponent);
    };
    return std::visit(apply, matrix);
}

} // namespace tensorscope
