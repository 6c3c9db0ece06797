#pragma once

#include "model/tensor/Tensor.h"

namespace tensorscope {

/// σ₁ of a matrix of finite values, none larger in size than `maxAbs`, which is above 0. It is right to about
/// six digits, and holds the matrix in memory as floats.
double largestSingularValue(const Tensor& matrix, double maxAbs, const Task& task = {});

} // namespace tensorscope
