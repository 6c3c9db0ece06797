#pragma once

#include "model/inference/Array.h"

#include <optional>

namespace tensorscope::inference {

/// Multiplies the matrices in the last two axes; the axes before them broadcast. For a transposed operand,
/// pass `moveAxis(x, -1, -2)`.
Array matMul(const Array& left, const Array& right, const Task& task = {});
/// Sums over the last `axes` axes of `x` and the first of `kernel`. With one, this is a dense layer.
Array contract(const Array& x, const Array& kernel, const Task& task = {}, int axes = 1);

/// `x · weightᵀ + bias`, for a weight of `[out, in]` as PyTorch keeps it.
Array linear(const Array& x, const Array& weight, const std::optional<Array>& bias, const Task& task = {});
/// `left · rightᵀ` in the last two axes, with no copy: queries by keys.
Array matMulTransposed(const Array& left, const Array& right, const Task& task = {});

/// A matrix in row-major memory whose rows begin `stride` values apart.
template <class T>
struct MatrixView {
    T* values;
    std::int64_t rows;
    std::int64_t columns;
    std::int64_t stride = columns;
};

/// `product = left × right`, on the calling thread, for any working type. Every matrix product goes through
/// here.
template <class T>
void multiplyMatrices(MatrixView<const T> left, MatrixView<const T> right, MatrixView<T> product);

} // namespace tensorscope::inference
