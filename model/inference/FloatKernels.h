#pragma once

#include "model/inference/Elementwise.h"

// The functions that take most of a network's time beside its products, on the processor's widest vectors.
namespace tensorscope::inference {

bool hasFloatKernel(Unary function);
void mapFloats(Unary function, const float* in, std::int64_t count, float* out);
/// A score of -inf gets exactly 0.
void softmaxOfRow(const float* in, std::int64_t count, float* out);

} // namespace tensorscope::inference
