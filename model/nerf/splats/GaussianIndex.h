#pragma once

#include "model/nerf/splats/GaussianSet.h"

#include <functional>

namespace tensorscope::nerf {

/// Finds the Gaussians that may reach into a box.
class GaussianIndex {
public:
    /// In standard deviations. A Gaussian counts as 0 beyond it.
    static constexpr float reach = 5;

    GaussianIndex(const GaussianSet& gaussians, const Task& task);

    /// Always in the same order, so that sums repeat exactly.
    void visit(const Eigen::AlignedBox3f& box, const std::function<void(const Gaussian&)>& visitor) const;
    bool isEmpty() const { return m_gaussians.empty(); }

private:
    void visitNode(std::size_t level, std::size_t node, const Eigen::AlignedBox3f& box,
                   const std::function<void(const Gaussian&)>& visitor) const;

    /// Those of like size and place are neighbours.
    std::vector<Gaussian> m_gaussians;
    /// A box for every few Gaussians, then one for every few of those boxes, and so on up to a single one.
    std::vector<std::vector<Eigen::AlignedBox3f>> m_levels;
};

} // namespace tensorscope::nerf
