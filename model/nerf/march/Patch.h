#pragma once

#include "model/nerf/march/RaySampler.h"

namespace tensorscope::nerf {

/// The exact picture, patch by patch and on all cores.
Picture marchedPicture(const MarchedField& field, const RaySampler& sampler, const Task& task);

} // namespace tensorscope::nerf
