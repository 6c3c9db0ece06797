#pragma once

#include "model/heatmap/Mosaic.h"
#include "model/plot/ValueScale.h"

namespace tensorscope {

/// `X,Y,W,H`
TENSORSCOPE_DECLARE_SPELLING(QRectF);

/// How a heatmap is coloured and ordered. Pages that show heatmaps have one in their spec.
struct HeatmapSpec {
    ColorMap colorMap = ColorMap::Automatic;
    ScaleKind scale = ScaleKind::Linear;
    /// None follows the data, and so changes from step to step.
    std::optional<Interval> range;
    /// Leaves this percentage of the values beyond each end of an automatic range.
    double percentile = 0;
    bool isPerTile = false;
    TileOrder order = TileOrder::Index;

    Fields fields();
    bool operator==(const HeatmapSpec&) const = default;
};

/// The scale for values that span `values`. With a diverging map, signed data is centred on zero.
ValueScale scaleFor(Interval values, const HeatmapSpec& spec);
/// The spec's own range, else that of the heatmap's cells, which may take further passes over them.
ValueScale scaleFor(const Heatmap& heatmap, const HeatmapSpec& spec, const Task& task);

} // namespace tensorscope
