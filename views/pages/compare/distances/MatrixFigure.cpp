#include "views/pages/compare/distances/MatrixFigure.h"

#include "model/core/Numbers.h"
#include "views/plot/FigurePainter.h"

namespace tensorscope {
namespace {

ColorScale distanceColors(const Distances& distances)
{
    Interval range;
    for (const std::optional<double>& distance : distances.relativeL2) {
        if (distance > 0.0 && std::isfinite(*distance))
            range.include(*distance);
    }
    // One model that has blown up must not leave one colour for all the others.
    constexpr double widestLinear = 100;
    if (range.high > widestLinear * range.low)
        return ColorScale(ValueScale(range, ScaleKind::Log));
    return ColorScale(ValueScale({0, range.isEmpty() ? 1 : range.high}));
}

} // namespace

CellTable distanceTable(const Distances& distances, const Theme& theme)
{
    const ColorScale colors = distanceColors(distances);
    CellTable table;
    for (const QString& title : distances.shortTitles()) {
        table.columns << sideLetter(table.columns.size());
        table.rows << table.columns.back() + ": " + title;
    }
    for (std::size_t index = 0; index < distances.relativeL2.size(); ++index) {
        const std::optional<double>& distance = distances.relativeL2[index];
        if (index % (table.rows.size() + 1) == 0)
            table.cells.emplace_back(theme.panel, QString());
        else if (distance)
            table.cells.emplace_back(colors.colorOf(*distance), roundedText(*distance, 3));
        else
            table.cells.emplace_back(theme.border, QStringLiteral("–"));
    }
    return table;
}

Figure matrixFigure(const Distances& distances, const FigureStyle& style, const Theme& theme)
{
    Figure figure = titledFigure(style, Text::tr("Distances"),
                                 style.usesOwnTitle() ? Text::tr("‖column − row‖ / ‖row‖") : QString());
    figure.panels = {distanceTable(distances, theme).panel(style.size.width())};
    figure.colorBars = {{distanceColors(distances)}};
    return figure;
}

} // namespace tensorscope
