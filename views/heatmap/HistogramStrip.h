#pragma once

#include "model/heatmap/Heatmap.h"
#include "views/plot/PlotWidget.h"

namespace tensorscope {

/// A small histogram in the colours of its heatmap. Dragging moves the nearer end of the colour range.
class HistogramStrip : public PlotWidget {
    Q_OBJECT

public:
    static constexpr int buckets = 72;

    explicit HistogramStrip(QWidget* parent = nullptr);

    void setHistogram(ValueHistogram histogram);
    void setColors(const ColorScale& colors);

signals:
    /// None, after a double click, asks for the automatic range.
    void rangeAsked(const std::optional<tensorscope::Interval>& range);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void showBars();

    ValueHistogram m_histogram;
    ColorScale m_colors;
    bool m_dragsLowEnd = false;
};

} // namespace tensorscope
