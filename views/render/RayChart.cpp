#include "views/render/RayChart.h"

#include "model/core/Numbers.h"
#include "model/nerf/OpacityCurve.h"
#include "views/export/Writing.h"

namespace tensorscope::nerf {
namespace {

constexpr double ribbonHeight = 10;

struct RayScales {
    ValueScale depth;
    ValueScale density;
    ValueScale weight;
};

RayScales scalesOf(const RayTrace& trace, const ValueScale& densities)
{
    Interval depth;
    Interval density = densities.range();
    Interval weight{0, 0.01};
    for (const RayTrace::Sample& sample : trace.samples) {
        depth.include(sample.t);
        if (std::isfinite(sample.density))
            density.high = std::max<double>(density.high, sample.density);
        if (std::isfinite(sample.weight))
            weight.include(1.05 * sample.weight);
    }
    return {ValueScale::around(depth, false, 0.01), ValueScale(density, densities.kind()),
            ValueScale(weight)};
}

QColor weightColor(const Theme& theme)
{
    return theme.isDark ? QColor(rayColor) : QColor(rayColor).darker(135);
}

QPen densityPen(const Theme& theme)
{
    return {theme.text, 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin};
}

/// A field has a colour even where it is empty. That means nothing, so it fades with the density.
QColor ribbonColor(const RayTrace::Sample& sample, const ValueScale& densities)
{
    if (!sample.colour.allFinite() || std::isnan(sample.density))
        return ColorScale::nanColor;
    const Rgb colour = sample.colour.cwiseMax(0).cwiseMin(1);
    const double strength = std::max(3 * placeOn(densities, sample.density), 10.0 * sample.weight);
    return QColor::fromRgbF(colour[0], colour[1], colour[2], float(std::clamp(strength, 0.0, 1.0)));
}

void paintRayChart(QPainter& painter, const QRectF& area, const Theme& theme, const RayTrace& trace,
                   const RayScales& scales)
{
    const std::vector<RayTrace::Sample>& samples = trace.samples;
    const auto xOf = [&](double t) { return area.left() + scales.depth.fractionOf(t) * area.width(); };
    const auto yOf = [&](const ValueScale& scale, double value) {
        return area.bottom() - placeOn(scale, value) * area.height();
    };
    // Gaussians come at uneven depths, and none should be lost or stretched over a gap.
    const double width =
        std::clamp(area.width() / double(std::max<std::size_t>(samples.size(), 1)), 1.5, 8.0);
    const QRectF ribbon(area.left(), area.top() - ribbonHeight - 3, area.width(), ribbonHeight);
    painter.setClipping(false);
    painter.fillRect(ribbon, withAlpha(theme.mutedText, 0.18));

    QPolygonF line;
    for (const RayTrace::Sample& sample : samples) {
        const double left = xOf(sample.t) - width / 2;
        painter.fillRect(QRectF(left, ribbon.top(), width + 0.5, ribbonHeight) & ribbon,
                         ribbonColor(sample, scales.density));
        painter.fillRect(
            QRectF(QPointF(left, yOf(scales.weight, sample.weight)), QPointF(left + width, area.bottom())),
            weightColor(theme));
        line << QPointF(xOf(sample.t), yOf(scales.density, sample.density));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(densityPen(theme));
    painter.drawPolyline(line);
}

} // namespace

Figure rayFigure(Figure figure, const RayPointer& trace, const ValueScale& densities, const Theme& theme)
{
    const RayScales scales = scalesOf(*trace, densities);
    const auto paint = [trace, scales](QPainter& painter, const QRectF& area, const Theme& drawnIn) {
        paintRayChart(painter, area, drawnIn, *trace, scales);
    };
    const Panel panel{.x = {.scale = scales.depth, .label = Text::tr("depth")},
                      .y = {.scale = scales.density, .label = QStringLiteral("σ"), .hasGrid = true},
                      .right = Axis{.scale = scales.weight, .label = Text::tr("weight")},
                      .paint = paint,
                      .headroom = ribbonHeight + 5};
    figure.panels = {panel};
    figure.legend = {{.label = QStringLiteral("σ"), .pen = densityPen(theme)},
                     {.label = Text::tr("weight"), .fill = weightColor(theme)}};
    return figure;
}

QString raySummary(const RayTrace& trace)
{
    double opacity = 0;
    for (const RayTrace::Sample& sample : trace.samples)
        opacity += sample.weight;
    if (opacity < 0.005)
        return Text::tr("it meets nothing");
    return Text::tr("%1% opaque, at depth %2")
        .arg(roundedText(100 * opacity, opacity < 0.995 ? 2 : 3), roundedText(trace.depth / opacity, 3));
}

void writeRayCsv(QIODevice& file, const RayTrace& trace)
{
    writeBytes(file, "t,x,y,z,density,weight,red,green,blue\n");
    for (const RayTrace::Sample& sample : trace.samples) {
        QStringList cells{exactText(sample.t)};
        for (const double coordinate : trace.ray.pointAt(sample.t))
            cells << exactText(coordinate);
        for (const float value :
             {sample.density, sample.weight, sample.colour[0], sample.colour[1], sample.colour[2]})
            cells << exactText(value);
        writeBytes(file, cells.join(',').toUtf8() + '\n');
    }
}

} // namespace tensorscope::nerf
