#pragma once

#include "model/curves/chart/Picking.h"
#include "views/common/Theme.h"

class QPainter;

namespace tensorscope {

/// What is drawn over a chart, and changes with the pointer and the cursor.
struct ChartOverlay {
    std::optional<Step> cursor;
    /// The step under the pointer, in this chart or a linked one.
    std::optional<Step> hoveredStep;
    std::optional<std::size_t> highlighted;
    std::optional<Pick> pick;

    void paint(QPainter& painter, const QRectF& area, const ChartPicture& picture, const Theme& theme) const;
};

/// The curve's name, and then the point's step, exact values and time.
QStringList describePick(const ChartPicture& picture, const Pick& pick);

} // namespace tensorscope
