#pragma once

#include "model/nerf/Geometry.h"
#include "model/spec/Field.h"

#include <QPointF>
#include <QSizeF>

namespace tensorscope::nerf {

/// How the user has moved away from the first view of a box. It means the same for any bounds.
struct Camera {
    /// In degrees: around the scene's upright axis, and upwards.
    double turn = 0;
    double tilt = 0;
    double zoom = 1;
    /// Of the point looked at, in radii of the box, to the right and upwards.
    double shiftRight = 0;
    double shiftUp = 0;

    /// With the tilt short of the poles, and the zoom within reason.
    Camera limited() const;
    bool operator==(const Camera&) const = default;
};

/// A camera's view of a box, in a picture of some size.
class Projection {
public:
    /// Of the picture's shorter side.
    static constexpr double viewDegrees = 24;

    /// `skyward` is the upright direction of a scene that is not forward-facing.
    Projection(const Camera& camera, const Box& bounds, bool isForwardFacing, QSizeF size,
               const Vec3& skyward = Vec3::UnitZ());

    Vec3 eye() const { return m_eye; }
    Vec3 target() const { return m_target; }
    Vec3 forward() const { return m_forward; }
    Vec3 right() const { return m_right; }
    Vec3 up() const { return m_up; }
    /// Device coordinates are left-handed, so their picture is the mirror image of what OpenGL draws.
    bool isMirrored() const { return m_isMirrored; }
    /// In pixels.
    double focalLength() const { return m_focalLength; }
    double pixelsPerRadius() const { return m_pixelsPerRadius; }

    QPointF pixelOf(const Vec3& point) const;
    /// How far along `direction` from `start` lies the point that is nearest to being under `pixel`.
    /// None if the direction points at the eye.
    std::optional<double> distanceAlong(const Vec3& start, const Vec3& direction, QPointF pixel) const;

private:
    QPointF m_middle;
    bool m_isMirrored;
    double m_focalLength;
    double m_pixelsPerRadius;
    Vec3 m_eye;
    Vec3 m_target;
    Vec3 m_forward;
    Vec3 m_right;
    Vec3 m_up;
};

} // namespace tensorscope::nerf

namespace tensorscope {

/// `TURN,TILT`, and then perhaps `ZOOM` and `RIGHT,UP`
TENSORSCOPE_DECLARE_SPELLING(nerf::Camera);

} // namespace tensorscope
