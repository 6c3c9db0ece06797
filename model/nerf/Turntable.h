#pragma once

#include "model/nerf/Pinhole.h"

namespace tensorscope::nerf {

struct LoadedField;

/// The camera, carried a share of the way around the upright axis through the middle of the bounds. A
/// forward-facing scene is known only from the front, so there it goes around a small circle, facing forward.
Pinhole onTurntable(Pinhole camera, const LoadedField& loadedField, double share);

} // namespace tensorscope::nerf
