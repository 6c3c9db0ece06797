#pragma once

#include "views/common/Theme.h"
#include "views/heatmap/HeatmapScene.h"

class QPainter;

namespace tensorscope {

/// Says how many cells a pixel stands for; empty if each cell has its own.
QString reductionNote(const HeatmapFrame& frame);

/// Draws a heatmap with its title, axes or tile labels, and colour bar, for a pane and for a file alike.
class HeatmapFigure {
public:
    HeatmapFigure(QPainter& painter, const HeatmapScene& scene, const HeatmapGeometry& geometry,
                  const Theme& theme);

    /// The frame may have been prepared for another zoom. `backdrop`, if given, shows where it does not
    /// reach.
    void paint(const HeatmapFrame& frame, const HeatmapFrame* backdrop = nullptr);
    /// The same, for a figure that sets the title and the reductionNote() itself.
    void paintUntitled(const HeatmapFrame& frame, const HeatmapFrame* backdrop = nullptr);
    void outline(const Cell& cell);

private:
    void paintPatches(const HeatmapFrame& frame);
    void paintNumbers(const HeatmapFrame::Patch& patch);
    void paintLine(const HeatmapFrame::Patch& patch);
    void paintTileLabels();
    void paintTileRulers();
    void paintAxes();
    void paintKey();

    QPainter& m_painter;
    const HeatmapScene& m_scene;
    const HeatmapGeometry& m_geometry;
    const Theme& m_theme;
};

} // namespace tensorscope
