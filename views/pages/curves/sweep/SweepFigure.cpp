#include "views/pages/curves/sweep/SweepFigure.h"

#include "views/pages/curves/sweep/ParallelAxes.h"
#include "views/plot/FigureLayout.h"
#include "views/plot/lines/HairlineLayer.h"

#include <numeric>
#include <ranges>

namespace tensorscope {
namespace {

constexpr std::size_t mostInLegend = 20;
constexpr std::size_t crowdOfRuns = 200;

/// More lines than the palette has colours say more in the colours of their last axis.
std::optional<ColorScale> resultColors(const SweepChart& chart)
{
    const SweepAxis& axis = chart.axes.back();
    if (chart.isScatter || chart.isGrouped || chart.runs.size() <= mostInLegend || !axis.scale)
        return std::nullopt;
    return ColorScale(*axis.scale);
}

QColor colorOfRun(const SweepChart& chart, std::size_t run, const std::optional<ColorScale>& colors,
                  const Theme& theme)
{
    if (!colors)
        return theme.runColor(chart.runs[run].color);
    const std::optional<double> number = chart.axes.back().cells[run].number;
    return number && std::isfinite(*number) ? QColor(colors->colorOf(*number)) : theme.mutedText;
}

Axis scatterAxis(const SweepAxis& axis, Qt::Orientation direction)
{
    // Only what the ticks need, as the figure may outlive the chart.
    SweepAxis ticked = axis;
    ticked.cells = {};
    ticked.places = {};
    Axis made{.label = axis.name, .hasGrid = true};
    made.ticks = [ticked, direction](double length) { return sweepTicks(ticked, length, direction); };

    constexpr double mostLevelText = 150;
    const QFontMetricsF metrics(figureFont(tickFontSize));
    double widest = 0;
    for (const auto& [place, label] : axis.categories)
        widest = std::max(widest, metrics.horizontalAdvance(label.simplified()));
    if (direction == Qt::Horizontal && !axis.scale && widest * double(axis.categories.size()) > mostLevelText)
        made.turnedTickLength = std::min(std::ceil(widest) + 1, 110.0);
    return made;
}

QPointF pointInArea(const QRectF& area, double x, double y)
{
    return {area.left() + x * area.width(), area.bottom() - y * area.height()};
}

void paintMeans(const SweepPainter& where, const SweepChart::MeanLine& line)
{
    constexpr double cap = 4;
    QPainter& painter = where.painter;
    painter.setPen(QPen(where.theme.runColor(line.color), 1.4, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
    QPolygonF joined;
    for (const SweepChart::Mean& mean : line.means) {
        // No line leads to a category, as nothing lies between two of them.
        if (const SweepAxis& x = where.chart.axes.front(); x.scale && x.span.contains(mean.x))
            joined << pointInArea(where.area, mean.x, mean.y);
        if (mean.deviation.size() == 0)
            continue;
        painter.drawLine(pointInArea(where.area, mean.x, mean.deviation.low),
                         pointInArea(where.area, mean.x, mean.deviation.high));
        for (const auto& [y, reach] :
             {std::pair(mean.deviation.low, cap), {mean.y, 2 * cap}, {mean.deviation.high, cap}}) {
            const QPointF middle = pointInArea(where.area, mean.x, y);
            painter.drawLine(middle - QPointF(reach, 0), middle + QPointF(reach, 0));
        }
    }
    painter.drawPolyline(joined);
}

} // namespace

void addSweepPanels(Figure& figure, const SweepChart& chart, const Theme& theme, bool namesRuns)
{
    figure.footnotes << chart.notes;
    for (std::size_t axis = 1; chart.isScatter && axis < chart.axes.size(); ++axis)
        figure.panels.push_back(
            {scatterAxis(chart.axes.front(), Qt::Horizontal), scatterAxis(chart.axes[axis], Qt::Vertical)});
    if (!chart.isScatter)
        figure.panels = {Panel::bare()};

    if (const auto colors = resultColors(chart)) {
        figure.colorBars = {{*colors}};
    } else if (chart.groups.size() <= mostInLegend && (chart.isGrouped || namesRuns)) {
        for (const RunGroup& group : chart.groups) {
            const QColor color = theme.runColor(chart.runs[group.members.front()].color);
            figure.legend.push_back(chart.isScatter ? LegendEntry{.label = group.label, .fill = color}
                                                    : LegendEntry{group.label, QPen(color, 2)});
        }
    }
}

QPointF scatterPoint(const SweepChart& chart, std::size_t panel, const QRectF& area, std::size_t run)
{
    return pointInArea(area, chart.axes.front().places[run], chart.axes[panel + 1].places[run]);
}

void SweepPainter::paintAll(const std::vector<bool>& isShown, bool isOnScreen, const Task& task) const
{
    const std::optional<ColorScale> colors = resultColors(chart);
    const bool isCrowd = chart.runs.size() > crowdOfRuns;
    std::vector<std::size_t> lowestFirst(chart.runs.size());
    std::iota(lowestFirst.begin(), lowestFirst.end(), 0);
    const auto isFaint = [&](std::size_t run) { return !isShown.empty() && !isShown[run]; };
    std::ranges::stable_partition(lowestFirst, isFaint);
    const auto colorOf = [&](std::size_t run) {
        task.throwIfStopped();
        return isFaint(run) ? blend(theme.canvas, theme.mutedText, isCrowd ? 0.12 : 0.25)
                            : colorOfRun(chart, run, colors, theme);
    };

    painter.setRenderHint(QPainter::Antialiasing);
    if (chart.isScatter) {
        const double radius = isCrowd ? 1.8 : 3.2;
        painter.setPen(Qt::NoPen);
        for (const std::size_t run : lowestFirst) {
            painter.setBrush(withAlpha(colorOf(run), chart.isGrouped ? 0.6 : 0.85));
            painter.drawEllipse(scatterPoint(chart, panel, area, run), radius, radius);
        }
        for (const SweepChart::MeanLine& line : chart.meanLines) {
            if (line.axis == panel + 1)
                paintMeans(*this, line);
        }
        return;
    }

    const ParallelAxes axes(chart, area);
    if (isCrowd && isOnScreen) {
        HairlineLayer layer(area, painter.deviceTransform().m11());
        for (const std::size_t run : lowestFirst | std::views::reverse)
            layer.drawUnder(axes.lineOf(run), colorOf(run).rgb());
        layer.paint(painter);
    } else {
        const double width = isCrowd ? 0.4 : chart.runs.size() > mostInLegend ? 1 : 1.6;
        for (const std::size_t run : lowestFirst) {
            painter.setPen(QPen(colorOf(run), width, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
            painter.drawPolyline(axes.lineOf(run));
        }
    }
    axes.paint(painter, theme);
}

void SweepPainter::paintHighlighted(std::size_t run) const
{
    const QColor color = colorOfRun(chart, run, resultColors(chart), theme);
    painter.setRenderHint(QPainter::Antialiasing);
    if (chart.isScatter) {
        painter.setPen(QPen(theme.text, 1.2));
        painter.setBrush(color);
        return painter.drawEllipse(scatterPoint(chart, panel, area, run), 5, 5);
    }
    const QPolygonF line = ParallelAxes(chart, area).lineOf(run);
    for (const QPen& pen : {QPen(theme.canvas, 5), QPen(color, 2.6)}) {
        painter.setPen(pen);
        painter.drawPolyline(line);
    }
}

} // namespace tensorscope
