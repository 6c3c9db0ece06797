#include "app/commands/PlotSweep.h"

#include "app/cli/JsonWriter.h"
#include "app/cli/TextTable.h"
#include "app/commands/PlotFlags.h"
#include "model/curves/Groups.h"
#include "model/curves/Hparams.h"
#include "model/curves/RunTableSource.h"
#include "views/export/FigureFile.h"
#include "views/pages/curves/sweep/RunTableText.h"
#include "views/pages/curves/sweep/SweepRecipes.h"

namespace tensorscope {
namespace {

void writeRunRow(JsonWriter& json, const RunTable& table, const RunTable::Row& row, const CurveSpec& spec,
                 const QStringList& differing)
{
    json.member("name", row.name);
    json.array("runs", [&] {
        for (const ShownRun& run : row.runs)
            json.value(run.name);
    });
    json.object("hparams", [&] {
        for (const auto& [name, value] : row.runs.front().run->hparams) {
            const bool isWanted = (spec.sweep.hparams.isEmpty() || spec.sweep.hparams.contains(name))
                               && (!spec.showsOnlyDiffering || differing.contains(name));
            if (isWanted && agreeOn(row.runs, name))
                json.key(name).property(value);
        }
    });
    const auto writeResults = [&](const QString& tag) {
        for (std::size_t column = 0; column < table.headings.size(); ++column) {
            const RunTable::Heading& heading = table.headings[column];
            if (!heading.isResult() || heading.name != tag)
                continue;
            const TableCell cell = table.cellAt(row, column);
            json.object(heading.kind == RunTable::Heading::Kind::Best ? "best" : "last", [&] {
                json.key("mean");
                cell.number ? json.number(cell.text) : json.null();
                json.member("std", cell.deviation);
                json.member("count", cell.count);
            });
        }
    };
    json.object("values", [&] {
        for (const QString& tag : spec.tableTags)
            json.object(tag, [&] { writeResults(tag); });
    });
}

void printRunTable(Console& console, const ShownRuns& runs, const CurveSpec& spec)
{
    const RunTable table = RunTableSource().table(runs, spec, console.task());
    if (!console.wantsJson()) {
        const Table text = roundedTable(table, spec.sweep.decimals);
        return printTable(console, text.header, text.rows);
    }
    const QStringList differing = Hparams::of(runs).differing;
    JsonWriter json;
    json.array("rows", [&] {
        for (const RunTable::Row& row : table.rows)
            json.object([&] { writeRunRow(json, table, row, spec, differing); });
    });
    json.finish(console.out());
}

} // namespace

Fields PlotSweep::fields(Console& console)
{
    const Fields views{
        flag("table", m_wantsTable,
             Text::tr("The table of runs or groups, with the best and last of the tags: printed, or as .csv, "
                      ".md or .tex")),
        flag("parallel", m_wantsParallel,
             Text::tr("Draw the runs' hyperparameters and results in parallel coordinates")),
    };
    const Fields rest{
        flag("only-differing", m_spec.showsOnlyDiffering,
             Text::tr("Leave out of the table the hyperparameters that all runs share")),
        field("reverse", m_spec.reversedTags, "TAG",
              Text::tr("Take the other extreme of this tag as its best")),
    };
    return views + m_spec.sweep.fields() + rest + console.jsonOption();
}

bool PlotSweep::isAsked(Console& console)
{
    const bool isScatter = console.wasGiven("against");
    if (!m_wantsTable)
        console.refuseFlags({"sort", "descending", "decimals", "only-differing", "json"},
                            Text::tr("without --table"));
    if (!m_wantsTable && !m_wantsParallel)
        console.refuseFlags({"hparam"}, Text::tr("without --table or --parallel"));
    if (!m_wantsTable && !m_wantsParallel && !isScatter) {
        console.refuseFlags({"values", "reverse"}, Text::tr("without --table, --parallel or --against"));
        return false;
    }

    using View = SweepOptions::View;
    m_spec.sweep.view = m_wantsTable ? View::Table : m_wantsParallel ? View::Parallel : View::Scatter;
    const QString own = QStringList{"table", "parallel", "against"}[int(m_spec.sweep.view)];
    QStringList idle = namesOf(ChartSpec().fields()) + QStringList{"table", "parallel", "against"};
    for (const QString& used : QStringList{own, "tag", "run", "where", "derive", "group", "label", "colors"})
        idle.removeAll(used);
    console.refuseFlags(idle, Text::tr("with --%1").arg(own));
    if (m_wantsTable)
        console.warnOfFlags({"colors"}, Text::tr("with --table"));
    else if (console.wasGiven("values") && m_spec.sweep.values == SweepOptions::Values::Both)
        throw Error(Text::tr("a chart draws the best or the last, and not both"));
    return true;
}

void PlotSweep::resolveNames(ChartSpec& subject, const ShownRuns& runs)
{
    if (runs.empty())
        throw Error(Text::tr("there are no runs with curves or hyperparameters"));
    requireGroupKeys(runs, subject.options.groups);
    if (subject.tags.isEmpty()) {
        const DerivedCurves derived(subject.derived);
        derived.requireFits(runs);
        subject.tags = tableTagsOf({}, scalarTags(runs)) + derived.namesIn(runs);
    } else if (resolveTags(subject, runs) != SeriesKind::Scalar) {
        throw Error(Text::tr("the results of runs are scalar tags only"));
    }
    m_spec.tableTags = subject.tags;
    m_spec.derived = subject.derived;
    m_spec.where = subject.where;
    m_spec.options.groups = subject.options.groups;
    m_spec.reversedTags =
        namesMeant(Text::tr("scalar tag"), m_spec.reversedTags, scalarTags(runs, subject.derived));

    SweepOptions& sweep = m_spec.sweep;
    const QStringList hparams = Hparams::of(runs).all;
    sweep.hparams = namesMeant(Text::tr("hyperparameter"), sweep.hparams, hparams);
    if (sweep.view == SweepOptions::View::Scatter && !hparams.contains(sweep.against))
        throw unknownName(Text::tr("hyperparameter"), sweep.against, hparams);
    if (const QStringList keys = sortKeysOf(m_spec, hparams, subject.tags);
        !sweep.sort.isEmpty() && !keys.contains(sweep.sort))
        throw unknownName(Text::tr("column to sort by"), sweep.sort, keys);
}

void PlotSweep::run(const Snapshot& snapshot, ChartSpec subject, const FigureOptions& figure,
                    const QString& output, Console& console)
{
    const QString paths = snapshot.paths().join(", ");
    const ShownRuns runs = withErrorPath(paths, [&] { return shownRuns(snapshot, subject); });
    withErrorPath(paths, [&] { resolveNames(subject, runs); });
    checkSubjectFlags(console, subject, runs);
    for (const QString& tag : std::as_const(m_spec.reversedTags)) {
        if (!subject.tags.contains(tag))
            console.warnOfFlags({"reverse"}, Text::tr("for %1, which is not among the results").arg(tag));
    }
    if (output.isEmpty() ? console.wantsJson() : suffixOf(output) == u"csv")
        console.warnOfFlags({"decimals"}, Text::tr("on CSV and JSON, which are exact"));
    if (!m_wantsTable)
        console.requireFigureFor({"group", "colors"}, output);

    if (!output.isEmpty() || !m_wantsTable)
        console.write(sweepRecipe(snapshot, runs, m_spec), figure, output, snapshot);
    if (output.isEmpty() || console.wantsJson())
        printRunTable(console, runs, m_spec);
}

} // namespace tensorscope
