#include "model/nerf/march/RaySampler.h"

#include "model/core/Numbers.h"

namespace tensorscope::nerf {
namespace {

/// From 0 at the camera to 1 at infinity: even up to a depth of 1, and even in 1 / depth beyond.
double contractedDepth(double depth)
{
    return depth < 1 ? depth / 2 : 1 - 1 / (2 * depth);
}

double expandedDepth(double share)
{
    return share < 0.5 ? 2 * share : 1 / (2 - 2 * share);
}

} // namespace

RaySampler::RaySampler(const Pinhole& camera, const RenderSettings& settings, bool isForwardFacing)
    : m_camera(camera)
    , m_settings(settings)
    , m_isForwardFacing(isForwardFacing)
{
    requireUsable(camera);
    if (settings.samples < 2 || settings.samples > RenderSettings::mostSamples)
        throw Error(Text::tr("a ray has from 2 to %1 samples").arg(groupedText(RenderSettings::mostSamples)));
    if (!(settings.near <= settings.far) || std::max(-settings.near, settings.far) > 1e15) {
        throw Error(Text::tr("rays cannot run from a near bound of %1 to a far bound of %2")
                        .arg(roundedText(settings.near), roundedText(settings.far)));
    }

    const Interval even{settings.near, settings.far};
    const Interval contracted{contractedDepth(settings.near), contractedDepth(settings.far)};
    for (int index = 0; index < settings.samples; ++index) {
        const double share = double(index) / (settings.samples - 1);
        m_depths.push_back(settings.spreadsOut ? expandedDepth(contracted.at(share)) : even.at(share));
        if (index > 0)
            m_steps.push_back(m_depths[index] - m_depths[index - 1]);
    }
    // A forward-facing scene's last sample stands for all that lies beyond.
    m_steps.push_back(isForwardFacing ? 1e10 : m_steps.back());
}

Ray RaySampler::inDeviceCoordinates(const Ray& ray) const
{
    // From where it meets the near plane, at z = -1, to its vanishing point.
    const Vec3 start = ray.pointAt((-1 - ray.origin.z()) / ray.direction.z());
    const double across = 2 * m_camera.focal / m_camera.size.width();
    const double upwards = 2 * m_camera.focalY() / m_camera.size.height();
    const Vec3 from(across * start.x(), upwards * start.y(), -1);
    const Vec3 slope = ray.direction / -ray.direction.z();
    return {from, Vec3(across * slope.x(), upwards * slope.y(), 1) - from};
}

std::optional<Course> RaySampler::unclippedCourseOf(QPoint pixel) const
{
    const Ray inWorld = m_camera.rayThrough(pixel);
    if (m_isForwardFacing && !(inWorld.direction.z() < 0))
        return std::nullopt;
    const Ray ray = m_isForwardFacing ? inDeviceCoordinates(inWorld) : inWorld;
    return Course{ray, inWorld.direction.normalized(), ray.direction.norm()};
}

Course RaySampler::courseOf(QPoint pixel) const
{
    std::optional<Course> course = unclippedCourseOf(pixel);
    if (!course)
        return {m_camera.rayThrough(pixel), Vec3::Zero()};
    course->end = count();
    if (m_settings.clip) {
        const Interval inside = course->ray.within(*m_settings.clip);
        course->first = int(std::ranges::lower_bound(m_depths, inside.low) - m_depths.begin());
        course->end = int(std::ranges::upper_bound(m_depths, inside.high) - m_depths.begin());
    }
    return *course;
}

} // namespace tensorscope::nerf
