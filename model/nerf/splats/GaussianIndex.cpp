#include "model/nerf/splats/GaussianIndex.h"

#include "model/core/Parallel.h"

#include <span>

namespace tensorscope::nerf {
namespace {

using Eigen::AlignedBox3f;
using Eigen::Vector3f;

constexpr std::size_t indexFanOut = 8;

AlignedBox3f boxAround(const Gaussian& gaussian)
{
    const Vector3f half =
        GaussianIndex::reach
        * (gaussian.rotation.toRotationMatrix() * gaussian.scale.asDiagonal()).rowwise().norm();
    return {gaussian.centre - half, gaussian.centre + half};
}

/// Parts them in two where a node ends. Size counts as a fourth axis, lest a few large ones make every box
/// large. Gives the size of the first part.
std::size_t splitGaussians(std::span<Gaussian> gaussians)
{
    const auto placeOf = [](const Gaussian& gaussian) {
        const Vector3f& centre = gaussian.centre;
        return Eigen::Vector4f(centre.x(), centre.y(), centre.z(),
                               GaussianIndex::reach * gaussian.scale.maxCoeff());
    };
    Eigen::AlignedBox4f spread;
    for (std::size_t index = 0; index < gaussians.size(); index += 1 + gaussians.size() / 32)
        spread.extend(placeOf(gaussians[index]));
    int axis = 0;
    spread.sizes().maxCoeff(&axis);

    const std::size_t half = std::bit_floor(gaussians.size() - 1);
    const auto middle = gaussians.begin() + std::ptrdiff_t(half);
    if (axis == 3)
        std::ranges::nth_element(gaussians, middle, {},
                                 [](const Gaussian& one) { return one.scale.maxCoeff(); });
    else
        std::ranges::nth_element(gaussians, middle, {},
                                 [axis](const Gaussian& one) { return one.centre[axis]; });
    return half;
}

void arrangeGaussians(std::span<Gaussian> gaussians, const Task& task)
{
    constexpr std::size_t worthAThread = 1 << 14;
    if (gaussians.size() <= indexFanOut)
        return;
    const std::size_t half = splitGaussians(gaussians);
    const std::array parts{gaussians.first(half), gaussians.subspan(half)};
    if (gaussians.size() > worthAThread)
        return parallelFor(2, task, [&](std::int64_t part) { arrangeGaussians(parts[part], task); });
    for (const std::span<Gaussian> part : parts)
        arrangeGaussians(part, task);
}

template <class Item, class BoxOf>
std::vector<AlignedBox3f> boxesOfGroups(const std::vector<Item>& items, BoxOf boxOf)
{
    std::vector<AlignedBox3f> boxes((items.size() + indexFanOut - 1) / indexFanOut);
    for (std::size_t index = 0; index < items.size(); ++index)
        boxes[index / indexFanOut].extend(boxOf(items[index]));
    return boxes;
}

} // namespace

GaussianIndex::GaussianIndex(const GaussianSet& gaussians, const Task& task)
{
    m_gaussians.reserve(gaussians.count());
    for (std::int64_t number = 0; number < gaussians.count(); ++number) {
        if (const Gaussian gaussian = gaussians.at(number); gaussian.opacity > 0)
            m_gaussians.push_back(gaussian);
    }
    arrangeGaussians(m_gaussians, task.quiet());
    m_levels.push_back(boxesOfGroups(m_gaussians, boxAround));
    while (m_levels.back().size() > 1)
        m_levels.push_back(boxesOfGroups(m_levels.back(), std::identity()));
}

void GaussianIndex::visit(const AlignedBox3f& box, const std::function<void(const Gaussian&)>& visitor) const
{
    if (!isEmpty())
        visitNode(m_levels.size() - 1, 0, box, visitor);
}

void GaussianIndex::visitNode(std::size_t level, std::size_t node, const AlignedBox3f& box,
                              const std::function<void(const Gaussian&)>& visitor) const
{
    const std::size_t first = node * indexFanOut;
    const std::size_t end =
        std::min(first + indexFanOut, level == 0 ? m_gaussians.size() : m_levels[level - 1].size());
    for (std::size_t child = first; child < end; ++child) {
        if (level > 0) {
            if (m_levels[level - 1][child].intersects(box))
                visitNode(level - 1, child, box, visitor);
            continue;
        }
        const Gaussian& gaussian = m_gaussians[child];
        const float radius = reach * gaussian.scale.maxCoeff();
        if (box.squaredExteriorDistance(gaussian.centre) <= radius * radius)
            visitor(gaussian);
    }
}

} // namespace tensorscope::nerf
