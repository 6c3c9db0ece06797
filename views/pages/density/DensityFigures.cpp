#include "views/pages/density/DensityFigures.h"

#include "model/core/Numbers.h"
#include "views/plot/FigurePainter.h"
#include "views/scene/SceneContent.h"
#include "views/scene/SceneFigure.h"
#include "views/slice/SlicePlot.h"

namespace tensorscope::nerf {
namespace {

Figure densityFigure(const FigureStyle& style, const ResolvedSpec& resolved, QStringList notes)
{
    if (resolved.spec.channel.layer)
        notes << Text::tr("layer %1").arg(*resolved.spec.channel.layer);
    return titledFigure(style, resolved.loadedField.title,
                        style.usesOwnTitle() ? notes.join(", ") : QString());
}

Figure slicesFigure(const FigureStyle& style, const ResolvedSpec& resolved, const std::vector<Plane>& planes,
                    const std::vector<SlicePointer>& pictures)
{
    QStringList notes;
    if (planes.size() == 1)
        notes << planes.front().label();
    if (const auto level = resolved.sliceLook().contourLevel)
        notes << Text::tr("contour at %1").arg(roundedText(*level));
    Figure figure = densityFigure(style, resolved, notes);
    figure.sharesAxes = true;
    for (std::size_t index = 0; index < planes.size(); ++index) {
        figure.panels.push_back(slicePanel(planes[index], resolved.loadedField.bounds,
                                           resolved.spec.zoom.value_or(SliceZoom()), pictures[index],
                                           resolved.ray));
        if (planes.size() > 1)
            figure.panels.back().note = planes[index].label();
    }
    figure.colorBars = {{resolved.colors, resolved.valueName(), specialValuesIn(pictures)}};
    return figure;
}

} // namespace

Painting slicesPainting(const ResolvedSpec& resolved, const std::vector<Plane>& planes, int usualResolution,
                        Cache& cache, const Task& task)
{
    const DensitySpec& spec = resolved.spec;
    std::vector<SlicePointer> pictures;
    for (const Plane& plane : planes) {
        const Grid grid = sliceGrid(resolved.loadedField, plane, spec.zoom.value_or(SliceZoom()),
                                    spec.resolution, usualResolution);
        requireRoom(grid.counts, std::ssize(planes));
        pictures.push_back(paintSlice(plane,
                                      cache.sample(*resolved.loadedField.field, grid, spec.channel, task),
                                      resolved.sliceLook()));
    }
    return [=](const Canvas& canvas) {
        FigurePainter().paint(canvas, slicesFigure(canvas.style(), resolved, planes, pictures));
    };
}

Painting scenePainting(const ResolvedSpec& resolved, const FigureStyle& style, Cache& cache, const Task& task)
{
    requireSceneRendering();
    const DensitySpec& spec = resolved.spec;
    const DensityField& field = *resolved.loadedField.field;
    SceneContent content;
    if (!spec.hidesSurface || spec.showsCloud)
        content = sceneContentOf(
            {cache.sample(field, volumeGrid(resolved.loadedField, spec.resolution), {}, task), resolved},
            task);
    std::vector<SlicePointer> pictures;
    for (const Plane& plane : spec.hidesPlanes ? std::vector<Plane>() : resolved.planes()) {
        const SliceRequest request = scenePlaneRequest(resolved, plane);
        pictures.push_back(
            paintSlice(plane, cache.sample(field, request.grid, request.channel, task), request.look));
    }

    const QString surface = Text::tr("surface at %1").arg(roundedText(resolved.threshold));
    Figure figure = densityFigure(style, resolved, spec.hidesSurface ? QStringList() : QStringList{surface});
    if (!spec.hidesPlanes || spec.showsCloud) {
        const bool isCloudOnly = spec.hidesPlanes && !spec.channel.isDensity();
        figure.colorBars = {{isCloudOnly ? resolved.densityColors : resolved.colors,
                             isCloudOnly ? QStringLiteral("σ") : resolved.valueName(),
                             specialValuesIn(pictures)}};
    }
    return renderedScenePainting(std::move(figure), sceneOf(resolved, content, pictures, Theme::light()),
                                 spec.camera.value_or(Camera()), style, task);
}

} // namespace tensorscope::nerf
