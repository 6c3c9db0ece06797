#pragma once

#include "model/nerf/splats/GaussianIndex.h"

// The sum of Gaussians in space, each of which peaks at its opacity.
namespace tensorscope::nerf {

/// On all cores.
std::vector<float> sumOnGrid(const GaussianIndex& index, const Grid& grid, const Task& task);
float sumAt(const GaussianIndex& index, const Vec3& point);
/// The mean of the Gaussians' colours, each by its share of the sum. Where they are too thin to reach the
/// point, as between those of a surface, they are blurred until they do: first by `blur`, then by more.
Rgb colourNear(const GaussianIndex& index, const GaussianSet& gaussians, const Vec3& point,
               const Vec3& direction, double blur);

} // namespace tensorscope::nerf
