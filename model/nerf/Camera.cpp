#include "model/nerf/Camera.h"

#include "model/core/Numbers.h"

#include <QtMath>

namespace tensorscope {
namespace nerf {
namespace {

constexpr double firstTilt = 24;

/// The shortest turn that takes z to a direction of length 1.
Eigen::Quaterniond turnFromZ(const Vec3& direction)
{
    const Vec3 axis = Vec3::UnitZ().cross(direction);
    return Eigen::Quaterniond(Eigen::AngleAxisd(std::atan2(axis.norm(), direction.z()),
                                                axis.norm() > 1e-9 ? axis.normalized() : Vec3::UnitX()));
}

} // namespace

Camera Camera::limited() const
{
    return {std::remainder(turn, 360), std::clamp(tilt, -89 - firstTilt, 89 - firstTilt),
            std::clamp(zoom, 0.2, 50.0), std::clamp(shiftRight, -2.0, 2.0), std::clamp(shiftUp, -2.0, 2.0)};
}

Projection::Projection(const Camera& camera, const Box& bounds, bool isForwardFacing, QSizeF size,
                       const Vec3& skyward)
    : m_middle(size.width() / 2, size.height() / 2)
    , m_isMirrored(isForwardFacing)
{
    // A forward-facing scene makes sense only from near its cameras; an object, from a corner.
    const Vec3 upright = Vec3::Unit(isForwardFacing ? 1 : 2);
    const Vec3 front = -Vec3::Unit(isForwardFacing ? 2 : 1);
    const double turn = qDegreesToRadians(camera.turn + (isForwardFacing ? 8 : 54));
    const double tilt = qDegreesToRadians(camera.tilt + (isForwardFacing ? 5 : firstTilt));
    const Vec3 right = Vec3::UnitX();
    const Eigen::Quaterniond stance =
        isForwardFacing ? Eigen::Quaterniond::Identity() : turnFromZ(skyward.normalized());
    const Eigen::Quaterniond orbit =
        stance * Eigen::AngleAxisd(turn, front.cross(right)) * Eigen::AngleAxisd(tilt, front.cross(upright));
    m_forward = orbit * -front;
    m_right = orbit * right;
    m_up = orbit * upright;

    // Zooming narrows the view and leaves the eye outside the box, so nothing is ever behind it.
    const double halfView = qDegreesToRadians(viewDegrees / 2);
    const double radius = bounds.extent().norm() / 2;
    const double distance = radius / std::sin(halfView);
    m_target = bounds.centre() + (m_right * camera.shiftRight + m_up * camera.shiftUp) * radius;
    m_eye = m_target - m_forward * distance;
    const double closeness = isForwardFacing ? 1.15 : 1;
    m_focalLength = closeness * camera.zoom * std::min(m_middle.x(), m_middle.y()) / std::tan(halfView);
    m_pixelsPerRadius = m_focalLength * radius / distance;
}

QPointF Projection::pixelOf(const Vec3& point) const
{
    const Vec3 seen = point - m_eye;
    return m_middle + QPointF(seen.dot(m_right), -seen.dot(m_up)) * (m_focalLength / seen.dot(m_forward));
}

std::optional<double> Projection::distanceAlong(const Vec3& start, const Vec3& direction, QPointF pixel) const
{
    const QPointF offset = pixel - m_middle;
    const Vec3 ray = (m_forward * m_focalLength + m_right * offset.x() - m_up * offset.y()).normalized();
    const Vec3 across = direction - ray * direction.dot(ray);
    if (across.norm() < 0.05 * direction.norm())
        return std::nullopt;
    return (m_eye - start).dot(across) / across.squaredNorm();
}

} // namespace nerf

template <>
QString Spelling<nerf::Camera>::write(const nerf::Camera& value)
{
    QStringList numbers;
    for (const double number : {value.turn, value.tilt, value.zoom, value.shiftRight, value.shiftUp})
        numbers << exactText(number);
    return numbers.first(value.shiftRight == 0 && value.shiftUp == 0 ? 3 : 5).join(',');
}

template <>
nerf::Camera Spelling<nerf::Camera>::read(const QString& text)
{
    std::vector<double> numbers = readNumberList(text);
    if (numbers.size() == 2)
        numbers.push_back(1);
    if ((numbers.size() != 3 && numbers.size() != 5) || numbers[2] <= 0)
        throw Error(Text::tr("\"%1\" is no view: write TURN,TILT in degrees, then perhaps ZOOM and RIGHT,UP")
                        .arg(text));
    numbers.resize(5);
    return nerf::Camera{numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]}.limited();
}

} // namespace tensorscope
