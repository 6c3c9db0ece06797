#include "views/pages/curves/CurveRecipes.h"

#include "model/core/Numbers.h"
#include "model/curves/Groups.h"
#include "model/spec/Cursor.h"
#include "views/export/Writing.h"
#include "views/pages/curves/summaries/SummaryRecipes.h"
#include "views/pages/curves/sweep/SweepRecipes.h"
#include "views/plot/FigurePainter.h"
#include "views/plot/lines/CurvePainter.h"

namespace tensorscope {
namespace {

std::size_t vertexCount(const ChartPicture& picture)
{
    std::size_t count = 0;
    for (const DrawnCurve& drawn : picture.curves) {
        count += drawn.line.vertices.size() + drawn.raw.vertices.size() + drawn.superseded.vertices.size();
        for (const DrawnCurve::Band& band : drawn.bands)
            count += band.low.vertices.size() + band.high.vertices.size();
    }
    return count;
}

/// Coarser columns, which keep every spike, until a vector file of it is small.
ChartPicture compactPicture(const ChartCurves& curves, const ChartSpec& spec, ChartPicture picture,
                            int columns, const Task& task)
{
    constexpr std::size_t mostVertices = 55'000;
    constexpr int fewestColumns = 100;
    while (vertexCount(picture) > mostVertices && columns > fewestColumns) {
        columns = std::max(columns * 2 / 3, fewestColumns);
        picture = chartPicture(curves, spec, columns, task);
    }
    return picture;
}

QString subtitleOf(const ChartPicture& picture, const CurveOptions& options)
{
    if (picture.kind == SeriesKind::Histogram)
        return Text::tr("median, and percentiles 31–69, 16–84, 7–93 and 0–100");
    if (picture.kind != SeriesKind::Scalar)
        return {};
    QStringList parts;
    if (options.smoothing > 0)
        parts << Text::tr("smoothing %1").arg(exactText(options.smoothing));
    const QStringList bands{Text::tr("mean ± standard deviation"), Text::tr("mean ± standard error"),
                            Text::tr("mean and range")};
    if (std::ranges::any_of(picture.curves, [](const DrawnCurve& drawn) { return !drawn.bands.empty(); }))
        parts << bands[int(options.band)];
    return parts.join(", ");
}

Painting curvePainting(const ChartCurves& curves, const ChartSpec& spec, const FigureStyle& style,
                       const Task& task)
{
    const int columns = std::min(int(style.size.width() * std::max(style.scale, 2.0)), 8000);
    const auto full = std::make_shared<const ChartPicture>(chartPicture(curves, spec, columns, task));
    const auto compact =
        std::make_shared<const ChartPicture>(compactPicture(curves, spec, *full, columns, task));

    Figure frame =
        titledFigure(style, (spec.tags + spec.rightTags).join(", "), subtitleOf(*full, spec.options));
    frame.footnotes = full->notes;
    for (const DrawnCurve& drawn : full->curves) {
        const Series& series = drawn.curve->series;
        QString label = drawn.legendText();
        if (curves.kind == SeriesKind::PrCurve)
            label += ", " + stepText(series.stepAt(0), series.unit());
        QPen pen = penOf(drawn, Theme::light());
        pen.setWidthF(2);
        frame.legend.push_back({label, pen});
    }
    return [full, compact, frame](const Canvas& canvas) {
        const auto& picture = canvas.isVector() ? compact : full;
        const auto medium = canvas.isVector() ? CurvePainter::Medium::Vector : CurvePainter::Medium::Image;
        Figure figure = frame;
        figure.panels = {chartPanel(*picture, true)};
        figure.panels.front().paint = [&](QPainter& inPlot, const QRectF& area, const Theme&) {
            canvas.paintSlowly(inPlot, [picture, area, medium](QPainter& painter, const Task& drawing) {
                CurvePainter(painter, area, *picture, Theme::light(), medium).paintAll(drawing);
            });
        };
        FigurePainter().paint(canvas, figure);
    };
}

/// The columns of `tensorscope scalars`, and one more for each further thing that the chart draws.
void writeCurvesCsv(QIODevice& file, const ChartCurves& chart, const CurveOptions& options, const Task& task)
{
    const bool isPrCurve = chart.kind == SeriesKind::PrCurve;
    const bool hasX = isPrCurve || options.xKind() != XKind::Steps;
    const bool hasSmoothed = chart.kind == SeriesKind::Scalar && options.smoothing > 0;
    QStringList bandNames;
    for (const ChartCurve& entry : chart.curves) {
        for (std::size_t band = bandNames.size() / 2; band < entry.curve->bands.size(); ++band)
            bandNames << entry.curve->bands[band].lowName << entry.curve->bands[band].highName;
    }
    QStringList header{"run", "tag", "step", "wall_time",
                       isPrCurve                          ? "precision"
                       : chart.kind == SeriesKind::Scalar ? "value"
                                                          : "median"};
    if (hasX)
        header << (isPrCurve ? "recall" : "x");
    if (hasSmoothed)
        header << "smoothed";
    const bool hasCounts = std::ranges::any_of(
        chart.curves, [](const ChartCurve& entry) { return !entry.curve->dropouts.empty(); });
    if (hasCounts)
        bandNames << "count";
    BufferedWriter out{file, task, (header + bandNames).join(',').toStdString() + '\n'};
    std::string& text = out.text;

    for (const ChartCurve& entry : chart.curves) {
        const Curve& curve = *entry.curve;
        const ColumnChain steps(curve.series, &SeriesChunk::steps);
        const ColumnChain times(curve.series, &SeriesChunk::wallTimes);
        std::vector<const ColumnChain*> columns{&steps, &times, &curve.values};
        if (hasX)
            columns.push_back(&curve.x);
        if (hasSmoothed)
            columns.push_back(&curve.smoothed);
        for (const Curve::Band& band : curve.bands)
            columns.insert(columns.end(), {&band.low, &band.high});
        columns.resize(header.size() + bandNames.size() - 2);
        if (hasCounts && !curve.counts.isEmpty())
            columns.back() = &curve.counts;

        const std::string names = csvText(entry.runName) + ',' + csvText(entry.tag);
        for (std::size_t position = 0; position < steps.size(); ++position) {
            text += names;
            for (const ColumnChain* column : columns) {
                text += ',';
                if (column && (column != &times || !std::isnan(times.at(position))))
                    column->appendText(text, position);
            }
            text += '\n';
            task.report(double(position), double(steps.size()));
            out.flushIfFull();
        }
    }
    out.flush();
}

/// What all charts of a page share, which with thousands of runs is too much to work out for each.
struct ChartSubject {
    ChartSubject(const Snapshot& snapshot, ShownRuns shown)
        : paths(snapshot.paths())
        , inOrder(runsInOrder(snapshot))
        , runs(std::make_shared<const ShownRuns>(std::move(shown)))
    {
    }

    QStringList paths;
    ShownRuns inOrder;
    std::shared_ptr<const ShownRuns> runs;
};

FigureRecipe recipeOf(const ChartSubject& subject, SeriesKind kind, ChartSpec spec)
{
    const std::shared_ptr<const ShownRuns>& shared = subject.runs;
    const bool isCurves = drawsCurves(kind, spec.options);
    if (isCurves && kind != SeriesKind::PrCurve)
        spec.step.reset();
    spec.options.groups.removeIf([&](const QString& key) { return !groupsAny(*shared, key); });
    nameRuns(spec, subject.inOrder, *shared);

    FigureRecipe recipe;
    if (isCurves) {
        recipe.prepare = [shared, kind, spec](const FigureStyle& style, const Task& task) {
            // The curves are reduced for the part that is in view.
            ChartSpec limited = spec;
            limited.zoom.x = style.edits.xLimits ? style.edits.xLimits : spec.zoom.x;
            limited.zoom.y = style.edits.yLimits ? style.edits.yLimits : spec.zoom.y;
            return curvePainting(CurveSource().curves(*shared, kind, spec, task), limited, style, task);
        };
        const auto write = [shared, kind, spec](QIODevice& file, const Task& task) {
            writeCurvesCsv(file, CurveSource().curves(*shared, kind, spec, task), spec.options, task);
        };
        recipe.data.push_back({Text::tr("Every point"), "csv", write});
    } else {
        recipe = summaryRecipe(shared, kind, spec);
    }
    recipe.name = (spec.tags + spec.rightTags).join(", ");
    recipe.command = QStringList("plot") + subject.paths + flagsOf(spec);
    return recipe;
}

} // namespace

FigureRecipe chartRecipe(const Snapshot& snapshot, const ShownRuns& runs, SeriesKind kind, ChartSpec spec)
{
    return recipeOf({snapshot, runs}, kind, std::move(spec));
}

std::vector<FigureRecipe> cardRecipes(const Snapshot& snapshot, const Workspace& workspace,
                                      const std::vector<Card>& cards)
{
    const auto spec = workspace.spec<CurveSpec>();
    const ShownRuns runs = shownRuns(snapshot, workspace, spec.runFilter);
    const ChartSubject subject(snapshot, runs);
    std::vector<FigureRecipe> recipes;
    for (const Card& card : cards) {
        if (!card.isExportable())
            continue;
        ChartSpec chart = spec.chartFor(card);
        chart.step = cursorStep(snapshot, workspace,
                                leadingTag(runs, card.tags.value(0), workspace.selection.runAddress()));
        recipes.push_back(recipeOf(subject, card.kind, chart));
    }
    if (spec.tab == CurveSpec::Tab::Runs)
        std::ranges::move(sweepRecipes(snapshot, runs, spec), std::inserter(recipes, recipes.begin()));
    return recipes;
}

std::vector<FigureRecipe> curveFigures(const Snapshot& snapshot, const Workspace& workspace)
{
    const auto spec = workspace.spec<CurveSpec>();
    std::vector<Card> cards;
    for (const CardSection& section :
         CardIndex::of(shownRuns(snapshot, workspace, spec.runFilter), spec.derived).sections(spec))
        cards.insert(cards.end(), section.cards.begin(), section.cards.end());
    return cardRecipes(snapshot, workspace, cards);
}

} // namespace tensorscope
