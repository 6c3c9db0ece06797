#include "app/commands/Commands.h"
#include "app/commands/PlotFlags.h"
#include "app/files/OutputFile.h"
#include "model/curves/DerivedCurves.h"
#include "views/export/DataWriters.h"

namespace tensorscope {
namespace {

class ScalarsCommand : public Command {
public:
    Info info() const override
    {
        return {"scalars", "PATH...", Text::tr("Print every point of the curves as CSV"),
                "tensorscope scalars logs --tag 'train/*' > train.csv"};
    }

    Fields options(Console&) override
    {
        return {
            field("run", m_runs, "P", Text::tr("Only these runs: a name or a glob; may be repeated")),
            field("tag", m_tags, "P", Text::tr("Only these tags: a name or a glob; may be repeated")),
            whereField(m_where),
            deriveField(m_derived),
            outputField(m_output, "FILE", Text::tr("Write to a file")),
        };
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        const Snapshot snapshot = console.open(arguments);
        ShownRuns runs;
        for (const RunEntry& entry : snapshot.runsMatching(m_runs))
            runs.push_back({entry});
        requireCondition(runs, m_where);
        runs = listedRuns(std::move(runs), {}, m_where);
        DerivedCurves derived(m_derived);
        derived.requireFits(runs);

        QStringList derivedTags = derived.namesIn(runs);
        if (!m_tags.isEmpty())
            requireMatches(Text::tr("tag"), m_tags, scalarTags(runs, m_derived));
        derivedTags.removeIf([&](const QString& tag) { return !matchesAnyPattern(tag, m_tags); });
        checkSubjectFlags(console, {.tags = derivedTags, .derived = m_derived}, runs);
        std::vector<NamedSeries> curves;
        for (const ShownRun& run : runs) {
            for (const auto& [tag, series] : run.run->scalars) {
                if (matchesAnyPattern(tag, m_tags))
                    curves.push_back({run.name, tag, series});
            }
            for (const QString& tag : std::as_const(derivedTags)) {
                if (Series series = derived.seriesOf(*run.run, tag, console.task()); !series.isEmpty())
                    curves.push_back({run.name, tag, std::move(series)});
                else if (derived.has(*run.run, tag))
                    console.warn(Text::tr("%1: the tags of %2 have no steps in common").arg(run.name, tag));
            }
        }
        if (curves.empty())
            console.warn(Error(Text::tr("there are no curves")), snapshot.paths().join(", "));

        const auto write = [&](QIODevice& file) { writeScalarsCsv(file, curves, console.task()); };
        if (m_output.isEmpty())
            write(console.out());
        else
            writeOutput(m_output, snapshot, write);
        return Done;
    }

private:
    QStringList m_runs;
    QStringList m_tags;
    QString m_where;
    QStringList m_derived;
    QString m_output;
};

} // namespace

std::unique_ptr<Command> makeScalarsCommand()
{
    return std::make_unique<ScalarsCommand>();
}

} // namespace tensorscope
