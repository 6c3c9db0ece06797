#pragma once

#include "model/nerf/Camera.h"
#include "model/nerf/DensityField.h"
#include "model/nerf/FieldOptions.h"
#include "model/nerf/OpacityCurve.h"
#include "model/nerf/Viewpoint.h"
#include "model/plot/ValueScale.h"

namespace tensorscope {
namespace nerf {

/// How closely slices are looked at. All of a box's slices share one.
struct SliceZoom {
    Vec3 centre = Vec3::Zero();
    double factor = 1;

    /// The part of the plane that shows. It never leaves the box's shadow.
    SliceWindow windowOn(const Plane& plane, const Box& bounds) const;
    bool operator==(const SliceZoom&) const = default;
};

/// A direction, in degrees: from x towards y, and then up towards z.
struct Heading {
    double turn = 45;
    double tilt = 30;

    Vec3 direction() const;
    bool operator==(const Heading&) const = default;
};

} // namespace nerf

/// `X,Y,Z,FACTOR`
TENSORSCOPE_DECLARE_SPELLING(nerf::SliceZoom);
/// `TURN,TILT`
TENSORSCOPE_DECLARE_SPELLING(nerf::Heading);

/// The Density page's choices. What is unset follows from the data.
struct DensitySpec {
    static constexpr auto key = "density";

    enum class Scale { Auto, Linear, Log, SymmetricLog };
    /// The first four are slices, and the first three count as their axes do.
    enum class Pane { X, Y, Z, Oblique, Scene, Render, Ray, None };

    nerf::FieldOptions model;
    std::optional<int> resolution;
    nerf::Channel channel;
    std::optional<double> threshold;

    Scale scale = Scale::Auto;
    ColorMap colorMap = ColorMap::Automatic;
    std::optional<Interval> range;
    bool hidesContour = false;
    std::optional<nerf::SliceZoom> zoom;

    /// Every plane goes through it.
    std::optional<nerf::Vec3> crosshair;
    std::optional<nerf::Heading> oblique;
    std::optional<nerf::Camera> camera;
    bool hidesSurface = false;
    bool hidesPlanes = false;
    bool showsCloud = false;
    std::optional<nerf::OpacityCurve> opacity;

    /// Empty for the cameras that are found with the run.
    QString camerasFile;
    /// The training camera that the render looks through.
    std::optional<int> frame;
    bool showsFrusta = false;
    nerf::Background background = nerf::Background::Auto;
    std::optional<nerf::PickedPixel> ray;

    Pane maximised = Pane::None;

    Fields fields();
};

} // namespace tensorscope
