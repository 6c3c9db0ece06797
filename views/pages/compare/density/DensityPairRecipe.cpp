#include "views/pages/compare/density/DensityPairRecipe.h"

#include "model/compare/SideFlags.h"
#include "model/tensor/Sources.h"
#include "views/export/DataWriters.h"
#include "views/render/RenderFigures.h"
#include "views/scene/SceneFigure.h"
#include "views/slice/SlicePlot.h"

namespace tensorscope {
namespace {

constexpr int usualSlicePoints = 384;

struct SlicedPair {
    DensityPair pair;
    nerf::ResolvedSpec resolved;
    nerf::Plane plane;
    PairSlices slices;
};

SlicedPair slicedPair(const DensityChoice& choice, const Task& task)
{
    const DensityPair pair =
        openDensityPair(choice.snapshot, choice.sides, choice.spec.model, *choice.cache, task);
    const nerf::ResolvedSpec resolved(pair.b, choice.spec);
    const nerf::Plane plane = resolved.planes()[std::size_t(choice.axis)];
    const nerf::Grid grid =
        nerf::sliceGrid(resolved.loadedField, plane, choice.spec.zoom.value_or(nerf::SliceZoom()),
                        choice.spec.resolution, usualSlicePoints);
    nerf::requireRoom(grid.counts, 3);
    return {pair, resolved, plane,
            pairSlices({{pair.a.field, pair.b.loadedField.field}, plane, grid, resolved.sliceLook()},
                       *choice.cache, task)};
}

Figure slicedPairFigure(const SlicedPair& sliced, const FigureStyle& style)
{
    const nerf::ResolvedSpec& resolved = sliced.resolved;
    const auto& pictures = sliced.slices.pictures;
    Figure figure =
        titledFigure(style, Text::tr("Density"), style.usesOwnTitle() ? sliced.plane.label() : QString());
    figure.columns = 3;
    figure.sharesAxes = true;
    const QStringList titles{"A", "B", "B − A"};
    for (int index = 0; index < titles.size(); ++index) {
        Panel& panel = figure.panels.emplace_back(
            nerf::slicePanel(sliced.plane, resolved.loadedField.bounds,
                             resolved.spec.zoom.value_or(nerf::SliceZoom()), pictures[index]));
        panel.title = titles[index];
        panel.note = index < 2 ? sliced.pair.notes[index] : QString();
    }
    figure.colorBars = {
        {resolved.colors, resolved.valueName(), nerf::specialValuesIn(std::span(pictures).first(2)), 0, 1},
        {sliced.slices.differenceColors, resolved.valueName(), pictures[2]->special, 2, 2}};
    return figure;
}

QStringList densityCommand(const DensityChoice& choice, const QString& picture)
{
    DensitySpec spec = choice.spec;
    DensitySpec defaults;
    CompareSpec own{.sliceAxis = choice.axis};
    return QStringList{"diff"} + sideArguments(choice.snapshot, choice.sides.a, choice.sides.b)
         + QStringList{"--draw=" + picture} + changedFlags(own.diffFields(), CompareSpec().diffFields())
         + changedFlags(sharedDensityFields(spec), sharedDensityFields(defaults));
}

} // namespace

FigureRecipe densitySlicesRecipe(const DensityChoice& choice)
{
    const auto prepare = [choice](const FigureStyle& style, const Task& task) {
        return paintingOf(slicedPairFigure(slicedPair(choice, task), style));
    };
    const auto difference = [choice](const Task& task) {
        const nerf::SamplesPointer samples = slicedPair(choice, task).slices.pictures[2]->samples;
        return memoryTensor({samples->grid.counts[0], samples->grid.counts[1]}, samples->values);
    };
    return {.name = Text::tr("density comparison"),
            .command = densityCommand(choice, "slices"),
            .prepare = prepare,
            .data = tensorDataFiles(difference, "B − A")};
}

FigureRecipe densityRendersRecipe(const DensityChoice& choice)
{
    const auto prepare = [choice](const FigureStyle& style, const Task& task) {
        const DensityPair pair =
            openDensityPair(choice.snapshot, choice.sides, choice.spec.model, *choice.cache, task);
        Figure figure = titledFigure(style, Text::tr("Renders"));
        figure.columns = 2;
        figure.panels = {Panel::bare(), Panel::bare()};
        for (std::size_t side = 0; side < 2; ++side) {
            figure.panels[side].title = side == 0 ? "A" : "B";
            figure.panels[side].note = pair.notes[side];
        }
        const QSizeF area = layOut(figure, {QPointF(), style.size}).panels.front().area.size();
        const std::array sides = pair.sides(choice.spec);
        for (std::size_t side = 0; side < 2; ++side) {
            const Panel picture = nerf::renderPanel(nerf::renderedFor(sides[side], area, 0, style, task));
            figure.panels[side].paint = picture.paint;
            figure.panels[side].aspect = picture.aspect;
        }
        return paintingOf(std::move(figure));
    };
    return {
        .name = Text::tr("both renders"), .command = densityCommand(choice, "renders"), .prepare = prepare};
}

FigureRecipe densitySurfacesRecipe(const DensityChoice& choice)
{
    nerf::prepareSceneRendering();
    const auto prepare = [choice](const FigureStyle& style, const Task& task) -> Painting {
        nerf::requireSceneRendering();
        const DensityPair pair =
            openDensityPair(choice.snapshot, choice.sides, choice.spec.model, *choice.cache, task);
        const nerf::ResolvedSpec resolved(pair.b, choice.spec);
        const nerf::Scene scene = pairScene(resolved, pairSurfaces({pair, resolved}, *choice.cache, task));
        const QString title = Text::tr("A: %1  ·  B: %2").arg(pair.notes[0], pair.notes[1]);
        const Figure figure =
            titledFigure(style, title, style.usesOwnTitle() ? pairSceneNote(resolved) : QString());
        return nerf::renderedScenePainting(figure, scene, choice.spec.camera.value_or(nerf::Camera()), style,
                                           task);
    };
    return {.name = Text::tr("both surfaces"),
            .command = densityCommand(choice, "surfaces"),
            .prepare = prepare,
            .needsDisplay = true};
}

} // namespace tensorscope
