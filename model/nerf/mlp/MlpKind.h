#pragma once

#include "model/nerf/FieldKind.h"

namespace tensorscope::nerf {

/// The NeRFs of 2020. Its `load` also takes a plain MLP that it would not recognise.
FieldKind mlpKind();

} // namespace tensorscope::nerf
