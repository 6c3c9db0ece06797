#include "views/heatmap/HistogramStrip.h"

#include "model/core/Numbers.h"
#include "views/plot/Bars.h"

#include <QMouseEvent>

namespace tensorscope {

HistogramStrip::HistogramStrip(QWidget* parent)
    : PlotWidget(parent)
{
    setAccessibleName(tr("Histogram"));
    setFixedHeight(66);
    setCursor(Qt::SizeHorCursor);
}

void HistogramStrip::setHistogram(ValueHistogram histogram)
{
    m_histogram = std::move(histogram);
    showBars();
}

void HistogramStrip::setColors(const ColorScale& colors)
{
    m_colors = colors;
    showBars();
}

void HistogramStrip::showBars()
{
    setFigure(m_histogram.range.isEmpty() ? Figure()
                                          : histogramStrip(m_histogram.counts, ValueScale(m_histogram.range),
                                                           m_colors, m_colors.scale().range()));
}

void HistogramStrip::mousePressEvent(QMouseEvent* event)
{
    if (!(m_histogram.range.size() > 0))
        return;
    const auto shown = [this](double value) {
        return std::clamp(value, m_histogram.range.low, m_histogram.range.high);
    };
    const Interval& range = m_colors.scale().range();
    m_dragsLowEnd = xAt(event->position()) < Interval{shown(range.low), shown(range.high)}.centre();
}

void HistogramStrip::mouseMoveEvent(QMouseEvent* event)
{
    if (!(m_histogram.range.size() > 0))
        return;
    const double exact = std::clamp(xAt(event->position()), m_histogram.range.low, m_histogram.range.high);
    const double rounded = roundedText(exact).toDouble();
    Interval range = m_colors.scale().range();
    (m_dragsLowEnd ? range.low : range.high) =
        std::abs(rounded - exact) < m_histogram.range.size() / 200 ? rounded : exact;
    if (range.low < range.high)
        emit rangeAsked(range);
}

void HistogramStrip::mouseDoubleClickEvent(QMouseEvent*)
{
    emit rangeAsked(std::nullopt);
}

} // namespace tensorscope
