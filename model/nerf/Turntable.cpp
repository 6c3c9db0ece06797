#include "model/nerf/Turntable.h"

#include "model/nerf/LoadedField.h"

#include <numbers>

namespace tensorscope::nerf {

Pinhole onTurntable(Pinhole camera, const LoadedField& loadedField, double share)
{
    const double angle = 2 * std::numbers::pi * share;
    if (loadedField.isForwardFacing) {
        // The cameras of such a data set lie within about 0.3 of the origin.
        constexpr double radius = 0.15;
        camera.pose.translation() += radius * Vec3(std::sin(angle), std::cos(angle) - 1, 0);
        return camera;
    }
    const Eigen::Translation3d middle(loadedField.bounds.centre());
    camera.pose =
        middle * Eigen::AngleAxisd(angle, loadedField.up.normalized()) * middle.inverse() * camera.pose;
    return camera;
}

} // namespace tensorscope::nerf
