#pragma once

#include "model/heatmap/Heatmap.h"
#include "views/plot/ColorScale.h"

#include <QWidget>

namespace tensorscope {

/// A small histogram in the colours of its heatmap. Dragging moves the nearer end of the colour range.
class HistogramStrip : public QWidget {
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
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    QRectF barArea() const;
    double positionOf(double value) const;

    ValueHistogram m_histogram;
    ColorScale m_colors;
    bool m_dragsLowEnd = false;
};

/// Bars whose heights go by the logarithm of their counts, so that a rare value shows too.
void paintHistogramBars(QPainter& painter, const QRectF& area, const ValueHistogram& histogram,
                        const std::function<QColor(double value)>& colorOf);

} // namespace tensorscope
