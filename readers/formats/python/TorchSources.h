#pragma once

#include "model/tensor/Tensor.h"

// The PyTorch tensors whose values are not the stored ones.
namespace tensorscope {

/// With the negation and conjugation that PyTorch puts off, and does not do before saving.
Tensor withSigns(const Tensor& stored, bool isNegated, bool isConjugated);

} // namespace tensorscope
