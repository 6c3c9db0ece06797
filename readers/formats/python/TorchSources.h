#pragma once

#include "model/tensor/Tensor.h"

// The PyTorch tensors whose values are not the stored ones.
namespace tensorscope {

/// (q - zero point) * scale, as float32. `scales` and `zeros` have an element for the whole tensor, or for
/// each index of the axis whose stride is `stride`.
Tensor affineTensor(const Tensor& integers, const Tensor& scales, const Tensor& zeros, std::int64_t stride);

/// With the negation and conjugation that PyTorch puts off, and does not do before saving.
Tensor withSigns(const Tensor& stored, bool isNegated, bool isConjugated);

} // namespace tensorscope
