#include "views/pages/curves/ChartOverlay.h"

#include "model/core/Numbers.h"
#include "views/common/Elision.h"
#include "views/plot/lines/CurvePainter.h"

#include <QPainter>

namespace tensorscope {
namespace {

/// With more curves than this, a dot on each would hide them.
constexpr std::size_t mostDots = 16;

void paintDot(QPainter& painter, QPointF centre, double radius, const QColor& color, const Theme& theme)
{
    painter.setPen(QPen(theme.canvas, 1.5));
    painter.setBrush(color);
    painter.drawEllipse(centre, radius, radius);
}

/// A line at the step, where x counts steps, and a dot on each curve's nearest point.
void paintStep(QPainter& painter, const QRectF& area, const ChartPicture& picture, const Theme& theme,
               Step step, const QColor& color)
{
    if (picture.kind == SeriesKind::PrCurve)
        return;
    if (picture.xKind == XKind::Steps && picture.x.range().contains(double(step))) {
        const double x = area.left() + picture.x.fractionOf(double(step)) * area.width();
        painter.fillRect(QRectF(std::floor(x), area.top(), 1, area.height()), color);
    }
    if (picture.curves.size() > mostDots)
        return;
    const CurvePainter curves(painter, area, picture, theme, CurvePainter::Medium::Screen);
    for (const DrawnCurve& drawn : picture.curves) {
        const std::size_t position = drawn.curve->positionAt(step);
        const double x = drawn.curve->x.at(position);
        const double y = drawn.curve->shown().at(position);
        if (picture.x.range().contains(x) && picture.scaleOf(drawn).range().contains(y))
            paintDot(painter, curves.placeOf(drawn, x, y), 3.8, penOf(drawn, theme).color(), theme);
    }
}

/// In the half of the plot that the point is not in, so that it never covers what is pointed at.
void paintTip(QPainter& painter, const QRectF& area, QPointF point, const QStringList& lines,
              const NameSet& names, const Theme& theme)
{
    constexpr double padding = 6;
    constexpr double lineHeight = 15;
    const QFont heading = figureFont(11, QFont::DemiBold);
    double width = 0;
    for (const QString& line : lines)
        width = std::max(width, QFontMetricsF(heading).horizontalAdvance(line) + 1);
    width = std::min(width, area.width() - 2 * padding);
    QRectF box(0, 0, width + 2 * padding, lineHeight * double(lines.size()) + padding * 1.5);
    const double left = point.x() < area.center().x() ? point.x() + 14 : point.x() - 14 - box.width();
    const double top = point.y() > area.center().y() ? point.y() - 14 - box.height() : point.y() + 14;
    box.moveTo(std::round(std::max(area.left(), std::min(left, area.right() - box.width()))) + 0.5,
               std::round(std::max(0.0, std::min(top, area.bottom() - box.height()))) + 0.5);

    painter.setPen(theme.border);
    painter.setBrush(withAlpha(theme.panel, 0.95));
    painter.drawRoundedRect(box, 5, 5);
    for (qsizetype index = 0; index < lines.size(); ++index) {
        painter.setFont(index == 0 ? heading : figureFont(11));
        painter.setPen(index < 2 ? theme.text : theme.mutedText);
        const QRectF line(box.left() + padding, box.top() + padding * 0.75 + double(index) * lineHeight,
                          width, lineHeight);
        painter.drawText(line, Qt::AlignVCenter | Qt::TextSingleLine,
                         elidedAmong(names, lines[index], painter.font(), width + 1));
    }
}

} // namespace

void ChartOverlay::paint(QPainter& painter, const QRectF& area, const ChartPicture& picture,
                         const Theme& theme) const
{
    CurvePainter curves(painter, area, picture, theme, CurvePainter::Medium::Screen);
    if (highlighted && picture.curves.size() > 1) {
        painter.fillRect(area, withAlpha(theme.canvas, picture.curves.size() > 8 ? 0.6 : 0.2));
        curves.paintHighlighted(picture.curves[*highlighted]);
    }
    if (cursor)
        paintStep(painter, area, picture, theme, *cursor, theme.accent);
    if (hoveredStep)
        paintStep(painter, area, picture, theme, *hoveredStep, withAlpha(theme.mutedText, 0.55));
    if (!pick)
        return;
    const DrawnCurve& drawn = picture.curves[pick->curve];
    QPointF point =
        curves.placeOf(drawn, drawn.curve->x.at(pick->position), drawn.curve->values.at(pick->position));
    if (area.contains(point))
        paintDot(painter, point, 4.8, penOf(drawn, theme).color(), theme);
    point.setX(std::clamp(point.x(), area.left(), area.right()));
    paintTip(painter, area, point, describePick(picture, *pick), *picture.names, theme);
}

QStringList describePick(const ChartPicture& picture, const Pick& pick)
{
    const DrawnCurve& drawn = picture.curves[pick.curve];
    const Curve& curve = *drawn.curve;
    const std::size_t position = pick.position;
    const QString value = curve.series.valueTextAt(position);
    const QString step = stepText(curve.series.stepAt(position), curve.series.unit());
    if (picture.kind == SeriesKind::PrCurve) {
        const QString text = Text::tr("precision %1, recall %2");
        return {drawn.label,
                text.arg(roundedText(curve.values.at(position)), roundedText(curve.x.at(position))), step};
    }

    const QString form =
        picture.kind == SeriesKind::Histogram ? Text::tr("median %1 at %2") : Text::tr("%1 at %2");
    const bool isDerived = picture.kind == SeriesKind::Histogram || !curve.members.empty();
    QStringList lines{drawn.label,
                      form.arg(isDerived ? roundedText(curve.values.at(position), 6) : value, step)};
    if (!curve.lineage.isCurrent(position))
        lines << Text::tr("superseded by a restart");
    if (!curve.smoothed.isEmpty())
        lines << Text::tr("smoothed %1").arg(roundedText(curve.smoothed.at(position), 6));
    if (!curve.bands.empty()) {
        const Curve::Band& band = curve.bands.front();
        lines << Text::tr("from %1 to %2")
                     .arg(roundedText(band.low.at(position)), roundedText(band.high.at(position)));
    }
    if (picture.xKind == XKind::Tag)
        lines << picture.xLabel + ' ' + roundedText(curve.x.at(position), 6);
    else if (picture.xKind == XKind::RelativeTime)
        lines << Text::tr("after %1").arg(durationText(std::round(curve.x.at(position) * 100) / 100));
    else if (const QString date = dateText(curve.series.wallTimeAt(position)); !date.isEmpty())
        lines << date;
    return lines;
}

} // namespace tensorscope
