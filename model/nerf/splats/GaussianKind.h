#pragma once

#include "model/nerf/FieldKind.h"

namespace tensorscope::nerf {

/// 3D Gaussians: a PLY file, or a checkpoint of splatfacto or of gsplat's trainer.
FieldKind gaussianKind();

} // namespace tensorscope::nerf
