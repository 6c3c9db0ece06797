#include "model/nerf/Pinhole.h"

#include "model/core/Error.h"

#include <limits>

namespace tensorscope::nerf {

Interval Ray::within(const Box& box) const
{
    constexpr double infinity = std::numeric_limits<double>::infinity();
    Interval inside{-infinity, infinity};
    for (int axis = 0; axis < 3; ++axis) {
        if (direction[axis] == 0) {
            if (origin[axis] < box[axis].low || origin[axis] > box[axis].high)
                return {};
            continue;
        }
        const double first = (box[axis].low - origin[axis]) / direction[axis];
        const double second = (box[axis].high - origin[axis]) / direction[axis];
        inside = {std::max(inside.low, std::min(first, second)),
                  std::min(inside.high, std::max(first, second))};
    }
    return inside.low <= inside.high ? inside : Interval();
}

Pinhole Pinhole::lookingAt(const Vec3& eye, const Vec3& target, const Vec3& up, double focal, QSize size)
{
    const Vec3 back = (eye - target).normalized();
    const Vec3 level = up.cross(back);
    const Vec3 right = level.norm() > 1e-9 ? level.normalized() : back.unitOrthogonal();
    Pinhole camera{.focal = focal, .size = size};
    camera.pose.linear() << right, back.cross(right), back;
    camera.pose.translation() = eye;
    return camera;
}

Ray Pinhole::rayThrough(QPoint pixel) const
{
    return rayAt(QPointF(pixel) + QPointF(0.5, 0.5));
}

Ray Pinhole::rayAt(QPointF position) const
{
    const QPointF offset = position - centre();
    return {eye(), pose.linear() * Vec3(offset.x() / focal, -offset.y() / focalY(), -1)};
}

Pinhole Pinhole::resized(QSize pixels) const
{
    const double factor = double(pixels.width()) / size.width();
    return {pose, focal * factor, pixels, pixelAspect, centreShift * factor};
}

Interval Pinhole::depthsOf(const Box& box) const
{
    const Vec3 forward = -pose.linear().col(2) / pose.linear().col(2).squaredNorm();
    const Interval along = box.rangeAlong(forward);
    const double own = eye().dot(forward);
    return {std::max(along.low - own, 0.0), std::max(along.high - own, 0.0)};
}

bool Pinhole::operator==(const Pinhole& other) const
{
    return pose.matrix() == other.pose.matrix() && focal == other.focal && size == other.size
        && pixelAspect == other.pixelAspect && centreShift == other.centreShift;
}

void requireUsable(const Pinhole& camera)
{
    const auto isModest = [](double value) { return value > 1e-12 && value < 1e12; };
    if (!camera.pose.affine().allFinite() || !isModest(std::abs(camera.pose.linear().determinant()))
        || !isModest(1 + camera.eye().norm()))
        throw Error(Text::tr("the camera's pose is no rotation and position"));
    if (!isModest(camera.focal) || !isModest(camera.focalY())
        || !isModest(1 + camera.centreShift.manhattanLength()))
        throw Error(Text::tr("the camera's focal length must be above 0, and its centre finite"));
}

Pinhole DataFrame::carried(Pinhole camera, const Eigen::Affine3d& appliedTransform) const
{
    if (undoesAppliedTransform)
        camera.pose = appliedTransform.inverse() * camera.pose;
    camera.pose = transform * camera.pose;
    camera.pose.translation() *= scale;
    return camera;
}

} // namespace tensorscope::nerf
