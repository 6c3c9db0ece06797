#include "views/pages/compare/drift/DriftRecipe.h"

#include "model/core/Numbers.h"
#include "model/spec/Cursor.h"
#include "model/spec/RawOptions.h"
#include "model/tensor/Sources.h"
#include "views/export/DataWriters.h"
#include "views/export/Writing.h"
#include "views/pages/compare/drift/DriftFigure.h"
#include "views/plot/FigurePainter.h"

namespace tensorscope {
namespace {

std::string csvHeader(const std::string& places, const Drift& drift)
{
    return places + (drift.isOfIntervals() ? ",from_step,to_step," : ",step,")
         + driftMeasureNames()[int(drift.measure)].toStdString() + ",kind\n";
}

/// All that follows the cell's place.
void appendCsvCell(std::string& text, const Drift& drift, const DriftCell& cell, std::size_t column)
{
    if (drift.isOfIntervals())
        text += ',' + std::to_string(cell.kind == DriftCell::Kind::Missing ? drift.steps[column] : cell.from);
    text += ',' + (drift.hasSteps ? std::to_string(drift.stepOf(column)) : std::string()) + ',';
    if (cell.value)
        appendExact(text, *cell.value);
    text += ',' + driftKindName(cell.kind, drift.measure).toStdString() + '\n';
}

void writeDriftCsv(QIODevice& file, const Drift& drift, const Task& task)
{
    BufferedWriter writer{file, task, csvHeader("name", drift)};
    for (const DriftRow& row : drift.rows) {
        const std::string name = csvText(row.name);
        for (std::size_t column = 0; column < row.cells.size(); ++column)
            appendCsvCell(writer.text += name, drift, row.cells[column], column);
        writer.flushIfFull();
    }
    writer.flush();
}

void writeGridCsv(QIODevice& file, const Drift& drift, const DepthGrid& grid, std::size_t column)
{
    std::string text = csvHeader("block,weight", drift);
    for (qsizetype block = 0; block < grid.blocks.size(); ++block) {
        for (qsizetype kind = 0; kind < grid.kinds.size(); ++kind) {
            const std::optional<DriftRow>& row = grid.at(block, kind);
            text += csvText(grid.blocks[block]) + ',' + csvText(grid.kinds[kind]);
            appendCsvCell(text, drift, grid.cellAt(block, kind, column),
                          row ? row->measuredColumn(column) : column);
        }
    }
    writeBytes(file, text);
}

Tensor driftMatrix(const Drift& drift)
{
    std::vector<double> values;
    for (const DriftRow& row : drift.rows) {
        for (const DriftCell& cell : row.cells.all())
            values.push_back(cell.value.value_or(std::nan("")));
    }
    return memoryTensor({std::ssize(drift.rows), std::int64_t(drift.columns())}, std::move(values));
}

Tensor gridMatrix(const DepthGrid& grid, std::size_t column)
{
    std::vector<double> values;
    for (qsizetype block = 0; block < grid.blocks.size(); ++block) {
        for (qsizetype kind = 0; kind < grid.kinds.size(); ++kind)
            values.push_back(grid.cellAt(block, kind, column).value.value_or(std::nan("")));
    }
    return memoryTensor({grid.blocks.size(), grid.kinds.size()}, std::move(values));
}

QStringList driftCommand(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run,
                         std::optional<Step> step)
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
    if (spec.map.isGrid && step)
        words << "--step=" + QString::number(*step);
    spec.map.isRelative = spec.map.dividesRows();
    // The command's own default depends on what it writes.
    if (spec.map.role == DriftRole::Model)
        words << "--role=model";
    return words + changedFlags(spec.driftFields(), CompareSpec().driftFields());
}

} // namespace

FigureRecipe driftRecipe(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run,
                         const std::shared_ptr<const Drift>& measured)
{
    const auto spec = workspace.spec<CompareSpec>();
    const std::optional<Step> step = cursorStep(snapshot, workspace, {run.source, run.run});
    const auto load = [=](const Task& task) {
        DriftCache cache(driftCacheFolder());
        return measured ? measured
                        : std::make_shared<const Drift>(
                            measureDrift(snapshot, DriftRequest::ofMap(run, spec.map), cache, task));
    };
    const auto prepare = [=](const FigureStyle& style, const Task& task) -> Painting {
        const std::optional<DriftCurve> curve = driftCurve(snapshot, workspace, run);
        return paintingOf(driftFigure(prepareDriftPicture({load(task), curve, spec, step, style}, task),
                                      style, Theme::light()));
    };
    const auto writeTable = [=](QIODevice& file, const Task& task) {
        const std::shared_ptr<const Drift> drift = load(task);
        if (spec.map.isGrid)
            writeGridCsv(file, *drift, depthGrid(*drift, spec.map, spec.filter), drift->columnAt(step));
        else
            writeDriftCsv(file, *shownDrift(drift, spec.map, spec.filter), task);
    };
    const auto writeMatrix = [=](QIODevice& file, const Task& task) {
        const std::shared_ptr<const Drift> drift = load(task);
        writeNpy(file,
                 spec.map.isGrid ? gridMatrix(depthGrid(*drift, spec.map, spec.filter), drift->columnAt(step))
                                 : driftMatrix(*shownDrift(drift, spec.map, spec.filter)),
                 task);
    };
    return {
        .name = Text::tr("drift"),
        .command = driftCommand(snapshot, workspace, run, step),
        .prepare = prepare,
        .data = {{Text::tr("Every cell"), "csv", writeTable}, {Text::tr("The matrix"), "npy", writeMatrix}}};
}

} // namespace tensorscope
