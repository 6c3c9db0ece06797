#pragma once

#include "model/nerf/FieldKind.h"

namespace tensorscope::nerf {

/// TensoRF's `TensorVMSplit` and `TensorCP`.
FieldKind tensorfKind();

} // namespace tensorscope::nerf
