#pragma once

#include "model/inference/Array.h"
#include "model/inference/MatrixProduct.h"

#include <optional>

namespace tensorscope::inference {

/// Multiplies the matrices in the last two axes; the axes before them broadcast. For a transposed operand,
/// pass `moveAxis(x, -1, -2)`.
Array matMul(const Array& left, const Array& right, const Task& task = {});
/// As NumPy's `matmul`, which also takes vectors.
Array matMulOrDot(const Array& left, const Array& right, const Task& task = {});
/// Sums over the last `axes` axes of `x` and the first of `kernel`. With one, this is a dense layer.
Array contract(const Array& x, const Array& kernel, const Task& task = {}, int axes = 1);

/// `x · weightᵀ + bias`, for a weight of `[out, in]` as PyTorch keeps it.
Array linear(const Array& x, const Array& weight, const std::optional<Array>& bias, const Task& task = {});
/// `left · rightᵀ` in the last two axes, with no copy: queries by keys.
Array matMulTransposed(const Array& left, const Array& right, const Task& task = {});

/// A stored weight is read in parts of at most this many values, which stay in the cache until they are used.
constexpr std::int64_t streamedValues = 1 << 20;

/// `product = left × matrix` on all cores. The matrix is `right`, seen as [left.columns, product.columns].
template <class T>
void multiplyStreaming(MatrixView<const T> left, const Array& right, MatrixView<T> product, const Task& task);

} // namespace tensorscope::inference
