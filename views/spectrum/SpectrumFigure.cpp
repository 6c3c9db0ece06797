#include "views/spectrum/SpectrumFigure.h"

#include "model/core/Numbers.h"

namespace tensorscope {
namespace {

struct SpectrumLine {
    /// In fractions of the axes.
    QPolygonF points;
    QColor color;
    bool isMain;
};

/// The values never rise, so leaving out those that lie close to the last one hides nothing.
QPolygonF lineOf(const Spectrum& spectrum, const ValueScale& x, const ValueScale& y)
{
    QPolygonF points;
    for (std::size_t index = 0; index < spectrum.values.size(); ++index) {
        const QPointF point(x.fractionOf(double(index + 1)),
                            std::max(y.fractionOf(spectrum.values[index]), 0.0));
        if (index == 0 || index + 1 == spectrum.values.size()
            || (point - points.back()).manhattanLength() > 0.002)
            points << point;
    }
    return points;
}

PlotPaint spectrumPaint(const std::vector<SpectrumLine>& lines, std::optional<double> floor,
                        const QPen& floorPen)
{
    return [=](QPainter& painter, const QRectF& area, const Theme&) {
        const QTransform place(area.width(), 0, 0, -area.height(), area.left(), area.bottom());
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(floorPen);
        if (floor)
            painter.drawLine(place.map(QLineF(0, *floor, 1, *floor)));
        for (const SpectrumLine& line : lines) {
            const QPolygonF points = place.map(line.points);
            painter.setPen(
                QPen(line.color, line.isMain ? 1.8 : 1, Qt::SolidLine, Qt::RoundCap, Qt::BevelJoin));
            painter.drawPolyline(points);
            if (!line.isMain || double(points.size()) * 4 > area.width())
                continue;
            painter.setPen(Qt::NoPen);
            painter.setBrush(line.color);
            for (const QPointF& point : points)
                painter.drawEllipse(point, 2.3, 2.3);
        }
        painter.restore();
    };
}

QString spectrumNote(const Spectra& spectra, const StepSpectrum& main)
{
    QString step = stepText(main.step, main.unit);
    if (!main.minusTitle.isEmpty())
        step = Text::tr("%1 minus %2").arg(step, main.minusTitle).trimmed();
    QStringList parts{step, shapeText(main.shape)};
    if (!main.isWhole())
        parts << Text::tr("the largest %1").arg(groupedText(std::ssize(main.values)));
    parts << Text::tr("rank %1").arg(rankText(main));
    if (spectra.steps.size() > 1)
        parts << Text::tr("among %1 steps").arg(spectra.steps.size());
    parts.removeAll({});
    return parts.join("  ·  ");
}

} // namespace

QString rankText(const Spectrum& spectrum)
{
    const QString rank = groupedText(spectrum.rank());
    return spectrum.mayHaveHigherRank() ? Text::tr("at least %1").arg(rank) : rank;
}

Figure spectrumFigure(const Spectra& spectra, std::optional<Step> step, bool isLinear, const Theme& theme)
{
    const StepSpectrum& main = spectra.at(step);
    Interval values;
    Interval steps;
    std::size_t longest = 0;
    bool hasZeros = false;
    for (const auto& spectrum : spectra.steps) {
        // Below this, a value is the solver's own rounding, and would only stretch the axis.
        const double least = spectrum->values.front() * 1e-17;
        const auto end = std::ranges::lower_bound(spectrum->values, least, std::greater());
        if (end != spectrum->values.begin())
            values.include({*std::prev(end), spectrum->values.front()});
        hasZeros |= end != spectrum->values.end();
        steps.include(double(spectrum->step.value_or(0)));
        longest = std::max(longest, spectrum->values.size());
    }
    const bool isLog = !isLinear && !values.isEmpty();
    const bool showsFloor = isLog && main.floor > 0 && main.rank() < std::ssize(main.values);
    if (showsFloor)
        values.include(main.floor);
    if (!isLog)
        values.include(0);
    else if (hasZeros)
        values.low /= 10;

    const double margin = std::max(0.5, double(longest) / 60);
    Panel panel{
        {ValueScale({1 - margin, double(longest) + margin}), TickFormat::Steps, Text::tr("index"), true},
        {ValueScale::around(values, isLog, 0.04), TickFormat::Number, Text::tr("singular value"), true}};
    panel.x.ticked = Interval{1, double(longest)};
    Figure figure{.title = main.title, .note = spectrumNote(spectra, main), .wrapsNote = true};

    const ColorScale colors(ValueScale(steps), ColorMap::Viridis);
    std::vector<SpectrumLine> lines;
    if (spectra.steps.size() > 1) {
        for (const auto& spectrum : spectra.steps)
            lines.push_back({lineOf(*spectrum, panel.x.scale, panel.y.scale),
                             colors.colorOf(double(spectrum->step.value_or(0))), false});
        figure.colorBars = {{colors, stepAxis(steps, main.unit).label}};
        figure.legend.push_back({stepText(main.step, main.unit), QPen(theme.runColor(5), 1.8)});
    }
    lines.push_back(
        {lineOf(main, panel.x.scale, panel.y.scale), theme.runColor(lines.empty() ? 0 : 5), true});

    const QPen floorPen(theme.mutedText, 1, Qt::DashLine);
    panel.paint = spectrumPaint(
        lines, showsFloor ? std::optional(panel.y.scale.fractionOf(main.floor)) : std::nullopt, floorPen);
    figure.panels = {panel};
    if (showsFloor)
        figure.legend.push_back({Text::tr("rounding to %1").arg(dtypeName(main.precision)), floorPen});
    if (hasZeros && isLog)
        figure.footnotes << Text::tr("Values of 0 lie on the lower edge.");
    if (!spectra.problems.empty()) {
        figure.footnotes << Text::tr("%1 steps are missing: %2")
                                .arg(spectra.problems.size())
                                .arg(spectra.problems.front().message());
    }
    return figure;
}

} // namespace tensorscope
