#include "app/cli/JsonWriter.h"
#include "app/cli/TextTable.h"
#include "app/commands/Commands.h"
#include "app/commands/RetryOnChange.h"
#include "model/core/Numbers.h"
#include "readers/folders/SourceReader.h"
#include "views/pages/compare/drift/DriftFigure.h"

#include <QSet>

namespace tensorscope {
namespace {

void printDriftJson(Console& console, const Drift& drift, const std::vector<std::size_t>& rows)
{
    JsonWriter json;
    json.array("steps", [&] {
        for (const Step step : drift.steps)
            json.value(step);
    });
    const auto writeRow = [&](const DriftRow& row) {
        json.member("name", row.name);
        json.member("label", row.label);
        json.array("rel_l2", [&] {
            for (const DriftCell& cell : row.cells.all())
                json.value(cell.relativeL2);
        });
        json.array("kinds", [&] {
            for (const DriftCell& cell : row.cells.all())
                json.value(driftKindName(cell.kind));
        });
    };
    json.array("tensors", [&] {
        for (const std::size_t row : rows)
            json.object([&] { writeRow(drift.rows[row]); });
    });
    json.finish(console.out());
}

void printDrift(Console& console, const Drift& drift, const std::vector<std::size_t>& rows)
{
    QStringList header{Text::tr("tensor"), Text::tr("label")};
    for (std::size_t step = 1; step < drift.steps.size(); ++step)
        header << QString("%1..%2").arg(drift.steps[step - 1]).arg(drift.steps[step]);
    std::vector<QStringList> lines;
    // There may be millions of cells, but only thousands of texts, which they share.
    QSet<QString> texts;
    for (const std::size_t row : rows) {
        const DriftRow& own = drift.rows[row];
        lines.push_back({own.name, own.label == own.name ? QString() : own.label});
        for (const DriftCell& cell : own.cells.all()) {
            QStringList words;
            if (cell.relativeL2)
                words << roundedText(*cell.relativeL2, 3);
            if (!cell.relativeL2
                || (cell.kind != DriftCell::Kind::Moved && cell.kind != DriftCell::Kind::Frozen))
                words << driftKindText(cell.kind);
            lines.back() << *texts.insert(words.join(' '));
        }
    }
    printTable(console, header, lines);
}

class DriftCommand : public Command {
public:
    Info info() const override
    {
        return {"drift", "FOLDER", Text::tr("Show each tensor's change from one checkpoint to the next"),
                "tensorscope drift runs/latest -o drift.png"};
    }

    Fields options(Console& console) override
    {
        const Fields own{
            field("run", m_run, "R", Text::tr("The run, where several have checkpoints")),
            outputField(m_output, "FILE",
                        Text::tr("Write the drift map as a figure, or its numbers as .csv or .npy")),
            field("curves", m_curves, "PATH", Text::tr("Take the curve above the map from this log")),
            field("curves-run", m_curvesRun, "R", Text::tr("The run of that log")),
        };
        return own + m_spec.driftFields() + m_figure.fields() + console.jsonOption() + console.rawOptions();
    }

    Needs needs() const override { return needsFor(m_output); }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        console.requireFigureFor({"curves", "curves-run", "tag", "steps", "rows"}, m_output);
        if (m_curves.isEmpty())
            console.refuseFlags({"curves-run"}, Text::tr("without --curves"));
        return retryOnChange(console, [&] { return runOnce(arguments, console); });
    }

private:
    ExitCode runOnce(const QStringList& arguments, Console& console) const
    {
        const Snapshot snapshot = console.open(arguments);
        const RunAddress run = checkpointRun(snapshot, m_run).address;
        DriftCache cache;
        const auto drift = std::make_shared<const Drift>(
            measureDrift(snapshot, {run, m_spec.rules.hidesOptimizer}, cache, console.task()));
        for (const Error& problem : drift->problems)
            console.warn(problem, arguments[0]);
        if (!drift->unlikeParts.isEmpty())
            console.warn(unlikePartsText(*drift));

        const std::vector<std::size_t> rows = driftRowsFitting(*drift, m_spec.filter);
        if (rows.empty() && drift->rows.empty() && !drift->problems.empty())
            throw Error(Text::tr("none of the checkpoints can be read"), arguments[0]);
        if (rows.empty() && !m_spec.filter.isEmpty())
            throw Error(Text::tr("no tensor fits the filter \"%1\"").arg(m_spec.filter));
        if (!m_output.isEmpty())
            writeMap(snapshot, drift, console);
        if (console.wantsJson())
            printDriftJson(console, *drift, rows);
        else if (m_output.isEmpty())
            printDrift(console, *drift, rows);
        return Done;
    }

    void writeMap(Snapshot snapshot, const std::shared_ptr<const Drift>& drift, Console& console) const
    {
        Workspace workspace = freshWorkspace(snapshot);
        workspace.setSpec(m_spec);
        if (!m_curves.isEmpty()) {
            const SourcePointer log = readSource(sourceSpecFor(m_curves, workspace.sources), console.task());
            snapshot.sources.push_back(log);
            const RunAddress curves{log->spec.name,
                                    m_curvesRun.isEmpty() ? log->runNames().value(0) : m_curvesRun};
            workspace.curveLinks[drift->run] = snapshot.entry(curves).address;
        }
        if (!m_spec.tag.isEmpty())
            requireMatches(Text::tr("curve"), {m_spec.tag}, driftTags(snapshot, workspace, drift->run));
        console.write(driftRecipe(snapshot, workspace, drift->run, drift), m_figure, m_output, snapshot);
    }

    CompareSpec m_spec;
    QString m_run;
    QString m_curves;
    QString m_curvesRun;
    FigureOptions m_figure;
    QString m_output;
};

} // namespace

std::unique_ptr<Command> makeDriftCommand()
{
    return std::make_unique<DriftCommand>();
}

} // namespace tensorscope
