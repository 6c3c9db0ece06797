#pragma once

#include "model/tensor/Tensor.h"

#include <functional>

namespace tensorscope {

/// Writes the values of some whole rows of a matrix, or of a part of one row, in C order. Steps are 1.
using FillRows = std::function<void(AxisRange rows, AxisRange columns, float* out)>;

/// A float32 matrix whose values are worked out from `inputs` whenever they are read, and never kept.
Tensor computedMatrix(std::int64_t rows, std::int64_t columns, std::vector<Tensor> inputs, FillRows fill);

} // namespace tensorscope
