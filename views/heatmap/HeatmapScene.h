#pragma once

#include "model/core/NameSet.h"
#include "model/curves/chart/Trace.h"
#include "model/heatmap/HeatmapSpec.h"
#include "views/plot/ColorScale.h"

#include <QImage>

namespace tensorscope {

/// All that decides a heatmap's picture but the zoom and the size. Immutable; a worker makes it.
struct HeatmapScene {
    HeatmapPointer heatmap;
    Mosaic mosaic;
    HeatmapSpec spec;
    /// With `spec.isPerTile`, only its map and kind of scale count.
    ColorScale colors;
    QString title;
    QString note;
    /// Heatmaps side by side may share a neighbour's.
    bool showsColorBar = true;
    bool showsLeftAxis = true;
    /// The notes of those neighbours; see Figure.
    std::shared_ptr<const NameSet> names;
    /// A picture that shows through the cells of each tile.
    QImage underlay;

    bool isPerTile() const { return spec.isPerTile && heatmap->arranged().tiles() > 1; }
};

using HeatmapScenePointer = std::shared_ptr<const HeatmapScene>;

/// With `scale`, it takes that one in place of its own, as two heatmaps that are compared must.
HeatmapScenePointer makeHeatmapScene(HeatmapPointer heatmap, const HeatmapSpec& spec, QString title,
                                     QString note, const Task& task, std::optional<ValueScale> scale = {});

/// Where a scene's cells lie in a figure.
struct HeatmapGeometry {
    /// The room for cells, and the part of it that they fill.
    QRectF room;
    QRectF plot;
    /// For a vector: its line, above the plot.
    QRectF line;
    /// The part of the mosaic that `plot` shows.
    QRectF visible;
    /// Zoomed tiles, and those of tokens, have their rows and columns named along the plot's edges, and their
    /// labels above it.
    bool hasTileRulers = false;

    QRectF toPixels(const QRectF& box) const;
    QPointF toMosaic(QPointF pixel) const;
    QSizeF cellSize() const { return {plot.width() / visible.width(), plot.height() / visible.height()}; }
};

/// The visible cells, reduced to at most one value for each pixel, and coloured.
struct HeatmapFrame {
    struct Patch {
        std::int64_t tile;
        /// On the mosaic.
        QRectF box;
        QImage image;
        /// For a line.
        Trace line;
        /// Row by row, where the cells have room for them.
        std::vector<long double> numbers;
    };

    std::vector<Patch> patches;
    /// How many cells a pixel stands for.
    QSize binSize{1, 1};
};

/// `pixelRatio` is device pixels for each of the geometry's. It may read the file.
HeatmapFrame prepareHeatmapFrame(const HeatmapScene& scene, const HeatmapGeometry& geometry,
                                 double pixelRatio, const Task& task);

/// Whether cells of this size have room for their numbers.
bool hasRoomForNumbers(QSizeF cellSize);

} // namespace tensorscope
