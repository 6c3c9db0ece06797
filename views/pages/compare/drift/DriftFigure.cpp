#include "views/pages/compare/drift/DriftFigure.h"

#include "model/core/Numbers.h"
#include "views/plot/CellImage.h"
#include "views/plot/FigurePainter.h"
#include "views/plot/Titles.h"
#include "views/plot/lines/CurvePainter.h"

#include <numeric>

namespace tensorscope {
namespace {

constexpr double driftTextHeight = 12;

void paintEachCell(QPainter& painter, const QRectF& area, const DriftPicture& picture, const Theme& theme)
{
    painter.setFont(figureFont(11));
    const Segment rows = picture.visibleRows();
    const Segment columns = picture.visibleColumns();
    const double rowHeight = area.height() / picture.rowRange.size();
    for (std::size_t row = rows.first; row < rows.last; ++row) {
        const DriftRow& own = picture.drift->rows[row];
        for (std::size_t column = columns.first; column < columns.last; ++column) {
            column = own.measuredColumn(column);
            const DriftCell cell = own.cells[column];
            QRectF box = driftCellRect(picture, area, {row, column});
            const double gap = std::min(box.width(), rowHeight) >= lowestNamedRow ? 1 : 0;
            box.setSize({std::max(1.0, box.width() - gap), box.height() - gap});
            paintNumberedCell(painter, box, picture.colorOf(cell, theme),
                              rowHeight > driftTextHeight ? picture.textOf(cell, 2) : QString());
        }
    }
}

/// Whether blocks say more than rows do: they have several rows each.
bool showsBlocks(const DriftPicture& picture)
{
    return 2 * (picture.blockStarts.size() - 1) <= picture.blockStarts.back() - picture.blockStarts.front()
        && picture.blockStarts.size() > 2;
}

void paintDriftCells(QPainter& painter, const QRectF& area, const DriftPicture& picture, const Theme& theme)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    if (picture.raster.isNull())
        paintEachCell(painter, area, picture, theme);
    else
        paintCells(painter, area, picture.raster, area);

    // A line between two blocks must hide no row.
    const double rowHeight = area.height() / picture.rowRange.size();
    for (std::size_t block = 1;
         rowHeight >= 2 && showsBlocks(picture) && block + 1 < picture.blockStarts.size(); ++block) {
        const double top = driftCellRect(picture, area, {picture.blockStarts[block], 0}).top();
        const double width = rowHeight >= lowestNamedRow ? 2 : 1;
        painter.fillRect(QRectF(area.left(), top - 1, area.width(), width), theme.canvas);
    }
    painter.restore();
}

/// The first of the rows that gained NaN or Inf soonest.
std::optional<std::size_t> firstBrokenRow(const DriftPicture& picture)
{
    constexpr std::size_t mostSearchedCells = 100'000;
    const Segment rows = picture.visibleRows();
    const Segment columns = picture.visibleColumns();
    if ((rows.last - rows.first) * (columns.last - columns.first) > mostSearchedCells)
        return std::nullopt;
    for (std::size_t column = columns.first; column < columns.last; ++column) {
        for (std::size_t row = rows.first; row < rows.last; ++row) {
            if (picture.drift->rows[row].cells[column].kind == DriftCell::Kind::Nonfinite)
                return row;
        }
    }
    return std::nullopt;
}

/// Each at its middle. Where they would touch, the larger block keeps its name.
Ticks blockNames(const DriftPicture& picture, double rowHeight)
{
    const std::vector<std::size_t>& starts = picture.blockStarts;
    std::vector<std::size_t> blocks(starts.size() - 1);
    std::iota(blocks.begin(), blocks.end(), 0);
    std::ranges::stable_sort(blocks, std::greater(),
                             [&](std::size_t block) { return starts[block + 1] - starts[block]; });
    const double least = driftTextHeight / rowHeight;
    Ticks names;
    for (const std::size_t block : blocks) {
        const double middle = double(starts[block] + starts[block + 1]) / 2;
        const auto near = names.upper_bound(middle - least);
        const DriftRow& first = picture.drift->rows[starts[block]];
        if (near == names.end() || near->first >= middle + least)
            names[middle] = (starts[block + 1] - starts[block] == 1 ? first.label : first.block).simplified();
    }
    return names;
}

/// Where rows are too thin for a name each, their blocks are named, or else every few of them.
Ticks rowNames(const DriftPicture& picture, double length)
{
    const double rowHeight = length / picture.rowRange.size();
    const auto stride = rowHeight >= lowestNamedRow ? 1 : std::size_t(std::ceil(driftTextHeight / rowHeight));
    const std::optional<std::size_t> broken = stride > 1 ? firstBrokenRow(picture) : std::nullopt;
    if (stride > 1 && !broken && showsBlocks(picture))
        return blockNames(picture, rowHeight);
    const Segment rows = picture.visibleRows();
    Ticks names;
    for (std::size_t row = rows.first + (broken.value_or(rows.first) - rows.first) % stride; row < rows.last;
         row += stride)
        names[double(row) + 0.5] = picture.drift->rows[row].label.simplified();
    return names;
}

QString driftNote(const DriftPicture& picture, double width)
{
    const Drift& drift = *picture.drift;
    const QString measure = measureText(picture.choice);
    if (picture.grid) {
        const auto any =
            std::ranges::find_if(picture.grid->rows, [](const auto& row) { return row.has_value(); });
        const std::size_t column = (*any)->measuredColumn(picture.gridColumn);
        const QString steps = driftStepsText(drift, (*any)->cells[column], column);
        return steps.isEmpty() ? measure : measure + ", " + steps;
    }
    const QString leftOut = drift.unlikeParts.isEmpty() ? QString() : "; " + unlikePartsText(drift);
    QString whole = measure;
    if (drift.isOfIntervals())
        whole = Text::tr("relative change from each checkpoint to the next");
    else if (drift.measure == DriftMeasure::AdamUpdate && !picture.choice.dividesRows())
        whole = Text::tr("Adam's update over the weight's norm");
    return (fitsBesideTitle(width, drift.title, whole + leftOut) ? whole : measure) + leftOut;
}

/// It has only the bar's width.
QString barLabel(const DriftChoice& choice)
{
    const QStringList labels{Text::tr("change"), Text::tr("norm"),     Text::tr("RMS"),  Text::tr("largest"),
                             Text::tr("zeros"),  Text::tr("kurtosis"), Text::tr("rank"), Text::tr("update")};
    return choice.dividesRows() ? Text::tr("× first") : labels[int(choice.measure)];
}

void addMapPanels(Figure& figure, const DriftPicturePointer& picture, const FigureStyle& style)
{
    constexpr double tallestRow = 44;
    const Drift& drift = *picture->drift;
    Axis steps = stepAxis(picture->steps, drift.unit);
    steps.isShown = drift.hasSteps;
    if (!drift.isOfIntervals())
        steps.ticked = Interval{double(drift.steps.front()), double(drift.steps.back())};
    if (!picture->curveTag.isEmpty()) {
        figure.panels.push_back({.x = steps,
                                 .y = {.scale = picture->curveScale, .hasGrid = true},
                                 .paint = linePaint(picture->trace, steps.scale, picture->curveScale),
                                 .title = picture->curveTag,
                                 .mostHeight = std::clamp(style.size.height() * 0.2 - 20, 28.0, 190.0)});
        figure.panels.back().x.isShown = false;
    }
    steps.hasGrid = false;
    figure.panels.push_back(
        {.x = steps,
         .y = {.scale = ValueScale(picture->rowRange),
               .isReversed = true,
               .ticks = [picture](double length) { return rowNames(*picture, length); }},
         .paint = [picture](QPainter& painter, const QRectF& area,
                            const Theme& shown) { paintDriftCells(painter, area, *picture, shown); },
         .mostHeight = std::max(130.0, tallestRow * picture->rowRange.size())});
}

} // namespace

QRectF driftCellRect(const DriftPicture& picture, const QRectF& cells, CellPlace place)
{
    if (picture.grid)
        return picture.table.rectOf(cells, place);
    const auto along = [](const Interval& view, double value, double start, double length) {
        return std::round(start + std::clamp(view.fractionOf(value), 0.0, 1.0) * length);
    };
    const auto corner = [&](std::size_t row, std::size_t edge) {
        return QPointF(along(picture.steps, picture.edges[edge], cells.left(), cells.width()),
                       along(picture.rowRange, double(row), cells.top(), cells.height()));
    };
    std::size_t first = place.column;
    while (first > 0 && picture.drift->rows[place.row].measuredColumn(first - 1) == place.column)
        --first;
    return {corner(place.row, first), corner(place.row + 1, place.column + 1)};
}

QString driftStepsText(const Drift& drift, const DriftCell& cell, std::size_t column)
{
    if (!drift.isOfIntervals())
        return drift.hasSteps ? stepText(drift.stepOf(column), drift.unit) : QString();
    const Step from = cell.kind == DriftCell::Kind::Missing ? drift.steps[column] : cell.from;
    return Text::tr("%1 to %2").arg(stepText(from, drift.unit), groupedText(drift.stepOf(column)));
}

Figure driftFigure(const DriftPicturePointer& picture, const FigureStyle& style, const Theme& theme)
{
    const QString note = driftNote(*picture, style.size.width() - 20);
    Figure figure = titledFigure(style, picture->drift->title, style.usesOwnTitle() ? note : QString());
    figure.columns = 1;
    figure.wrapsNote = picture->drift->unlikeParts.isEmpty();
    if (picture->grid)
        figure.panels.push_back(picture->table.panel(style.size.width()));
    else
        addMapPanels(figure, picture, style);
    figure.colorBars = {{picture->colors, barLabel(picture->choice), {}, figure.panels.size() - 1}};
    for (const DriftCell::Kind kind : picture->kinds) {
        const QString text = kind == DriftCell::Kind::Missing ? driftKindText(kind, picture->choice.measure)
                                                              : picture->textOf({.kind = kind}, 0);
        figure.legend.push_back({text, QPen(theme.border), picture->colorOf({.kind = kind}, theme)});
    }
    return figure;
}

} // namespace tensorscope
