#pragma once

#include "model/curves/sweep/SweepChart.h"
#include "views/plot/Figure.h"

#include <QPainter>

namespace tensorscope {

/// The ticks of an axis that is so many pixels long, by their places on it.
Ticks sweepTicks(const SweepAxis& axis, double length, Qt::Orientation direction);

/// Where a chart's parallel axes and their names lie in a plot's area. Any thread may use it.
class ParallelAxes {
public:
    /// The chart must outlive it.
    ParallelAxes(const SweepChart& chart, const QRectF& area);

    QPointF pointOf(std::size_t axis, double place) const;
    QPolygonF lineOf(std::size_t run) const;
    std::size_t axisNear(double x) const;
    double placeAt(double y) const { return (m_lines.bottom() - y) / m_lines.height(); }

    /// The axes, their ticks and their names, over the runs' lines.
    void paint(QPainter& painter, const Theme& theme) const;

private:
    double pitch() const { return m_area.width() / double(m_chart.axes.size()); }
    bool isNamedBelow(std::size_t axis) const { return m_isStaggered && axis % 2 == 1; }
    /// A box around the axis, moved into the area.
    QRectF boxAround(std::size_t axis, double top, QSizeF size) const;
    void paintTicks(QPainter& painter, std::size_t axis, const Theme& theme) const;

    const SweepChart& m_chart;
    QRectF m_area;
    /// Where axes are close, their names take turns above and below them, and so have more room.
    bool m_isStaggered = false;
    QFont m_font;
    /// Each in as many lines as it needs.
    std::vector<QStringList> m_names;
    QRectF m_lines;
};

} // namespace tensorscope
