#pragma once

#include "views/common/Theme.h"
#include "views/scene/Scene.h"

namespace tensorscope::nerf {

/// A shot in the theme's colours.
Shot shotOf(const Camera& camera, QSizeF size, double pixelRatio, const Theme& theme);

/// Draws the orientation axes, the bounds along the box's nearest edges, and the ray, as real lines and text.
void paintSceneLabels(QPainter& painter, const QRectF& area, const Scene& scene, const Camera& camera,
                      const Theme& theme);

} // namespace tensorscope::nerf
