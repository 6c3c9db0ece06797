#include "app/commands/DriftReport.h"

#include "app/cli/JsonWriter.h"
#include "app/cli/TextTable.h"
#include "model/core/Numbers.h"

#include <QSet>

namespace tensorscope {
namespace {

QString measureNameOf(const Drift& drift)
{
    return driftMeasureNames()[int(drift.measure)];
}

std::optional<Step> printedStep(const Drift& drift, Step step)
{
    return drift.hasSteps ? std::optional(step) : std::nullopt;
}

QString printedCell(const DriftCell& cell, DriftMeasure measure)
{
    using enum DriftCell::Kind;
    QStringList words;
    if (cell.value)
        words << roundedText(*cell.value, measure == DriftMeasure::Change ? 3 : 4);
    if (!cell.value || (cell.kind != Moved && cell.kind != Frozen && cell.kind != Zero))
        words << driftKindText(cell.kind, measure);
    return words.join(' ');
}

void printDriftsJson(Console& console, const ShownDrifts& drifts)
{
    const Drift& first = *drifts.front();
    JsonWriter json;
    json.array("steps", [&] {
        for (const Step step : first.steps)
            json.value(printedStep(first, step));
    });
    const auto writeRow = [&](std::size_t row) {
        json.member("name", first.rows[row].name);
        json.member("label", first.rows[row].label);
        json.member("role", driftRoleNames()[int(first.rows[row].use)]);
        for (const std::shared_ptr<const Drift>& drift : drifts) {
            json.array(measureNameOf(*drift), [&] {
                for (const DriftCell& cell : drift->rows[row].cells.all())
                    json.value(cell.value);
            });
        }
        json.array("kinds", [&] {
            for (const DriftCell& cell : first.rows[row].cells.all())
                json.value(driftKindName(cell.kind, first.measure));
        });
    };
    json.array("tensors", [&] {
        for (std::size_t row = 0; row < first.rows.size(); ++row)
            json.object([&] { writeRow(row); });
    });
    json.finish(console.out());
}

void printGridJson(Console& console, const Drift& drift, const DepthGrid& grid, std::size_t column)
{
    JsonWriter json;
    json.member("step", printedStep(drift, drift.stepOf(column)));
    json.member("blocks", grid.blocks);
    json.member("kinds", grid.kinds);
    json.array(measureNameOf(drift), [&] {
        for (qsizetype block = 0; block < grid.blocks.size(); ++block) {
            json.array([&] {
                for (qsizetype kind = 0; kind < grid.kinds.size(); ++kind)
                    json.value(grid.cellAt(block, kind, column).value);
            });
        }
    });
    json.finish(console.out());
}

} // namespace

void printDrifts(Console& console, const ShownDrifts& drifts)
{
    if (console.wantsJson())
        return printDriftsJson(console, drifts);
    const Drift& first = *drifts.front();
    QStringList header{Text::tr("tensor"), Text::tr("label")};
    for (const std::shared_ptr<const Drift>& drift : drifts) {
        for (std::size_t column = 0; column < first.columns(); ++column) {
            QStringList words;
            if (drifts.size() > 1 || !first.hasSteps)
                words << measureNameOf(*drift);
            if (first.isOfIntervals())
                words << QString("%1..%2").arg(first.steps[column]).arg(first.stepOf(column));
            else if (first.hasSteps)
                words << QString::number(first.stepOf(column));
            header << words.join('@');
        }
    }
    std::vector<QStringList> lines;
    // There may be millions of cells, but only thousands of texts, which they share.
    QSet<QString> texts;
    for (std::size_t row = 0; row < first.rows.size(); ++row) {
        const DriftRow& own = first.rows[row];
        lines.push_back({own.name, own.label == own.name ? QString() : own.label});
        for (const std::shared_ptr<const Drift>& drift : drifts) {
            for (const DriftCell& cell : drift->rows[row].cells.all())
                lines.back() << *texts.insert(printedCell(cell, drift->measure));
        }
    }
    printTable(console, header, lines);
}

void printGrid(Console& console, const Drift& drift, const DepthGrid& grid, std::size_t column)
{
    if (console.wantsJson())
        return printGridJson(console, drift, grid, column);
    std::vector<QStringList> lines;
    for (qsizetype block = 0; block < grid.blocks.size(); ++block) {
        lines.push_back({grid.blocks[block]});
        for (qsizetype kind = 0; kind < grid.kinds.size(); ++kind)
            lines.back() << printedCell(grid.cellAt(block, kind, column), drift.measure);
    }
    printTable(console, QStringList{Text::tr("block")} + grid.kinds, lines);
}

} // namespace tensorscope
