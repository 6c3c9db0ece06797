#pragma once

#include "views/density/SceneModule.h"

namespace tensorscope::nerf {

Mesh contourOf(const Lattice& lattice, float level);

} // namespace tensorscope::nerf
