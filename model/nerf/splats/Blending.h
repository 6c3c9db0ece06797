#pragma once

#include "model/nerf/splats/Splatting.h"

// The second half of drawing: splats are laid over one another, nearest first.
namespace tensorscope::nerf {

/// On all cores.
void blendSplats(const std::vector<SplatBatch>& batches, const Rgb& background, Picture& picture,
                 const Task& task);

} // namespace tensorscope::nerf
