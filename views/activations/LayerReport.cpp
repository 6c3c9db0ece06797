#include "views/activations/LayerReport.h"

#include "model/catalog/ModelOrder.h"
#include "model/core/Numbers.h"
#include "views/export/Writing.h"
#include "views/plot/FigurePainter.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

constexpr double nonFiniteShade = 0.16;

ValueScale scaleOfChart(const LayerReport::Chart& chart)
{
    if (chart.isPercentage)
        return ValueScale({0, 100});
    Interval range;
    if (chart.threshold)
        range.include(*chart.threshold);
    for (const LayerReport::Line& line : chart.lines) {
        for (const double value : line.values) {
            if (std::isfinite(value) && value > 0)
                range.include(value);
        }
    }
    return ValueScale::around(range, true, 0.08);
}

/// `layers.3` of `model.layers.3.mlp.up_proj`, and `norm` of `model.norm`.
QString blockOfLayer(const QString& layer)
{
    static const QRegularExpression scopes(R"(\A.*[./](?=[^./]*[^./\d][^./]*(?:[./]\d+)?\z))");
    const QString module = layer.section(':', 0, 0);
    const QString block = blockNameOf(module + '.').block;
    return QString(block.isEmpty() ? module : block).remove(scopes);
}

Axis layerAxis(const LayerReportPointer& report, bool namesLayers)
{
    constexpr double nameRoom = 100;
    constexpr double namePitch = 12;
    const qsizetype count = report->layers.size();
    Axis axis{ValueScale({0.5, double(count) + 0.5}), TickFormat::Steps, Text::tr("layer")};
    if (!namesLayers)
        return axis;

    // Whole names would leave a printed figure no room for its data, so only the blocks are named.
    std::vector<std::pair<qsizetype, QString>> starts;
    for (qsizetype layer = 0; layer < count; ++layer) {
        const QString block = blockOfLayer(report->layers[layer]);
        if (starts.empty() || starts.back().second != block)
            starts.emplace_back(layer, block);
    }
    const QFontMetricsF metrics(figureFont(tickFontSize));
    for (const auto& [layer, name] : starts)
        axis.turnedTickLength =
            std::clamp(std::ceil(metrics.horizontalAdvance(name)) + 1, axis.turnedTickLength, nameRoom);
    axis.label.clear();
    axis.ticks = [starts, count](double length) {
        Ticks ticks;
        double free = 0;
        for (const auto& [layer, name] : starts) {
            if (const double place = double(layer) * length / double(count); place >= free) {
                ticks[double(layer + 1)] = name;
                free = place + namePitch;
            }
        }
        return ticks;
    };
    return axis;
}

/// A value beyond the scale, as 0 and Inf are, lies on the edge.
void paintLayerLine(QPainter& painter, const QRectF& area, const std::vector<double>& values,
                    const ValueScale& scale, const QColor& color)
{
    const double pitch = area.width() / double(values.size());
    const double dotRadius = std::min(2.5, pitch / 3);
    painter.setBrush(color);
    QPointF previous;
    for (std::size_t layer = 0; layer < values.size(); ++layer) {
        if (std::isnan(values[layer]))
            continue;
        const QPointF point(area.left() + (double(layer) + 0.5) * pitch,
                            area.bottom()
                                - std::clamp(scale.fractionOf(values[layer]), 0.0, 1.0) * area.height());
        painter.setPen(QPen(color, 1.4, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(layer > 0 && !std::isnan(values[layer - 1]) ? previous : point, point);
        painter.setPen(Qt::NoPen);
        painter.drawEllipse(point, dotRadius, dotRadius);
        previous = point;
    }
}

void paintChart(QPainter& painter, const QRectF& area, const LayerReport& report,
                const LayerReport::Chart& chart, int firstColor, const Theme& theme)
{
    const ValueScale scale = scaleOfChart(chart);
    const double pitch = area.width() / double(report.layers.size());
    for (std::size_t layer = 0; layer < report.isNonFinite.size(); ++layer) {
        if (report.isNonFinite[layer])
            painter.fillRect(QRectF(area.left() + double(layer) * pitch, area.top(), pitch, area.height()),
                             withAlpha(theme.error, nonFiniteShade));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    if (chart.threshold) {
        const double y = area.bottom() - scale.fractionOf(*chart.threshold) * area.height();
        painter.setPen(QPen(theme.mutedText, 1, Qt::DashLine));
        painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y));
    }
    if (report.marked) {
        const double x = area.left() + (double(*report.marked) + 0.5) * pitch;
        painter.setPen(QPen(theme.error, 1));
        painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
    }
    for (const LayerReport::Line& line : chart.lines)
        paintLayerLine(painter, area, line.values, scale, theme.runColor(firstColor++));
}

} // namespace

Figure reportFigure(const LayerReportPointer& report, const Theme& theme, bool namesLayers)
{
    constexpr double stripHeight = 48;
    Figure figure{.columns = 1, .sharesAxes = true};
    const Axis layers = layerAxis(report, namesLayers);
    for (const LayerReport::Chart& chart : report->charts) {
        Panel panel{layers, {scaleOfChart(chart), TickFormat::Number, chart.label, true}};
        if (chart.isPercentage)
            panel.mostHeight = stripHeight;
        const int firstColor = int(figure.legend.size());
        panel.paint = [report, &chart, firstColor](QPainter& painter, const QRectF& area,
                                                   const Theme& colors) {
            paintChart(painter, area, *report, chart, firstColor, colors);
        };
        figure.panels.push_back(panel);
        for (const LayerReport::Line& line : chart.lines)
            figure.legend.push_back({line.name, QPen(theme.runColor(int(figure.legend.size())), 2)});
    }
    if (std::ranges::count(report->isNonFinite, true) > 0)
        figure.legend.push_back(
            {.label = Text::tr("holds NaN or Inf"), .fill = withAlpha(theme.error, nonFiniteShade)});
    return figure;
}

FigureRecipe reportRecipe(const QString& name, const std::function<LayerReport(const Task&)>& report,
                          const std::function<Table(const Task&)>& exact)
{
    const auto prepare = [report](const FigureStyle& style, const Task& task) {
        const auto made = std::make_shared<const LayerReport>(report(task));
        Figure figure = reportFigure(made, Theme::light(), true);
        figure.title = style.titleOr(made->title);
        figure.note = made->note;
        figure.wrapsNote = true;
        figure.footnotes = {made->summary};
        return paintingOf(std::move(figure));
    };
    const auto forPeople = [report](QString (Table::*format)() const) {
        return [report, format](QIODevice& file, const Task& task) {
            const LayerReport made = report(task);
            writeBytes(file, ((made.table.*format)() + '\n' + made.summary + '\n').toUtf8());
        };
    };
    const auto csv = [exact](QIODevice& file, const Task& task) {
        writeBytes(file, exact(task).toCsv().toUtf8());
    };
    return {.name = name,
            .prepare = prepare,
            .data = {{Text::tr("Table"), "csv", csv},
                     {Text::tr("Markdown table"), "md", forPeople(&Table::toMarkdown), true},
                     {Text::tr("Text table"), "txt", forPeople(&Table::toText), true}}};
}

QString roundedCell(std::optional<double> value)
{
    return value ? roundedText(*value, 4) : QString();
}

QString exactCell(std::optional<double> value)
{
    return value ? exactText(*value) : QString();
}

} // namespace tensorscope
