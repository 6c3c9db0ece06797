#pragma once

#include "model/nerf/Camera.h"
#include "model/nerf/Rendering.h"

#include <memory>

namespace tensorscope {
namespace nerf {

struct LoadedField;

/// Null for none; never empty.
using CamerasPointer = std::shared_ptr<const std::vector<TrainingCamera>>;

/// A render is this much larger than the 3D scene, which needs room for the box's corners and labels.
inline constexpr double renderCloseness = 1.3;

/// The fern's focal length, in widths of the picture.
inline constexpr double forwardFacingFocal = 0.81;

enum class Background { Auto, White, Black };

/// Where a render is taken from: a training camera, or else the 3D scene's.
struct Viewpoint {
    Camera camera;
    std::optional<int> frame;

    bool operator==(const Viewpoint&) const = default;
};

/// One pixel of one render. It keeps its own viewpoint, so that its ray stays put while the camera moves on.
struct PickedPixel {
    QPoint pixel;
    QSize size;
    Viewpoint from;

    bool operator==(const PickedPixel&) const = default;
};

/// A camera, and how its picture is taken.
struct Exposure {
    Pinhole camera;
    RenderSettings settings;

    bool operator==(const Exposure&) const = default;
};

/// The 3D scene's camera, as one that takes a picture of that size. A forward-facing scene is known only from
/// the front, so its camera only sways a little, and its picture is the largest of 4:3 that fits.
Pinhole orbitPinhole(const LoadedField& loadedField, const Camera& camera, QSize size);
/// Where a point in front of the camera lies in its picture.
QPointF pixelIn(const Pinhole& camera, const Vec3& point);
/// The 3D scene's camera that sees the bounds from the same side as `pinhole`.
Camera orbitLike(const LoadedField& loadedField, const Pinhole& pinhole);

} // namespace nerf

/// `COLUMN,ROW,WIDTH,HEIGHT`, and then perhaps `@` with a frame's number or a camera
TENSORSCOPE_DECLARE_SPELLING(nerf::PickedPixel);

} // namespace tensorscope
