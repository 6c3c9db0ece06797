#include "views/pages/curves/summaries/RidgePainter.h"

#include "model/core/Text.h"
#include "views/plot/lines/CurvePainter.h"

#include <ranges>

namespace tensorscope {
namespace {

constexpr double ridgeFoot = 0.02;

/// As a fraction of the plot's height.
double tallestRidge(const RidgePicture& picture)
{
    return picture.steps.size() > 0 ? 0.4 : 0.92;
}

Interval ridgeStepRange(const RidgePicture& picture)
{
    const double top = tallestRidge(picture) + 0.02;
    if (picture.steps.size() <= 0) {
        const double length = std::max(1.0, std::abs(picture.steps.low) * 1e-6);
        return {picture.steps.low - length * (1 - ridgeFoot), picture.steps.low + length * ridgeFoot};
    }
    const double length = picture.steps.size() / (1 - top - ridgeFoot);
    return {picture.steps.low - length * top, picture.steps.high + length * ridgeFoot};
}

double baselineOf(const QRectF& area, const RidgePicture& picture, const Ridge& ridge)
{
    return area.top() + ridgeStepRange(picture).fractionOf(double(ridge.step)) * area.height();
}

double heightOf(const QRectF& area, const RidgePicture& picture, double share)
{
    return share > 0 ? share / picture.peak * tallestRidge(picture) * area.height() : 0;
}

/// From the last empty bin before its values to the first after them.
QPolygonF outlineOf(const QRectF& area, const RidgePicture& picture, const Ridge& ridge)
{
    const auto isFilled = [](double share) { return share > 0; };
    const auto first = std::ranges::find_if(ridge.shares, isFilled);
    const auto last = std::ranges::find_if(ridge.shares | std::views::reverse, isFilled).base();
    if (first >= last)
        return {};
    const double baseline = baselineOf(area, picture, ridge);
    const auto across = [&](double bin) {
        return area.left() + std::clamp(bin / double(ridge.shares.size()), 0.0, 1.0) * area.width();
    };

    QPolygonF outline{{across(double(first - ridge.shares.begin()) - 0.5), baseline}};
    for (auto share = first; share != last; ++share)
        outline << QPointF(across(double(share - ridge.shares.begin()) + 0.5),
                           baseline - heightOf(area, picture, *share));
    return outline << QPointF(across(double(last - ridge.shares.begin()) + 0.5), baseline);
}

void paintRidges(QPainter& painter, const QRectF& area, const RidgePicture& picture, const RidgePanel& panel,
                 const Theme& theme)
{
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor color = theme.runColor(panel.run.color);
    for (const Ridge& ridge : panel.ridges) {
        const double lateness = picture.steps.size() > 0 ? picture.steps.fractionOf(double(ridge.step)) : 1;
        painter.setPen(QPen(blend(color, theme.text, 0.15), 0.8, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
        painter.setBrush(blend(theme.canvas, color, 0.12 + 0.5 * lateness));
        painter.drawPolygon(outlineOf(area, picture, ridge));
    }
    for (const Ridge& ridge : panel.ridges) {
        if (ridge.isAtCursor)
            paintRidgeOutline(painter, area, picture, ridge, theme.text);
        if (ridge.isFaulty)
            paintMark(painter, Mark::Kind::Nan, {area.left() + markInset, baselineOf(area, picture, ridge)},
                      color, theme);
    }
}

} // namespace

Panel ridgePlot(const RidgePicture& picture, const RidgePanel& panel, bool withLabels)
{
    Panel plot{{picture.values, TickFormat::Number, Text::tr("value"), true},
               stepAxis(ridgeStepRange(picture), panel.unit)};
    plot.y.isReversed = true;
    plot.y.ticked = picture.steps;
    if (!withLabels)
        plot.x.label = plot.y.label = QString();
    plot.paint = [&picture, &panel](QPainter& painter, const QRectF& area, const Theme& theme) {
        paintRidges(painter, area, picture, panel, theme);
    };
    return plot;
}

void paintRidgeOutline(QPainter& painter, const QRectF& area, const RidgePicture& picture, const Ridge& ridge,
                       const QColor& color)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color, 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(outlineOf(area, picture, ridge));
}

const Ridge& ridgeAt(const QRectF& area, const RidgePicture& picture, const RidgePanel& panel, QPointF point)
{
    for (const Ridge& ridge : panel.ridges | std::views::reverse) {
        if (outlineOf(area, picture, ridge).containsPoint(point, Qt::OddEvenFill))
            return ridge;
    }
    const auto distance = [&](const Ridge& ridge) {
        return std::abs(baselineOf(area, picture, ridge) - point.y());
    };
    return *std::ranges::min_element(panel.ridges, {}, distance);
}

} // namespace tensorscope
