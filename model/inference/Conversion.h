#pragma once

#include "model/inference/Array.h"

namespace tensorscope::inference {

/// cast(), but a float that int32 or int64 does not hold becomes that type's lowest value, as on x86-64.
/// PyTorch's models compute both sides of a choice, and T5 casts the logarithm of 0 on the side that it
/// drops.
Array castAsExported(const Array& x, DType dtype);

} // namespace tensorscope::inference
