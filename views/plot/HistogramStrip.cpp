#include "views/plot/HistogramStrip.h"

#include "model/core/Numbers.h"
#include "views/plot/Bars.h"
#include "views/plot/PlotGestures.h"

#include <QKeyEvent>

namespace tensorscope {

double shortestValueAt(const ValueScale& scale, double fraction, double pixels)
{
    const double place = std::clamp(fraction, 0.0, 1.0);
    double value = 0;
    for (int digits = 1; digits <= 17; ++digits) {
        value = roundedText(scale.valueAt(place), digits).toDouble();
        if (std::abs(scale.fractionOf(value) - place) * pixels < 0.5)
            break;
    }
    return value;
}

HistogramStrip::HistogramStrip(const QString& name)
{
    setAccessibleName(name);
    setFixedHeight(70);
    setCursor(Qt::SplitHCursor);
    setFocusPolicy(Qt::TabFocus);

    const auto along = [this](QPointF point) { return (point.x() - area().left()) / area().width(); };
    auto* gestures = new PlotGestures(this);
    gestures->setWheelTest([](Qt::KeyboardModifiers) { return false; });
    gestures->setGrabTest([=, this](QPointF point) {
        m_dragsLowEnd =
            std::isinf(m_range.high) || 2 * along(point) < fractionOf(m_range.low) + fractionOf(m_range.high);
        return true;
    });
    connect(gestures, &PlotGestures::grabbed, this,
            [=, this](QPointF point) { moveEnd(m_dragsLowEnd, along(point)); });
    connect(gestures, &PlotGestures::clicked, this, [=, this](QPointF point) {
        if (std::isinf(m_range.high))
            moveEnd(true, along(point));
    });
    connect(gestures, &PlotGestures::zoomed, this, [this](const ZoomGesture& gesture) {
        if (gesture.kind == ZoomGesture::Kind::Reset)
            emit rangeAsked(std::nullopt);
    });
}

void HistogramStrip::setCounts(std::vector<std::int64_t> counts, const ValueScale& scale)
{
    m_counts = std::move(counts);
    m_scale = scale;
    Panel panel = Panel::bare(std::bind_front(&HistogramStrip::paintContent, this));
    panel.x = {scale};
    setFigure(m_counts.empty() ? Figure() : Figure{.panels = {panel}, .padding = {8, 0, 8, 0}});
}

void HistogramStrip::setRange(Interval range, const ColorScale& colors)
{
    m_range = range;
    m_colors = colors;
    update();
}

void HistogramStrip::paintContent(QPainter& painter, const QRectF& area, const Theme& theme) const
{
    const auto xOf = [&](double value) { return area.left() + fractionOf(value) * area.width(); };
    const QPolygonF bars = barOutline(area.adjusted(0, 0, 0, -6), m_counts);
    for (int x = 0; x < area.width(); ++x)
        painter.fillRect(QRectF(area.left() + x, area.bottom() - 5, 1, 5),
                         QColor(m_colors.colorOf(m_scale.valueAt(x / area.width()))));
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(theme.mutedText, 0.28));
    painter.drawPolygon(bars);
    painter.setClipRect(
        QRectF(QPointF(xOf(m_range.low), area.top()), QPointF(xOf(m_range.high), area.bottom())));
    painter.setBrush(withAlpha(theme.mutedText, 0.65));
    painter.drawPolygon(bars);
    painter.setClipping(false);

    const double knob = hasFocus() ? 4.5 : 3;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme.accent, 1.5));
    painter.setBrush(theme.accent);
    for (const double end : {m_range.low, std::isinf(m_range.high) ? m_range.low : m_range.high}) {
        painter.drawLine(QPointF(xOf(end), area.top()), QPointF(xOf(end), area.bottom()));
        painter.drawEllipse(QPointF(xOf(end), area.top()), knob, knob);
    }
}

void HistogramStrip::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        moveEnd(true, fractionOf(m_range.low) + (event->key() == Qt::Key_Up ? 0.02 : -0.02));
    else
        PlotWidget::keyPressEvent(event);
}

void HistogramStrip::moveEnd(bool isLow, double fraction)
{
    if (area().isEmpty())
        return;
    Interval range = m_range;
    (isLow ? range.low : range.high) = shortestValueAt(m_scale, fraction, area().width());
    if (range.low < range.high)
        emit rangeAsked(range);
}

} // namespace tensorscope
