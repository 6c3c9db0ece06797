#include "views/pages/curves/summaries/SummaryRecipes.h"

#include "model/core/Numbers.h"
#include "views/export/DataWriters.h"
#include "views/export/Writing.h"
#include "views/pages/curves/summaries/LoggedImages.h"
#include "views/pages/curves/summaries/RidgePainter.h"
#include "views/pages/curves/summaries/Waveform.h"
#include "views/plot/CellImage.h"
#include "views/plot/FigurePainter.h"

namespace tensorscope {
namespace {

/// As many panels as stay legible, if each needs a square of that side.
std::size_t mostPanels(const FigureStyle& style, double side)
{
    return std::size_t(std::max(1, int(style.size.width() / side))
                       * std::max(1, int(style.size.height() / side)));
}

void noteLeftOut(Figure& figure, std::size_t shown, std::size_t total)
{
    if (shown >= total)
        return;
    figure.footnotes << Text::tr("The first %1 of %2 runs").arg(shown).arg(total);
    figure.remarks << Text::tr("only %1 of the %2 runs fit; make the figure larger").arg(shown).arg(total);
}

Painting ridgePainting(const ShownRuns& runs, const ChartSpec& spec, const FigureStyle& style,
                       const Task& task)
{
    const auto picture = std::make_shared<const RidgePicture>(
        RidgeSource().picture(runs, spec, task, 0, mostPanels(style, 120)));
    Figure figure = titledFigure(style, picture->tag, Text::tr("distribution of values at each step"));
    figure.footnotes = picture->notes;
    noteLeftOut(figure, picture->panels.size(), runs.size());
    figure.sharesAxes = std::ranges::all_of(
        picture->panels, [&](const RidgePanel& panel) { return panel.unit == picture->panels.front().unit; });
    for (const RidgePanel& panel : picture->panels)
        figure.panels.emplace_back(ridgePlot(*picture, panel, true)).title =
            Text::tr("run %1").arg(panel.run.label);
    return [picture, figure](const Canvas& canvas) { FigurePainter().paint(canvas, figure); };
}

Painting imagePainting(ShownRuns runs, const ChartSpec& spec, const FigureStyle& style, const Task& task)
{
    Figure figure = titledFigure(style, spec.tags.front());
    const std::size_t most = mostPanels(style, 85);
    noteLeftOut(figure, most, runs.size());
    runs.resize(std::min(runs.size(), most));
    for (LoggedValues& loaded : loggedValuesAt(runs, spec.tags.front(), SeriesKind::Image, spec.step, task)) {
        const LoggedImages logged = LoggedImages::of(loaded, task);
        Panel panel = Panel::bare([logged](QPainter& painter, const QRectF& area, const Theme&) {
            const std::vector<QRectF> places = logged.boxesIn(area);
            for (std::size_t image = 0; image < places.size(); ++image)
                paintCells(painter, places[image], logged.images[image], area);
        });
        if (logged.images.size() == 1)
            panel.aspect = double(logged.images.front().width()) / logged.images.front().height();
        panel.title = loaded.run.label;
        panel.note = stepText(loaded.step, loaded.unit);
        if (!loaded.note.isEmpty())
            figure.footnotes << panel.title + ": " + loaded.note;
        figure.panels.push_back(std::move(panel));
    }
    return paintingOf(std::move(figure));
}

Painting soundPainting(const ShownRuns& runs, const ChartSpec& spec, const FigureStyle& style,
                       const Task& task)
{
    const auto most = std::size_t(std::max(1.0, style.size.height() / 100));
    Figure figure = titledFigure(style, spec.tags.front());
    figure.columns = 1;
    std::size_t clips = 0;
    for (const ShownRun& run : runs) {
        const LoggedValues loaded =
            loggedValuesAt({run}, spec.tags.front(), SeriesKind::Audio, spec.step, task).front();
        for (const Tensor& clip : loaded.tensors) {
            if (++clips > most)
                continue;
            const Waveform waveform = Waveform::of(clip);
            figure.panels.push_back(waveform.panel(run.color));
            figure.panels.back().title = run.label;
            figure.panels.back().note = stepText(loaded.step, loaded.unit) + "  ·  " + waveform.description;
        }
        if (!loaded.note.isEmpty())
            figure.footnotes << run.label + ": " + loaded.note;
    }
    if (clips > most)
        figure.footnotes << Text::tr("%1 of %2 clips fit a figure of this size").arg(most).arg(clips);
    return paintingOf(std::move(figure));
}

/// `rowsOf(tensor)` gives what follows `run,tag,step,` on each of a tensor's lines.
DataFile everyStepFile(const std::shared_ptr<const ShownRuns>& runs, const QString& tag, SeriesKind kind,
                       const std::string& columns, std::vector<std::string> (*rowsOf)(const Tensor&))
{
    const auto write = [=](QIODevice& file, const Task& task) {
        writeBytes(file, "run,tag,step," + columns + '\n');
        for (const ShownRun& run : runsWithLogged(*runs, tag, kind)) {
            const auto series = findLogged(*run.run, tag, kind);
            for (std::size_t position = 0; position < series->points.size(); ++position) {
                task.throwIfStopped();
                task.report(double(position), double(series->points.size()));
                const std::string start = csvText(run.name) + ',' + csvText(tag) + ','
                                        + std::to_string(series->points[position].step) + ',';
                for (const Tensor& tensor : series->load(position)) {
                    for (const std::string& row : rowsOf(tensor))
                        writeBytes(file, start + row + '\n');
                }
            }
        }
    };
    return {Text::tr("Every step"), "csv", write};
}

std::vector<std::string> bucketRows(const Tensor& histogram)
{
    const std::vector<double> cells = histogram.readAll<double>();
    std::vector<std::string> rows(cells.size() / 3);
    for (std::size_t cell = 0; cell < rows.size() * 3; ++cell) {
        rows[cell / 3] += cell % 3 == 0 ? "" : ",";
        appendExact(rows[cell / 3], cells[cell]);
    }
    return rows;
}

std::vector<std::string> textRows(const Tensor& strings)
{
    return {csvText(loggedText(strings))};
}

Tensor firstTensorAt(const ShownRuns& runs, SeriesKind kind, const ChartSpec& spec, const Task& task)
{
    ShownRuns first = runsWithLogged(runs, spec.tags.front(), kind);
    first.resize(std::min<std::size_t>(first.size(), 1));
    for (const LoggedValues& values : loggedValuesAt(first, spec.tags.front(), kind, spec.step, task)) {
        if (!values.tensors.empty())
            return values.tensors.front();
        if (!values.note.isEmpty())
            throw Error(values.note);
    }
    throw Error(Text::tr("\"%1\" holds nothing at this step").arg(spec.tags.front()));
}

} // namespace

FigureRecipe summaryRecipe(const std::shared_ptr<const ShownRuns>& runs, SeriesKind kind,
                           const ChartSpec& spec)
{
    const QString& tag = spec.tags.front();
    const auto first = [=](const Task& task) { return firstTensorAt(*runs, kind, spec, task); };
    FigureRecipe recipe;
    switch (kind) {
    case SeriesKind::Histogram:
        recipe.prepare = [=](const FigureStyle& style, const Task& task) {
            return ridgePainting(runsWithLogged(*runs, tag, kind), spec, style, task);
        };
        recipe.data = {everyStepFile(runs, tag, kind, "left,right,count", bucketRows)};
        break;
    case SeriesKind::Image:
        recipe.prepare = [=](const FigureStyle& style, const Task& task) {
            return imagePainting(runsWithLogged(*runs, tag, kind), spec, style, task);
        };
        recipe.data = {{Text::tr("The first image"), "npy",
                        [first](QIODevice& file, const Task& task) { writeNpy(file, first(task), task); }}};
        break;
    case SeriesKind::Text:
        recipe.data = {everyStepFile(runs, tag, kind, "text", textRows)};
        break;
    case SeriesKind::Audio:
        recipe.prepare = [=](const FigureStyle& style, const Task& task) {
            return soundPainting(runsWithLogged(*runs, tag, kind), spec, style, task);
        };
        recipe.data = {{Text::tr("The first clip"), "wav", [first](QIODevice& file, const Task& task) {
                            writeBytes(file, first(task).readStrings().value(0));
                        }}};
        break;
    default:
        throw Error(Text::tr("\"%1\" is a tensor: draw it with tensorscope heatmap").arg(tag));
    }
    return recipe;
}

} // namespace tensorscope
