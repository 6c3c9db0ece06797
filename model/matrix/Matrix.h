#pragma once

#include "model/tensor/Tensor.h"

#include <Eigen/Core>

#include <variant>

namespace tensorscope {

template <class T>
using RowMatrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Finite values in memory: floats where they hold the stored type exactly.
using Matrix = std::variant<RowMatrix<float>, RowMatrix<double>>;

/// `[first axis, rest]`. Throws unless the tensor has two or more axes, and real values.
Tensor flattenedToMatrix(const Tensor& tensor);

struct MatrixReading {
    bool isTransposed = false;
    bool needsDoubles = false;
};

/// Of a tensor with two axes. Throws for a NaN or an Inf, and past the limit on memory.
Matrix readMatrix(const Tensor& tensor, MatrixReading how, const Task& task);

/// Brings the largest magnitude near 1, exactly, so that squares neither overflow nor vanish. Gives what the
/// values must be multiplied by to be as they were.
double rescale(Matrix& matrix);

} // namespace tensorscope
