#include "views/pages/compare/distances/DistancesRecipes.h"

#include "model/compare/SideFlags.h"
#include "model/core/Numbers.h"
#include "model/tensor/Slicing.h"
#include "model/tensor/Sources.h"
#include "views/export/DataWriters.h"
#include "views/export/Table.h"
#include "views/export/Writing.h"
#include "views/heatmap/HeatmapFigure.h"
#include "views/heatmap/TensorRecipe.h"
#include "views/pages/compare/distances/MatrixFigure.h"
#include "views/pages/compare/distances/SidePictures.h"
#include "views/plot/Titles.h"
#include "views/slice/SlicePlot.h"

namespace tensorscope {
namespace {

std::shared_ptr<const Distances> distancesOf(const DistancesChoice& choice, const Task& task)
{
    return choice.measured ? choice.measured
                           : std::make_shared<const Distances>(
                               measureDistances(choice.snapshot, choice.sides, choice.spec.rules, task));
}

/// With the flags of `own`, which has only what bears on the picture.
QStringList distancesCommand(const DistancesChoice& choice, CompareSpec own)
{
    own.rules = choice.spec.rules;
    return QStringList{"diff"} + sideArguments(choice.snapshot, choice.sides)
         + changedFlags(own.diffFields(), CompareSpec().diffFields());
}

Table distancesCsv(const Distances& distances)
{
    Table table{{"from", "to", "rel_l2"}};
    for (qsizetype from = 0; from < distances.titles.size(); ++from) {
        for (qsizetype to = 0; to < distances.titles.size(); ++to) {
            const std::optional<double> distance = distances.at(from, to);
            table.rows.push_back(
                {distances.titles[from], distances.titles[to], distance ? exactText(*distance) : QString()});
        }
    }
    return table;
}

Painting prepareSideTensors(const DistancesChoice& choice, const FigureStyle& style, const Task& task)
{
    const std::shared_ptr<const Distances> distances = distancesOf(choice, task);
    const SharedTensor& tensor = chosenTensorOf(*distances, choice.spec);
    const SideScenes made = sideScenes(*distances, tensor, choice.spec.slice, choice.look, task);
    QStringList notes{choice.spec.slice.isEmpty() ? QString() : '[' + choice.spec.slice + ']',
                      arrangementNote(made.scenes.front()->heatmap->arranged())};
    notes.removeAll({});
    Figure figure = titledFigure(style, tensor.sides.front()->label, notes.join("  ·  "));
    figure.columns = sideColumns(made.scenes.size(), style.size - QSizeF(colorBarWidth, titleHeight));
    figure.sharesAxes = true;
    figure.colorBars = {made.bar};
    for (const HeatmapScenePointer& scene : made.scenes)
        figure.panels.push_back({.title = scene->title, .note = scene->note});
    return heatmapPainting(std::move(figure), made.scenes, choice.look.framingFor(made.shape), style, task);
}

} // namespace

const SharedTensor& chosenTensorOf(const Distances& distances, const CompareSpec& spec)
{
    const auto named = std::ranges::find(distances.tensors, spec.tensor, &SharedTensor::name);
    return named == distances.tensors.end() ? distances.tensorNamed({}) : *named;
}

FigureRecipe distancesRecipe(const DistancesChoice& choice)
{
    const auto prepare = [choice](const FigureStyle& style, const Task& task) {
        return paintingOf(matrixFigure(*distancesOf(choice, task), style, Theme::light()));
    };
    const auto writeTable = [choice](QIODevice& file, const Task& task) {
        writeBytes(file, distancesCsv(*distancesOf(choice, task)).toCsv().toUtf8());
    };
    const auto writeMatrix = [choice](QIODevice& file, const Task& task) {
        const std::shared_ptr<const Distances> distances = distancesOf(choice, task);
        std::vector<double> values;
        for (const std::optional<double>& distance : distances->relativeL2)
            values.push_back(distance.value_or(std::nan("")));
        const std::int64_t count = distances->titles.size();
        writeNpy(file, memoryTensor({count, count}, std::move(values)), task);
    };
    return {.name = Text::tr("distances"),
            .command = distancesCommand(choice, {}),
            .prepare = prepare,
            .data = {{Text::tr("Every distance"), "csv", writeTable},
                     {Text::tr("The matrix"), "npy", writeMatrix}}};
}

FigureRecipe sideTensorsRecipe(const DistancesChoice& choice)
{
    CompareSpec own{.tensor = choice.spec.tensor, .slice = choice.spec.slice};
    PairLook look = choice.look;
    if (choice.measured && !choice.measured->tensors.empty()) {
        const SharedTensor& tensor = chosenTensorOf(*choice.measured, choice.spec);
        own.tensor = tensor.name;
        const Tensor& whole = tensor.sides.front()->tensor;
        look.framing =
            look.framingFor(attempt([&] {
                                return own.slice.isEmpty() ? whole.shape() : sliced(whole, own.slice).shape();
                            }).value_or(Shape()));
    }
    return {.name = Text::tr("side by side"),
            .command = distancesCommand(choice, own) + QStringList{"--draw=sides"} + flagsOf(look),
            .prepare = std::bind_front(prepareSideTensors, choice)};
}

FigureRecipe sideSlicesRecipe(const DistancesChoice& choice)
{
    const auto prepare = [choice](const FigureStyle& style, const Task& task) {
        nerf::Cache cache;
        const SideDensities made =
            sideDensities(choice.snapshot, choice.sides, choice.density, choice.spec.sliceAxis, cache, task);
        Figure figure =
            titledFigure(style, Text::tr("Density"), style.usesOwnTitle() ? made.plane.label() : QString());
        figure.sharesAxes = true;
        for (std::size_t side = 0; side < made.pictures.size(); ++side) {
            Panel& panel = figure.panels.emplace_back(
                nerf::slicePanel(made.plane, made.resolved.loadedField.bounds,
                                 choice.density.zoom.value_or(nerf::SliceZoom()), made.pictures[side]));
            panel.title = sideLetter(side);
            panel.note = made.notes[qsizetype(side)];
        }
        figure.colorBars = {
            {made.resolved.colors, made.resolved.valueName(), nerf::specialValuesIn(made.pictures)}};
        return paintingOf(std::move(figure));
    };
    DensitySpec spec = choice.density;
    DensitySpec defaults;
    return {.name = Text::tr("slices side by side"),
            .command = distancesCommand(choice, {.sliceAxis = choice.spec.sliceAxis})
                     + QStringList{"--draw=slices"}
                     + changedFlags(sharedDensityFields(spec), sharedDensityFields(defaults)),
            .prepare = prepare};
}

} // namespace tensorscope
