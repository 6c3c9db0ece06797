#pragma once

#include "model/nerf/Rendering.h"

#include <QPainter>

namespace tensorscope::nerf {

using RayPointer = std::shared_ptr<const RayTrace>;

/// The colour that marks a ray on any picture, light or dark.
inline constexpr QRgb rayColor = 0xff7ee03c;

/// Draws the part of a ray that is inside `box`, with a dot wherever it meets matter that its pixel shows.
void paintRay(QPainter& painter, const RayTrace& trace, const Box& box,
              const std::function<QPointF(const Vec3&)>& pixelOf);
/// Marks the pixel that a ray goes through.
void paintRayRing(QPainter& painter, QPointF pixel);

} // namespace tensorscope::nerf
