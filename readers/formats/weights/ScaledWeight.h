#pragma once

#include "model/tensor/Tensor.h"

namespace tensorscope {

/// `(stored − zeros) × scales`, where each scale is for all of the tensor, a row or a block. `blocks` are the
/// sizes that the model's settings name. Throws if they do not tell which elements share a scale.
Tensor scaledWeight(const Tensor& stored, const Tensor& scales, const std::optional<Tensor>& zeros,
                    const std::vector<Shape>& blocks);

} // namespace tensorscope
