#pragma once

#include "model/tensor/Tensor.h"

namespace tensorscope {

/// (q - zero point) * scale, as float32. `scales` and `zeros` have an element for the whole tensor, or for
/// each index of the axis whose stride is `stride`.
Tensor affineTensor(const Tensor& integers, const Tensor& scales, const Tensor& zeros, std::int64_t stride);

} // namespace tensorscope
