#pragma once

#include "views/heatmap/HeatmapScene.h"
#include "views/plot/Figure.h"

namespace tensorscope {

/// Draws a frame's cells with their numbers, and the tiles' labels. The frame may have been prepared for
/// another zoom. `backdrop`, if given, shows where it does not reach.
void paintFrame(QPainter& painter, const HeatmapScene& scene, const HeatmapGeometry& geometry,
                const HeatmapFrame& frame, const HeatmapFrame* backdrop, const Theme& theme);

void outlineCell(QPainter& painter, const HeatmapScene& scene, const HeatmapGeometry& geometry,
                 const Cell& cell);

} // namespace tensorscope
