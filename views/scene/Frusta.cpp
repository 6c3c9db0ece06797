#include "views/scene/Frusta.h"

#include <QRectF>

namespace tensorscope::nerf {
namespace {

Vec3 frustumPoint(const Pinhole& camera, QPointF position, const Box& framed, bool isChosen)
{
    const double length = framed.extent().norm() * (isChosen ? 0.07 : 0.035);
    const Ray ray = camera.rayAt(position);
    return ray.origin + ray.direction.normalized() * length;
}

} // namespace

std::vector<int> Frusta::shown() const
{
    std::vector<int> numbers;
    for (int index = 0; cameras && index < std::ssize(*cameras); ++index) {
        if (showsAll || index == chosen)
            numbers.push_back(index);
    }
    return numbers;
}

Box Frusta::around(const Box& bounds) const
{
    // A stray camera must not shrink the scene to a speck.
    constexpr double mostGrowth = 12;
    const double radius = bounds.extent().norm() / 2;
    double growth = 1;
    for (const int index : shown()) {
        const double needed = 1.05 * ((*cameras)[index].camera.eye() - bounds.centre()).norm() / radius;
        if (needed <= mostGrowth)
            growth = std::max(growth, needed);
    }
    return growth > 1 ? bounds.grown((growth - 1) / 2) : bounds;
}

Frusta::Lines Frusta::linesOf(int index, const Box& framed) const
{
    const Pinhole& camera = (*cameras)[index].camera;
    const QRectF picture({}, camera.size);
    const std::array corners{picture.topLeft(), picture.topRight(), picture.bottomRight(),
                             picture.bottomLeft()};
    const auto corner = [&](std::size_t which) {
        return frustumPoint(camera, corners[which % 4], framed, index == chosen);
    };
    Lines lines;
    for (std::size_t which = 0; which < corners.size(); ++which) {
        lines.emplace_back(camera.eye(), corner(which));
        lines.emplace_back(corner(which), corner(which + 1));
    }
    return lines;
}

Vec3 Frusta::middleOf(int index, const Box& framed) const
{
    const Pinhole& camera = (*cameras)[index].camera;
    return (camera.eye() + frustumPoint(camera, camera.centre(), framed, index == chosen)) / 2;
}

} // namespace tensorscope::nerf
