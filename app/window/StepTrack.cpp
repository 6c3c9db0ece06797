#include "app/window/StepTrack.h"

#include "views/common/Theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace tensorscope {
namespace {

constexpr double trackMargin = 9;

} // namespace

Step nearestStep(const std::vector<Step>& steps, Step step)
{
    const auto after = std::ranges::lower_bound(steps, step);
    if (after == steps.end())
        return steps.back();
    if (after == steps.begin() || stepDistance(*after, step) < stepDistance(after[-1], step))
        return *after;
    return after[-1];
}

StepTrack::StepTrack()
{
    setAccessibleName(tr("Step cursor"));
    setMinimumSize(120, 28);
    setCursor(Qt::PointingHandCursor);
}

void StepTrack::display(std::pair<Step, Step> range, std::vector<Step> stops, Step cursor)
{
    m_range = range;
    m_stops = std::move(stops);
    m_cursor = cursor;
    update();
}

double StepTrack::positionOf(Step step) const
{
    const double span = double(m_range.second) - double(m_range.first);
    const double fraction = span > 0 ? (double(step) - double(m_range.first)) / span : 1;
    return trackMargin + std::clamp(fraction, 0.0, 1.0) * (width() - 2 * trackMargin);
}

Step StepTrack::stepAt(double x) const
{
    const long double fraction = std::clamp((x - trackMargin) / (width() - 2 * trackMargin), 0.0, 1.0);
    const auto step =
        Step(std::round(m_range.first + fraction * stepDistance(m_range.first, m_range.second)));
    if (m_stops.empty())
        return step;
    const Step stop = nearestStep(m_stops, step);
    return std::abs(positionOf(stop) - x) <= 8 ? stop : step;
}

void StepTrack::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::of(this);
    const double middle = height() / 2.0;
    const double knob = positionOf(m_cursor);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme.border, 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QPointF(trackMargin, middle), QPointF(width() - trackMargin, middle));
    painter.setPen(QPen(theme.accent, 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QPointF(trackMargin, middle), QPointF(knob, middle));

    painter.setPen(QPen(theme.mutedText, 2, Qt::SolidLine, Qt::RoundCap));
    for (auto stop = m_stops.begin(); stop != m_stops.end();) {
        const double x = positionOf(*stop);
        painter.drawLine(QPointF(x, middle + 6), QPointF(x, middle + 10));
        stop = std::partition_point(stop, m_stops.end(), [&](Step next) { return positionOf(next) < x + 3; });
    }
    painter.setPen(QPen(theme.accent, 2));
    painter.setBrush(theme.canvas);
    painter.drawEllipse(QPointF(knob, middle), 6.5, 6.5);
}

void StepTrack::mousePressEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
}

void StepTrack::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton))
        emit moved(stepAt(event->position().x()));
}

} // namespace tensorscope
