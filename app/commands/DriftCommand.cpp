#include "app/commands/Commands.h"
#include "app/commands/DriftReport.h"
#include "app/commands/RetryOnChange.h"
#include "model/compare/CellMeasuring.h"
#include "model/compare/CompareSpec.h"
#include "model/spec/Cursor.h"
#include "readers/folders/SourceReader.h"
#include "views/pages/compare/drift/DriftCurve.h"
#include "views/pages/compare/drift/DriftRecipe.h"

namespace tensorscope {
namespace {

class DriftCommand : public Command {
public:
    Info info() const override
    {
        return {"drift", "FOLDER",
                Text::tr("Map each tensor's change, norm or other measure over the checkpoints"),
                "tensorscope drift runs/latest --measure rms -o drift.png"};
    }

    Fields options(Console& console) override
    {
        const Fields own{
            field("run", m_run, "R", Text::tr("The run, where several have checkpoints")),
            outputField(m_output, "FILE",
                        Text::tr("Write the drift map as a figure, or its numbers as .csv or .npy")),
            field("curves", m_curves, "PATH", Text::tr("Take the curve above the map from this log")),
            field("curves-run", m_curvesRun, "R", Text::tr("The run of that log")),
            field("step", m_step, "N", Text::tr("The step that --grid shows; the latest by default")),
            flag("no-optimizer", m_hidesOptimizer, Text::tr("Leave optimizer state out")),
        };
        return own + mapFields() + m_figure.fields() + console.jsonOption() + console.rawOptions();
    }

    Needs needs() const override { return needsFor(m_output); }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        if (!m_hasRole)
            m_spec.map.role = needs() == Needs::Painter ? DriftRole::Model : DriftRole::All;
        requireFittingFlags();
        console.requireFigureFor({"curves", "curves-run", "tag", "steps", "rows"}, m_output);
        if (m_curves.isEmpty())
            console.refuseFlags({"curves-run"}, Text::tr("without --curves"));
        return retryOnChange(console, [&] { return runOnce(arguments, console); });
    }

private:
    /// The spec's, but `--measure` takes a list, and `--role` has a default of its own.
    Fields mapFields()
    {
        Fields fields = m_spec.driftFields();
        Field& measure = *std::ranges::find(fields, "measure", &Field::name);
        measure.help = Text::tr(
            "What the cells hold. Those from norm to kurtosis take one pass, and print together: norm,zeros");
        measure.set = [this](const QStringList& items) {
            QStringList names = items.value(0).remove(' ').split(',');
            names.removeDuplicates();
            m_measures.clear();
            for (const QString& name : names)
                m_measures.push_back(DriftMeasure(readChoice(name, driftMeasureNames())));
            m_spec.map.measure = m_measures.front();
        };
        Field& role = *std::ranges::find(fields, "role", &Field::name);
        role.set = [this, set = role.set](const QStringList& items) {
            set(items);
            m_hasRole = true;
        };
        return fields;
    }

    void requireFittingFlags() const
    {
        const DriftChoice& map = m_spec.map;
        const auto isOfFirstPass = [&](DriftMeasure other) {
            return measuresOfPass(other) == measuresOfPass(map.measure);
        };
        if (!std::ranges::all_of(m_measures, isOfFirstPass))
            throw Error(Text::tr("only norm, rms, max_abs, zeros and kurtosis can be measured together"));
        if (m_measures.size() > 1 && (map.isGrid || !m_output.isEmpty()))
            throw Error(Text::tr("-o and --grid take one measure"));
        if (m_step && !map.isGrid)
            throw Error(Text::tr("--step is for --grid; --steps LO,HI narrows a map"));
        if (map.isRelative && !map.dividesRows())
            throw Error(Text::tr("--relative is for another --measure than rel_l2"));
        if (!map.unfolded.isEmpty() && !map.isFolded)
            throw Error(Text::tr("--unfold is for --fold"));
    }

    ExitCode runOnce(const QStringList& arguments, Console& console) const
    {
        const Snapshot snapshot = console.open(arguments);
        DriftRequest request = DriftRequest::ofMap(checkpointRun(snapshot, m_run).address, m_spec.map);
        request.hidesOptimizer = m_hidesOptimizer;
        request.filter = m_spec.filter;
        DriftCache cache(driftCacheFolder());
        ShownDrifts drifts;
        for (const DriftMeasure measure : m_measures) {
            request.measure = measure;
            drifts.push_back(
                std::make_shared<const Drift>(measureDrift(snapshot, request, cache, console.task())));
        }
        const std::shared_ptr<const Drift> drift = drifts.front();
        for (const Error& problem : drift->problems)
            console.warn(problem, arguments[0]);
        if (!drift->unlikeParts.isEmpty())
            console.warn(unlikePartsText(*drift));
        // The window's cursor may stand between two checkpoints.
        if (const Step shown = drift->stepOf(drift->columnAt(m_step)); m_step && shown != m_step)
            console.warn(
                Text::tr("the map has no step %1, so the grid shows step %2").arg(*m_step).arg(shown));
        QStringList blocks;
        if (!m_spec.map.unfolded.isEmpty())
            std::ranges::transform(drift->rows, std::back_inserter(blocks), &DriftRow::block);
        for (const QString& block : m_spec.map.unfolded) {
            if (!blocks.contains(block))
                console.warn(unknownName(Text::tr("block"), block, blocks));
        }

        for (std::shared_ptr<const Drift>& each : drifts)
            each = withErrorPath(arguments[0], [&] { return shownDrift(each, m_spec.map, m_spec.filter); });
        if (!m_output.isEmpty())
            writeMap(snapshot, drift, console);
        if (!console.wantsJson() && !m_output.isEmpty())
            return Done;
        if (m_spec.map.isGrid)
            printGrid(console, *drift, depthGrid(*drift, m_spec.map, m_spec.filter), drift->columnAt(m_step));
        else
            printDrifts(console, drifts);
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
        if (m_step)
            workspace.cursor = momentAt(snapshot, workspace, {drift->run.source, drift->run.run}, *m_step);
        if (!m_spec.tag.isEmpty())
            requireMatches(Text::tr("curve"), {m_spec.tag}, driftTags(snapshot, workspace, drift->run));
        console.write(driftRecipe(snapshot, workspace, drift->run, drift), m_figure, m_output, snapshot);
    }

    CompareSpec m_spec;
    std::vector<DriftMeasure> m_measures{DriftMeasure::Change};
    bool m_hasRole = false;
    bool m_hidesOptimizer = false;
    std::optional<Step> m_step;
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
