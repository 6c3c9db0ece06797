#pragma once

#include "model/nerf/splats/GaussianSet.h"

// The first half of drawing: each Gaussian in view becomes a splat, which is a 2D Gaussian on the picture.
namespace tensorscope::nerf {

/// At `(dx, dy)` pixels from its centre, log2 of its alpha is
/// `level - fallX dx² - fallY (dy - slope dx)²`. Unlike the inverse covariance, that is exact for a needle.
struct Splat {
    /// Pixels' middles are at whole numbers.
    float x;
    float y;
    float level;
    float fallX;
    float fallY;
    float slope;
    /// Its alpha is too faint beyond these distances from its centre.
    float reachX;
    float reachY;
    std::array<float, 3> colour;
    float depth;

    static constexpr float mostAlpha = 0.99F;
    /// log2(1 / 255)
    static constexpr float faintestLevel = -7.99435344F;
    /// A pixel is finished before a splat would leave it less light than this.
    static constexpr float leastLight = 1e-4F;
    /// Gaussians that are no deeper are not drawn.
    static constexpr float nearestDepth = 0.2F;
};

/// What shows of one batch of a set, in its order.
struct SplatBatch {
    std::vector<Splat> splats;
    /// The heights that each reaches, apart, to be searched quickly.
    std::vector<float> tops;
    std::vector<float> bottoms;
};

struct SplatOptions {
    /// Gaussians whose centres lie outside it are left out.
    std::optional<Box> clip;
    /// The variance in square pixels that every splat is widened by.
    float blur = 0.3F;
    /// A splat gets fainter as it is widened beyond this much. 0 is gsplat's "antialiased".
    float freeBlur = 0.3F;
    /// Of the splats that are fainter than this, only so many are kept as make up for the rest, at this
    /// opacity. It trades grain for speed.
    float thinning = 0;
};

/// On all cores.
std::vector<SplatBatch> splatsOf(const GaussianSet& gaussians, const Pinhole& camera,
                                 const SplatOptions& options, const Task& task);

} // namespace tensorscope::nerf
