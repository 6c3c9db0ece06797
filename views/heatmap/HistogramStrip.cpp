#include "views/heatmap/HistogramStrip.h"

#include "model/core/Numbers.h"
#include "views/common/Theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace tensorscope {

void paintHistogramBars(QPainter& painter, const QRectF& area, const ValueHistogram& histogram,
                        const std::function<QColor(double)>& colorOf)
{
    if (histogram.counts.empty())
        return;
    const double tallest = std::log1p(double(std::ranges::max(histogram.counts)));
    const auto count = double(histogram.counts.size());
    for (std::size_t bucket = 0; bucket < histogram.counts.size(); ++bucket) {
        if (histogram.counts[bucket] == 0)
            continue;
        const double height =
            std::max(1.0, area.height() * std::log1p(double(histogram.counts[bucket])) / tallest);
        const double left = std::round(area.left() + area.width() * double(bucket) / count);
        const double right = std::round(area.left() + area.width() * double(bucket + 1) / count);
        const double value =
            std::lerp(histogram.range.low, histogram.range.high, (double(bucket) + 0.5) / count);
        painter.fillRect(QRectF(left, area.bottom() - height, right - left, height), colorOf(value));
    }
}

HistogramStrip::HistogramStrip(QWidget* parent)
    : QWidget(parent)
{
    setAccessibleName(tr("Histogram"));
    setFixedHeight(66);
    setCursor(Qt::SizeHorCursor);
}

void HistogramStrip::setHistogram(ValueHistogram histogram)
{
    m_histogram = std::move(histogram);
    update();
}

void HistogramStrip::setColors(const ColorScale& colors)
{
    m_colors = colors;
    update();
}

QRectF HistogramStrip::barArea() const
{
    return QRectF(rect()).adjusted(4, 4, -4, -22);
}

double HistogramStrip::positionOf(double value) const
{
    const double fraction = ValueScale(m_histogram.range).fractionOf(value);
    return barArea().left() + std::clamp(fraction, 0.0, 1.0) * barArea().width();
}

void HistogramStrip::paintEvent(QPaintEvent*)
{
    if (m_histogram.range.isEmpty())
        return;
    const Theme& theme = Theme::of(this);
    const QRectF area = barArea();
    const Interval& range = m_colors.scale().range();
    QPainter painter(this);
    paintHistogramBars(painter, area, m_histogram, [&](double value) {
        return withAlpha(theme.mutedText, range.contains(value) ? 0.7 : 0.25);
    });
    for (int x = 0; x < area.width(); ++x) {
        const double value = std::lerp(m_histogram.range.low, m_histogram.range.high, x / area.width());
        painter.fillRect(QRectF(area.left() + x, area.bottom() + 1, 1, 5), QColor(m_colors.colorOf(value)));
    }

    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme.accent, 1.5));
    painter.setBrush(theme.accent);
    for (const double end : {range.low, range.high}) {
        painter.drawLine(QPointF(positionOf(end), area.top()), QPointF(positionOf(end), area.bottom() + 5));
        painter.drawEllipse(QPointF(positionOf(end), area.top()), 2.5, 2.5);
    }
    painter.setFont(figureFont(11));
    painter.setPen(theme.mutedText);
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignLeft, roundedText(m_histogram.range.low, 3));
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignRight, roundedText(m_histogram.range.high, 3));
}

void HistogramStrip::mousePressEvent(QMouseEvent* event)
{
    const Interval& range = m_colors.scale().range();
    m_dragsLowEnd = event->position().x() < (positionOf(range.low) + positionOf(range.high)) / 2;
}

void HistogramStrip::mouseMoveEvent(QMouseEvent* event)
{
    if (!(m_histogram.range.size() > 0))
        return;
    const double fraction =
        std::clamp((event->position().x() - barArea().left()) / barArea().width(), 0.0, 1.0);
    const double exact = std::lerp(m_histogram.range.low, m_histogram.range.high, fraction);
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
