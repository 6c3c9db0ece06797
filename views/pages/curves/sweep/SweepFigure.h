#pragma once

#include "model/curves/sweep/SweepChart.h"
#include "views/plot/Figure.h"

namespace tensorscope {

/// Adds a chart's panels, with nothing to paint as yet, and what explains its colours.
void addSweepPanels(Figure& figure, const SweepChart& chart, const Theme& theme, bool namesRuns);

/// Where a run is in a panel of a scatter chart.
QPointF scatterPoint(const SweepChart& chart, std::size_t panel, const QRectF& area, std::size_t run);

/// Draws the runs in one panel of that figure. It needs no widget, so a worker may use it.
struct SweepPainter {
    QPainter& painter;
    const SweepChart& chart;
    std::size_t panel;
    QRectF area;
    const Theme& theme;

    /// Runs that are not shown lie faint under the rest. No flags at all show every run.
    void paintAll(const std::vector<bool>& isShown, bool isOnScreen, const Task& task) const;
    /// One run again, heavier.
    void paintHighlighted(std::size_t run) const;
};

} // namespace tensorscope
