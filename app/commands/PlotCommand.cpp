#include "app/commands/Commands.h"
#include "model/curves/Groups.h"
#include "views/pages/curves/CurveRecipes.h"
#include "views/plot/Sheet.h"

namespace tensorscope {
namespace {

class PlotCommand : public Command {
public:
    Info info() const override
    {
        return {"plot", "PATH...", Text::tr("Draw curves, histograms or logged images"),
                "tensorscope plot logs --tag loss --smooth 0.9 --log-y -o loss.pdf"};
    }

    Fields options(Console&) override
    {
        const Fields table{
            flag("table", m_wantsTable,
                 Text::tr("Write the table of runs as CSV, with the best and last of the tags")),
            flag("only-differing", m_table.showsOnlyDiffering,
                 Text::tr("Leave out of the table the hyperparameters that all runs share")),
            field("reverse", m_table.reversedTags, "TAG",
                  Text::tr("In the table, take the other extreme of this tag as its best")),
        };
        const Field output =
            outputField(m_output, "FIGURE", Text::tr("A .png, .svg or .pdf, or a .csv for the data"));
        return Fields{output} + m_spec.fields() + m_figure.fields() + m_sheet.fields() + table;
    }

    Needs needs() const override { return needsFor(m_output); }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        if (m_output.isEmpty())
            throw Error(Text::tr("say where the figure goes, as in -o loss.png"));
        if (const QStringList flags = flagsOf(m_sheet);
            !flags.isEmpty() && (!m_sheet.grid || m_wantsTable || needs() != Needs::Painter))
            throw Error(Text::tr("%1 is for a figure with --panels").arg(flags.back().section('=', 0, 0)));
        const Snapshot snapshot = console.open(arguments);
        const FigureRecipe recipe = withErrorPath(arguments.join(", "), [&] { return recipeFor(snapshot); });
        console.write(recipe, m_figure, m_output, snapshot);
        return Done;
    }

private:
    FigureRecipe recipeFor(const Snapshot& snapshot)
    {
        const ShownRuns runs = shownRuns(snapshot, m_spec);
        if (m_wantsTable) {
            if (!m_spec.tags.isEmpty() && resolveTags(m_spec, runs) != SeriesKind::Scalar)
                throw Error(Text::tr("the table of runs takes scalar tags only"));
            m_table.tableTags = m_spec.tags;
            return runTableRecipe(snapshot, runs, m_table);
        }
        const SeriesKind kind = resolveTags(m_spec, runs);
        requireGroupKeys(runs, m_spec.options.groups);
        return withPanelForEachTag(chartRecipe(snapshot, runs, kind, m_spec), snapshot, runs, kind);
    }

    FigureRecipe withPanelForEachTag(FigureRecipe all, const Snapshot& snapshot, const ShownRuns& runs,
                                     SeriesKind kind) const
    {
        if (!m_sheet.grid || !all.prepare)
            return all;
        requirePanelCount(m_spec.tags.size());
        std::vector<SheetPanel> panels;
        for (const QString& tag : m_spec.tags) {
            ChartSpec one = m_spec;
            one.tags = QStringList(tag);
            panels.push_back({chartRecipe(snapshot, runs, kind, one)});
        }
        all.prepare = std::bind_front(sheetPainting, panels, m_sheet);
        return all;
    }

    ChartSpec m_spec;
    FigureOptions m_figure;
    SheetSpec m_sheet;
    QString m_output;
    bool m_wantsTable = false;
    CurveSpec m_table;
};

} // namespace

std::unique_ptr<Command> makePlotCommand()
{
    return std::make_unique<PlotCommand>();
}

} // namespace tensorscope
