#pragma once

#include "model/nerf/FieldKind.h"

namespace tensorscope::nerf {

/// A signed distance within the unit sphere, which gives the density.
FieldKind neusKind();

} // namespace tensorscope::nerf
