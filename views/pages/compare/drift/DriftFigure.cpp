#include "views/pages/compare/drift/DriftFigure.h"

#include "model/core/Numbers.h"
#include "model/spec/RawOptions.h"
#include "model/tensor/Sources.h"
#include "views/export/DataWriters.h"
#include "views/export/Writing.h"
#include "views/plot/CellImage.h"
#include "views/plot/FigurePainter.h"
#include "views/plot/Titles.h"
#include "views/plot/lines/CurvePainter.h"

namespace tensorscope {
namespace {

constexpr double driftTextHeight = 12;
constexpr double smallDriftTextHeight = 9;
/// In narrower cells only the shortest numbers would fit, and would seem to be the notable ones.
constexpr double narrowestNumberedCell = 42;

QString cellText(const DriftCell& cell)
{
    if (cell.kind == DriftCell::Kind::Moved)
        return cell.relativeL2 ? roundedText(*cell.relativeL2, 2) : Text::tr("from 0");
    return cell.kind == DriftCell::Kind::Missing ? QString() : driftKindText(cell.kind);
}

void paintDriftCells(QPainter& painter, const QRectF& area, const DriftPicture& picture, const Theme& theme)
{
    if (!picture.raster.isNull())
        return paintCells(painter, area, picture.raster, area);

    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setFont(figureFont(11));
    const Segment rows = picture.visibleRows();
    const Segment columns = picture.visibleColumns();
    const double rowHeight = area.height() / picture.rowRange.size();
    for (std::size_t row = rows.first; row < rows.last; ++row) {
        for (std::size_t column = columns.first; column < columns.last; ++column) {
            column = picture.rowAt(row).measuredColumn(column);
            const DriftCell cell = picture.rowAt(row).cells[column];
            QRectF box = driftCellRect(picture, area, row, column);
            const double gap = std::min(box.width(), rowHeight) >= 9 ? 1 : 0;
            box.setSize({std::max(1.0, box.width() - gap), box.height() - gap});
            const QColor color = picture.colorOf(cell, theme);
            painter.fillRect(box, color);

            const bool hasRoom = box.height() > driftTextHeight && box.width() >= narrowestNumberedCell;
            const QString text = hasRoom ? cellText(cell) : QString();
            if (text.isEmpty() || painter.fontMetrics().horizontalAdvance(text) + 8 > box.width())
                continue;
            painter.setPen(qGray(color.rgb()) > 130 ? Theme::light().text : QColor(Qt::white));
            painter.drawText(box, Qt::AlignCenter, text);
        }
    }
    painter.restore();
}

/// The first of the rows that gained NaN or Inf soonest, or else the first of all.
std::size_t rowToName(const DriftPicture& picture)
{
    constexpr std::size_t mostSearchedCells = 100'000;
    const Segment rows = picture.visibleRows();
    const Segment columns = picture.visibleColumns();
    if ((rows.last - rows.first) * (columns.last - columns.first) > mostSearchedCells)
        return rows.first;
    for (std::size_t column = columns.first; column < columns.last; ++column) {
        for (std::size_t row = rows.first; row < rows.last; ++row) {
            const DriftRow& shown = picture.rowAt(row);
            if (shown.measuredColumn(column) == column
                && shown.cells[column].kind == DriftCell::Kind::Nonfinite)
                return row;
        }
    }
    return rows.first;
}

/// Where rows are too thin for a name each, every few get one.
Ticks rowNames(const DriftPicture& picture, double length)
{
    const double rowHeight = length / picture.rowRange.size();
    const auto stride =
        rowHeight >= smallDriftTextHeight ? 1 : std::size_t(std::ceil(driftTextHeight / rowHeight));
    const Segment rows = picture.visibleRows();
    Ticks names;
    for (std::size_t row = rows.first + (rowToName(picture) - rows.first) % stride; row < rows.last;
         row += stride)
        names[double(row) + 0.5] = picture.rowAt(row).label.simplified();
    return names;
}

QString driftNote(const Drift& drift, double width)
{
    const QString leftOut = drift.unlikeParts.isEmpty() ? QString() : "; " + unlikePartsText(drift);
    const QString whole = Text::tr("relative change from each checkpoint to the next") + leftOut;
    return fitsBesideTitle(width, drift.title, whole) ? whole : Text::tr("relative change") + leftOut;
}

void writeDriftCsv(QIODevice& file, const Drift& drift, const QString& filter, const Task& task)
{
    writeBytes(file, "name,from_step,to_step,rel_l2,kind\n");
    for (const std::size_t index : driftRowsFitting(drift, filter)) {
        task.throwIfStopped();
        const DriftRow& row = drift.rows[index];
        std::string text;
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            const DriftCell cell = row.cells[column];
            const Step from = cell.kind == DriftCell::Kind::Missing ? drift.steps[column] : cell.from;
            text += csvText(row.name) + ',' + std::to_string(from) + ','
                  + std::to_string(drift.steps[column + 1]) + ',';
            if (cell.relativeL2)
                appendExact(text, *cell.relativeL2);
            text += ',' + driftKindName(cell.kind).toStdString() + '\n';
        }
        writeBytes(file, text);
    }
}

Tensor driftMatrix(const Drift& drift, const QString& filter)
{
    const std::vector<std::size_t> rows = driftRowsFitting(drift, filter);
    std::vector<double> values;
    for (const std::size_t row : rows) {
        for (const DriftCell& cell : drift.rows[row].cells.all())
            values.push_back(cell.relativeL2.value_or(std::nan("")));
    }
    return memoryTensor({std::ssize(rows), std::ssize(drift.steps) - 1}, std::move(values));
}

QStringList driftCommand(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run)
{
    QStringList words = QStringList{"drift"} + sourceArguments(snapshot.findSource(run.source)->spec);
    words << "--run=" + run.run;
    const auto link = workspace.curveLinks.find(run);
    if (link != workspace.curveLinks.end() && snapshot.findRun(link->second))
        words << "--curves=" + snapshot.findSource(link->second.source)->spec.path
              << "--curves-run=" + link->second.run;
    auto spec = workspace.spec<CompareSpec>();
    if (!spec.tag.isEmpty() && !driftTags(snapshot, workspace, run).contains(spec.tag))
        spec.tag.clear();
    return words + changedFlags(spec.driftFields(), CompareSpec().driftFields());
}

} // namespace

QRectF driftCellRect(const DriftPicture& picture, const QRectF& cells, std::size_t position,
                     std::size_t column)
{
    const auto along = [](const Interval& view, double value, double start, double length) {
        return std::round(start + std::clamp(view.fractionOf(value), 0.0, 1.0) * length);
    };
    const auto corner = [&](std::size_t row, std::size_t step) {
        return QPointF(along(picture.steps, double(picture.drift->steps[step]), cells.left(), cells.width()),
                       along(picture.rowRange, double(row), cells.top(), cells.height()));
    };
    const DriftRow& row = picture.rowAt(position);
    std::size_t first = column;
    while (first > 0 && row.measuredColumn(first - 1) == column)
        --first;
    return {corner(position, first), corner(position + 1, column + 1)};
}

Figure driftFigure(const DriftPicturePointer& picture, const FigureStyle& style, const Theme& theme)
{
    constexpr double tallestRow = 44;
    const Drift& drift = *picture->drift;
    Figure figure = titledFigure(
        style, drift.title, style.usesOwnTitle() ? driftNote(drift, style.size.width() - 20) : QString());
    figure.columns = 1;
    Axis steps = stepAxis(picture->steps, drift.unit);
    if (!picture->curveTag.isEmpty()) {
        figure.panels.push_back({.x = steps,
                                 .y = {.scale = picture->curveScale, .hasGrid = true},
                                 .paint = linePaint(picture->trace, steps.scale, picture->curveScale),
                                 .title = picture->curveTag,
                                 .mostHeight = std::clamp(style.size.height() * 0.2 - 20, 28.0, 190.0)});
        figure.panels.back().x.isShown = false;
    }
    steps.hasGrid = false;
    figure.colorBars = {{picture->colors, Text::tr("change"), {}, figure.panels.size()}};
    figure.panels.push_back(
        {.x = steps,
         .y = {.scale = ValueScale(picture->rowRange),
               .isReversed = true,
               .ticks = [picture](double length) { return rowNames(*picture, length); }},
         .paint = [picture](QPainter& painter, const QRectF& area,
                            const Theme& shown) { paintDriftCells(painter, area, *picture, shown); },
         .mostHeight = std::max(130.0, tallestRow * picture->rowRange.size())});
    for (const DriftCell::Kind kind : picture->kinds) {
        // Other changes have their colour on the bar.
        const QString text = kind == DriftCell::Kind::Moved ? Text::tr("from 0") : driftKindText(kind);
        figure.legend.push_back({text, QPen(theme.border), picture->colorOf({.kind = kind}, theme)});
    }
    return figure;
}

FigureRecipe driftRecipe(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run,
                         const std::shared_ptr<const Drift>& measured)
{
    const auto spec = workspace.spec<CompareSpec>();
    const auto load = [=](const Task& task) {
        DriftCache cache;
        return measured ? measured
                        : std::make_shared<const Drift>(
                            measureDrift(snapshot, {run, spec.rules.hidesOptimizer}, cache, task));
    };
    const auto prepare = [=](const FigureStyle& style, const Task& task) -> Painting {
        const std::optional<DriftCurve> curve = driftCurve(snapshot, workspace, run);
        return paintingOf(
            driftFigure(prepareDriftPicture({load(task), curve, spec, style}, task), style, Theme::light()));
    };
    const auto writeTable = [=](QIODevice& file, const Task& task) {
        writeDriftCsv(file, *load(task), spec.filter, task);
    };
    const auto writeMatrix = [=](QIODevice& file, const Task& task) {
        writeNpy(file, driftMatrix(*load(task), spec.filter), task);
    };
    return {.name = Text::tr("drift"),
            .command = driftCommand(snapshot, workspace, run),
            .prepare = prepare,
            .data = {{Text::tr("Every cell"), "csv", writeTable},
                     {Text::tr("Tensors × intervals"), "npy", writeMatrix}}};
}

} // namespace tensorscope
