#include "views/pages/curves/sweep/SweepRecipes.h"

#include "model/curves/Hparams.h"
#include "views/export/Writing.h"
#include "views/pages/curves/sweep/RunTableText.h"
#include "views/pages/curves/sweep/SweepFigure.h"
#include "views/plot/FigurePainter.h"

namespace tensorscope {
namespace {

using SweepView = SweepOptions::View;

/// With its choices made, and without what names nothing among these runs or is for another view: a command
/// would refuse that.
CurveSpec settledSpec(const ShownRuns& runs, CurveSpec spec)
{
    const Hparams hparams = Hparams::of(runs);
    const QStringList tags = scalarTags(runs, spec.derived);
    const auto keepOnly = [](QStringList& names, const QStringList& known) {
        names.removeIf([&](const QString& name) { return !known.contains(name); });
    };
    keepOnly(spec.tableTags, tags);
    spec.tableTags = tableTagsOf(spec, tags);
    keepOnly(spec.reversedTags, spec.tableTags);
    spec.derived = DerivedCurves(spec.derived).definitionsFor(spec.tableTags);
    spec.options.groups.removeIf([&](const QString& key) { return !groupsAny(runs, key); });

    SweepOptions& sweep = spec.sweep;
    keepOnly(sweep.hparams, hparams.all);
    if (!hparams.all.contains(sweep.against))
        sweep.against = likeliestAgainst(hparams.swept);
    if (!sortKeysOf(spec, hparams.all, spec.tableTags).contains(sweep.sort))
        sweep.sort.clear();
    if (sweep.view == SweepView::Scatter)
        sweep.hparams.clear();
    else
        sweep.against.clear();
    if (sweep.view != SweepView::Table) {
        sweep = {
            .view = sweep.view, .hparams = sweep.hparams, .values = sweep.values, .against = sweep.against};
        spec.showsOnlyDiffering = false;
    }
    return spec;
}

QStringList sweepCommand(const Snapshot& snapshot, ShownRuns runs, const CurveSpec& spec)
{
    ChartSpec subject{.where = spec.where, .derived = spec.derived};
    ShownRuns inOrder = runsInOrder(snapshot);
    if (spec.sweep.view == SweepView::Table) {
        // It has no colours.
        for (ShownRuns* some : {&runs, &inOrder})
            std::ranges::for_each(*some, [](ShownRun& run) { run.color = 0; });
    } else {
        subject.options.groups = spec.options.groups;
    }
    nameRuns(subject, inOrder, runs);
    subject.tags = spec.tableTags;
    subject.options.groups = spec.options.groups;

    QStringList command = QStringList("plot") + snapshot.paths();
    if (spec.sweep.view != SweepView::Scatter)
        command << (spec.sweep.view == SweepView::Table ? "--table" : "--parallel");
    command << flagsOf(subject) << flagsOf(spec.sweep);
    if (spec.showsOnlyDiffering)
        command << "--only-differing";
    for (const QString& tag : spec.reversedTags)
        command << "--reverse=" + tag;
    return command;
}

std::vector<DataFile> runTableFiles(const std::shared_ptr<const ShownRuns>& runs, const CurveSpec& spec)
{
    const auto fileOf = [&](const QString& description, const QString& suffix,
                            QString (Table::*format)() const) {
        const auto write = [runs, spec, format](QIODevice& file, const Task& task) {
            const RunTable table = RunTableSource().table(*runs, spec, task);
            const Table text =
                format == &Table::toCsv ? exactTable(table) : roundedTable(table, spec.sweep.decimals);
            writeBytes(file, (text.*format)().toUtf8());
        };
        return DataFile{description, suffix, write};
    };
    return {fileOf(Text::tr("Exact numbers"), "csv", &Table::toCsv),
            fileOf(Text::tr("Markdown"), "md", &Table::toMarkdown),
            fileOf(Text::tr("LaTeX"), "tex", &Table::toLatex)};
}

std::shared_ptr<const SweepChart> sweepChartOf(const ShownRuns& runs, const CurveSpec& spec, const Task& task)
{
    RunTableSource source;
    return std::make_shared<SweepChart>(SweepChart::of(runs, spec, source, task));
}

Painting sweepPainting(const std::shared_ptr<const SweepChart>& chart, const FigureStyle& style)
{
    const auto hasBar = [](const SweepChart::MeanLine& line) {
        return std::ranges::any_of(line.means,
                                   [](const SweepChart::Mean& mean) { return mean.deviation.size() > 0; });
    };
    Figure frame = titledFigure(
        style,
        chart->isScatter ? Text::tr("Results against %1").arg(chart->axes.front().name)
                         : Text::tr("Hyperparameters and results"),
        std::ranges::any_of(chart->meanLines, hasBar) ? Text::tr("mean ± standard deviation") : QString());
    addSweepPanels(frame, *chart, Theme::light(), true);
    return [chart, frame](const Canvas& canvas) {
        Figure figure = frame;
        for (std::size_t panel = 0; panel < figure.panels.size(); ++panel) {
            figure.panels[panel].paint = [&, panel](QPainter& inPlot, const QRectF& area, const Theme&) {
                canvas.paintSlowly(inPlot, [chart, panel, area](QPainter& painter, const Task& task) {
                    SweepPainter{painter, *chart, panel, area, Theme::light()}.paintAll({}, false, task);
                });
            };
        }
        FigurePainter().paint(canvas, figure);
    };
}

Table axesTable(const SweepChart& chart)
{
    Table table{{"run"}};
    for (const SweepAxis& axis : chart.axes)
        table.header << axis.name;
    for (std::size_t run = 0; run < chart.runs.size(); ++run) {
        QStringList& row = table.rows.emplace_back(chart.runs[run].shownName());
        for (const SweepAxis& axis : chart.axes)
            row << axis.cells[run].text;
    }
    return table;
}

} // namespace

FigureRecipe sweepRecipe(const Snapshot& snapshot, const ShownRuns& runs, CurveSpec spec)
{
    spec = settledSpec(runs, spec.forSweep());
    const auto shared = std::make_shared<const ShownRuns>(runs);
    const QStringList names{Text::tr("Table of runs"), Text::tr("Parallel coordinates"),
                            Text::tr("Results against %1").arg(spec.sweep.against)};
    FigureRecipe recipe{.name = names[int(spec.sweep.view)], .command = sweepCommand(snapshot, runs, spec)};
    if (spec.sweep.view == SweepView::Table) {
        recipe.data = runTableFiles(shared, spec);
        return recipe;
    }
    recipe.prepare = [shared, spec](const FigureStyle& style, const Task& task) {
        return sweepPainting(sweepChartOf(*shared, spec, task), style);
    };
    const auto write = [shared, spec](QIODevice& file, const Task& task) {
        writeBytes(file, axesTable(*sweepChartOf(*shared, spec, task)).toCsv().toUtf8());
    };
    recipe.data.push_back({Text::tr("Every run"), "csv", write});
    return recipe;
}

std::vector<FigureRecipe> sweepRecipes(const Snapshot& snapshot, const ShownRuns& runs, CurveSpec spec)
{
    std::vector recipes{sweepRecipe(snapshot, runs, spec)};
    if (std::exchange(spec.sweep.view, SweepView::Table) != SweepView::Table)
        recipes.push_back(sweepRecipe(snapshot, runs, spec));
    return recipes;
}

} // namespace tensorscope
