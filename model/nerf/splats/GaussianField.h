#pragma once

#include "model/core/Lazy.h"
#include "model/nerf/DensityField.h"
#include "model/nerf/splats/GaussianIndex.h"
#include "model/nerf/splats/Splatting.h"

namespace tensorscope::nerf {

/// 3D Gaussians. Their "density" is their sum, which is no extinction per length, and they are drawn by
/// splatting, not along rays.
class GaussianField : public DensityField {
public:
    /// `bounds` frame the scene.
    GaussianField(GaussianSet gaussians, bool isAntialiased, const Box& bounds);

    const GaussianSet& gaussians() const { return m_gaussians; }
    const Box& bounds() const { return m_bounds; }

    std::vector<float> sample(const Grid& grid, const Channel& channel, const Task& task) const override;
    std::vector<float> sampleAt(std::span<const Vec3> points, const Task& task) const override;
    std::int64_t cost() const override;

    std::optional<Error> colourProblem() const override { return std::nullopt; }
    std::vector<Rgb> coloursAt(std::span<const Vec3> points, std::span<const Vec3> directions,
                               const Task& task) const override;
    Picture render(const Pinhole& camera, const RenderSettings& settings, const Task& task) const override;
    /// A sample is a Gaussian, at the depth of its centre, with its alpha at that pixel as the density.
    RayTrace traceRay(const Pinhole& camera, QPoint pixel, const RenderSettings& settings) const override;

private:
    SplatOptions exactOptions(const RenderSettings& settings) const;

    GaussianSet m_gaussians;
    bool m_isAntialiased;
    Box m_bounds;
    /// Pictures do without it.
    Lazy<GaussianIndex> m_index;
};

} // namespace tensorscope::nerf
