#pragma once

#include "views/common/Theme.h"
#include "views/export/FigureRecipe.h"
#include "views/pages/curves/Ticks.h"

#include <QWidget>

class QCustomPlot;

namespace tensorscope {

struct PlotAxis {
    AxisScale scale;
    TickFormat format = TickFormat::Number;
    QString label;
    /// Where there are ticks, if not all along it.
    std::optional<Interval> ticked;
    bool isReversed = false;
};

struct PlotAxes {
    PlotAxis x;
    PlotAxis y;
    std::optional<PlotAxis> right;
};

/// Draws inside the rectangle that the axes enclose.
using PlotPaint = std::function<void(QPainter&, const QRectF& area)>;

/// Axes and a grid by QCustomPlot, around content that its owner paints. It leaves the mouse to its owner.
class ChartPlot : public QWidget {
public:
    explicit ChartPlot(QWidget* parent = nullptr);

    /// The overlay, for what follows the pointer, can be redrawn without the rest.
    void setPaints(PlotPaint content, PlotPaint overlay);
    /// Lays the plot out and redraws it.
    void setAxes(const PlotAxes& axes);
    void redrawOverlay();

    const PlotAxes& axes() const { return m_axes; }
    QRectF area() const;
    /// Where a point lies in the widget.
    QPointF placeOf(double x, double y) const;

    std::function<void()> onResized = [] {};

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QCustomPlot* m_plot;
    PlotAxes m_axes;
    PlotPaint m_content;
    PlotPaint m_overlay;
    bool m_hasAxes = false;
};

/// Draws one plot of an exported figure into a box.
using DrawPlot = std::function<void(const QRectF& box, const PlotAxes&, const PlotPaint& content)>;
/// Begins a painter on the canvas, and lends it to `draw` with a way to draw plots.
void drawWithPlots(const Canvas& canvas, const std::function<void(QPainter&, const DrawPlot&)>& draw);

} // namespace tensorscope
