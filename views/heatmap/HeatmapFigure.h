#pragma once

#include "model/heatmap/TensorSpec.h"
#include "views/heatmap/HeatmapScene.h"
#include "views/plot/FigurePainter.h"

namespace tensorscope {

using HeatmapFramePointer = std::shared_ptr<const HeatmapFrame>;

/// Heatmaps side by side with their axes and colour bars, for a pane and for a file alike. Any thread may
/// make one.
class HeatmapFigure {
public:
    /// `frame` has the titles of the figure and of its panels. `zoom` is the box of the mosaic that must be
    /// in view.
    HeatmapFigure(Figure frame, std::vector<HeatmapScenePointer> scenes, QSizeF size,
                  const std::optional<QRectF>& zoom);
    /// One heatmap under its scene's title.
    HeatmapFigure(const HeatmapScenePointer& scene, QSizeF size, const std::optional<QRectF>& zoom);

    const HeatmapGeometry& geometry(std::size_t index = 0) const { return m_geometries[index]; }
    const Figure& figure() const { return m_figure; }
    const FigureLayout& layout() const { return m_layout; }

    /// What a heatmap's panel draws; see paintFrame().
    void setFrame(std::size_t index, const HeatmapFramePointer& frame, const std::optional<Cell>& mark = {},
                  const HeatmapFramePointer& backdrop = {});
    /// Says after the title how many cells a pixel of the frame stands for.
    void noteReduction(const HeatmapFrame& frame);

private:
    std::vector<HeatmapScenePointer> m_scenes;
    std::vector<HeatmapGeometry> m_geometries;
    Figure m_figure;
    FigureLayout m_layout;
};

/// For export. It may read the files.
Painting heatmapPainting(Figure frame, const std::vector<HeatmapScenePointer>& scenes, const Framing& framing,
                         const FigureStyle& style, const Task& task);

} // namespace tensorscope
