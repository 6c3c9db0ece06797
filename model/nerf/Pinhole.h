#pragma once

#include "model/nerf/Geometry.h"

#include <QPointF>
#include <QSize>

namespace tensorscope::nerf {

/// The points `origin + t * direction`. The direction need not have length 1.
struct Ray {
    Vec3 origin = Vec3::Zero();
    Vec3 direction = -Vec3::UnitZ();

    Vec3 pointAt(double t) const { return origin + direction * t; }
    /// The values of t for which it is inside the box; empty if it misses.
    Interval within(const Box& box) const;
};

/// A camera that takes a picture. It looks along its own -z, with y up, as in a `transforms.json`.
struct Pinhole {
    static constexpr int mostSide = 32000;

    /// From the camera's frame to the world's.
    Eigen::Affine3d pose = Eigen::Affine3d::Identity();
    /// In pixels, across the picture.
    double focal = 1;
    QSize size{1, 1};
    /// The upright focal length as a multiple of `focal`.
    double pixelAspect = 1;
    /// Of the optical axis from the picture's middle, in pixels to the right and downwards.
    QPointF centreShift;

    static Pinhole lookingAt(const Vec3& eye, const Vec3& target, const Vec3& up, double focal, QSize size);

    Vec3 eye() const { return pose.translation(); }
    double focalY() const { return focal * pixelAspect; }
    /// Where the optical axis meets the picture.
    QPointF centre() const { return QPointF(size.width(), size.height()) / 2 + centreShift; }
    /// Through the middle of a pixel, counted from the top left. Along it, t is the depth.
    Ray rayThrough(QPoint pixel) const;
    /// Through any point of the picture; its corners are (0, 0) and (width, height).
    Ray rayAt(QPointF position) const;
    /// The same view across, in another number of pixels. Pixels keep their shape.
    Pinhole resized(QSize pixels) const;
    /// The depths between which the box lies; none is negative.
    Interval depthsOf(const Box& box) const;

    bool operator==(const Pinhole& other) const;
};

/// Throws unless its pose is finite and turns no axis into nothing, and its focal lengths are above 0.
void requireUsable(const Pinhole& camera);

/// A camera that a field was trained or tested with.
struct TrainingCamera {
    QString name;
    Pinhole camera;
    /// The path of its photograph; empty where that is unknown.
    QString photograph;
    /// Its lens bends straight lines, which a Pinhole leaves out.
    bool isDistorted = false;

    bool operator==(const TrainingCamera&) const = default;
};

/// Carries a data set's cameras into the frame that a field was trained in: first `transform`, and then the
/// position is multiplied by `scale`.
struct DataFrame {
    Eigen::Affine3d transform = Eigen::Affine3d::Identity();
    double scale = 1;
    /// nerfstudio's transform starts from the cameras as they were before the data set's `applied_transform`.
    bool undoesAppliedTransform = false;

    Pinhole carried(Pinhole camera,
                    const Eigen::Affine3d& appliedTransform = Eigen::Affine3d::Identity()) const;
};

} // namespace tensorscope::nerf
