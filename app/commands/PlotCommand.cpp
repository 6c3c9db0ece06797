#include "app/commands/Commands.h"
#include "app/commands/PlotFlags.h"
#include "app/commands/PlotSweep.h"
#include "model/curves/Groups.h"
#include "views/pages/curves/CurveRecipes.h"
#include "views/plot/Sheet.h"

namespace tensorscope {
namespace {

class PlotCommand : public Command {
public:
    Info info() const override
    {
        return {"plot", "PATH...",
                Text::tr("Draw curves, histograms or logged images, or set a sweep's runs side by side"),
                "tensorscope plot logs --tag loss --smooth 0.9 --log-y -o loss.pdf"};
    }

    Fields options(Console& console) override
    {
        const Field output =
            outputField(m_output, "FIGURE", Text::tr("A .png, .svg or .pdf, or a .csv for the data"));
        return Fields{output} + m_spec.fields() + m_figure.fields() + m_sheet.fields()
             + m_sweep.fields(console);
    }

    Needs needs() const override { return needsFor(m_output); }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        const bool isSweep = m_sweep.isAsked(console);
        if (isSweep || needs() != Needs::Painter)
            console.refuseFlags(namesOf(m_sheet.fields()), Text::tr("except on a figure of tags"));
        else if (!m_sheet.grid)
            console.refuseFlags(namesOf(m_sheet.fields()), Text::tr("without --panels"));
        if (isSweep) {
            m_sweep.run(console.open(arguments), m_spec, m_figure, m_output, console);
            return Done;
        }
        if (m_output.isEmpty())
            throw Error(Text::tr("say where the figure goes, as in -o loss.png"));
        const Snapshot snapshot = console.open(arguments);
        const FigureRecipe recipe =
            withErrorPath(arguments.join(", "), [&] { return recipeFor(snapshot, console); });
        console.write(recipe, m_figure, m_output, snapshot);
        return Done;
    }

private:
    FigureRecipe recipeFor(const Snapshot& snapshot, Console& console)
    {
        const ShownRuns runs = shownRuns(snapshot, m_spec);
        const SeriesKind kind = resolveTags(m_spec, runs);
        checkChartFlags(console, m_spec, kind, m_output);
        requireGroupKeys(runs, m_spec.options.groups);
        checkSubjectFlags(console, m_spec, runs);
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
    PlotSweep m_sweep;
};

} // namespace

std::unique_ptr<Command> makePlotCommand()
{
    return std::make_unique<PlotCommand>();
}

} // namespace tensorscope
