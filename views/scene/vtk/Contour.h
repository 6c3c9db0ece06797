#pragma once

#include "views/scene/SceneModule.h"

namespace tensorscope::nerf {

Mesh contourOf(const Lattice& lattice, float level);

} // namespace tensorscope::nerf
