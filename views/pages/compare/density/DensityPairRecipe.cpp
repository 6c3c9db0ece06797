#include "views/pages/compare/density/DensityPairRecipe.h"

#include "model/compare/SideFlags.h"
#include "model/tensor/Sources.h"
#include "views/export/DataWriters.h"
#include "views/scene/SceneOverlay.h"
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

void paintDensityHeading(QPainter& painter, const Canvas& canvas, const QString& title, const QString& note)
{
    const FigureStyle& style = canvas.style();
    paintTitle(painter, {10, 6, canvas.rect().width() - 20, titleHeight}, style.titleOr(title),
               style.usesOwnTitle() ? note : QString(), Theme::light());
}

void paintSlicedPair(const Canvas& canvas, const SlicedPair& sliced)
{
    constexpr double gap = 14;
    const Theme& theme = Theme::light();
    const nerf::ResolvedSpec& resolved = sliced.resolved;
    QPainter painter;
    canvas.begin(painter);
    paintDensityHeading(painter, canvas, Text::tr("Density"), sliced.plane.label());

    const QRectF body =
        canvas.rect().adjusted(leftAxisWidth + 6, 2 * titleHeight + 8, 0, -bottomAxisHeight - 4);
    QRectF room(body.topLeft(),
                QSizeF(std::max(8.0, (body.width() - gap - 2 * colorBarWidth) / 3), body.height()));
    const QStringList titles{"A", "B", "B − A"};
    for (int index = 0; index < titles.size(); ++index) {
        const nerf::SlicePicture& picture = *sliced.slices.pictures[index];
        const nerf::SlicePlot plot(sliced.plane, resolved.loadedField.bounds,
                                   resolved.spec.zoom.value_or(nerf::SliceZoom()), room);
        const QRectF& area = plot.rect();
        plot.paintPicture(painter, picture);
        paintTitle(painter, {area.left(), area.top() - titleHeight, area.width(), titleHeight}, titles[index],
                   index < 2 ? sliced.pair.notes[index] : QString(), theme);
        paintBottomAxis(painter, area, {plot.window().u, plot.acrossName()}, theme);
        if (index == 0)
            paintLeftAxis(painter, area, {plot.window().v, plot.upName()}, theme);
        else
            paintColorBar(painter, {area.topRight(), QSizeF(colorBarWidth, area.height())},
                          index == 1 ? resolved.colors : sliced.slices.differenceColors, theme,
                          resolved.valueName(), picture.special);
        room.translate(room.width() + (index == 0 ? gap : colorBarWidth), 0);
    }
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
    const auto prepare = [choice](const FigureStyle&, const Task& task) -> Painting {
        return [sliced = slicedPair(choice, task)](const Canvas& canvas) { paintSlicedPair(canvas, sliced); };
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

FigureRecipe densitySurfacesRecipe(const DensityChoice& choice)
{
    nerf::prepareSceneRendering();
    const auto prepare = [choice](const FigureStyle& style, const Task& task) -> Painting {
        nerf::requireSceneRendering();
        const DensityPair pair =
            openDensityPair(choice.snapshot, choice.sides, choice.spec.model, *choice.cache, task);
        const nerf::ResolvedSpec resolved(pair.b, choice.spec);
        const nerf::Scene scene = pairScene(resolved, pairSurfaces({pair, resolved}, *choice.cache, task));
        const nerf::Camera camera = choice.spec.camera.value_or(nerf::Camera());
        const QRectF area = QRectF(QPointF(), style.size).adjusted(10, titleHeight + 10, -10, -10).toRect();
        const QImage image =
            nerf::renderScene(scene, nerf::shotOf(camera, area.size(), style.scale, Theme::light()), task);
        return [=](const Canvas& canvas) {
            QPainter painter;
            canvas.begin(painter);
            painter.drawImage(area, image);
            nerf::paintSceneLabels(painter, area, scene, camera, Theme::light());
            paintDensityHeading(painter, canvas, Text::tr("A: %1   B: %2").arg(pair.notes[0], pair.notes[1]),
                                pairSceneNote(resolved));
        };
    };
    return {.name = Text::tr("both surfaces"),
            .command = densityCommand(choice, "surfaces"),
            .prepare = prepare,
            .needsDisplay = true};
}

} // namespace tensorscope
