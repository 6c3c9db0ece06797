#pragma once

#include "views/plot/PlotWidget.h"

namespace tensorscope {

/// The value at a fraction of an axis that is so many pixels long. It has no more digits than it takes to be
/// within a pixel, so that it reads well in a command.
double shortestValueAt(const ValueScale& scale, double fraction, double pixels);

/// A low histogram over a ribbon of its values' colours. A range of them stands out, and has a handle at each
/// finite end. Dragging moves the nearer one; Up and Down move the lower.
class HistogramStrip : public PlotWidget {
    Q_OBJECT

public:
    static constexpr int buckets = 72;

    explicit HistogramStrip(const QString& name);

    /// The buckets are of equal width on the scale.
    void setCounts(std::vector<std::int64_t> counts, const ValueScale& scale);
    void setRange(Interval range, const ColorScale& colors);

signals:
    /// None, after a double click, asks for the automatic range.
    void rangeAsked(const std::optional<tensorscope::Interval>& range);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void paintContent(QPainter& painter, const QRectF& area, const Theme& theme) const;
    double fractionOf(double value) const { return std::clamp(m_scale.fractionOf(value), 0.0, 1.0); }
    void moveEnd(bool isLow, double fraction);

    std::vector<std::int64_t> m_counts;
    ValueScale m_scale;
    Interval m_range{0, 1};
    ColorScale m_colors;
    bool m_dragsLowEnd = true;
};

} // namespace tensorscope
