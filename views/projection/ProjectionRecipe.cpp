#include "views/projection/ProjectionRecipe.h"

#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"
#include "views/export/DataWriters.h"
#include "views/export/Writing.h"
#include "views/projection/Scatter.h"
#include "views/scene/ModelScene.h"
#include "views/scene/SceneFigure.h"

namespace tensorscope {
namespace {

Painting projectionPainting(const ProjectionRequest& request, const ProjectionSpec& spec,
                            const FigureStyle& style, const Task& task)
{
    // First, as a mistyped row should not wait for the long work.
    const auto found = std::make_shared<const FoundRows>(
        findRows(labelledRowsOf(request.tensor, request.labelTensor, task), spec, task));
    const auto picture =
        std::make_shared<const PointPicture>(projectionOf(request, task), found, spec, Theme::light());
    Figure frame = picture->frame;
    frame.title = style.titleOr(frame.title);
    if (spec.method.dimensions == 3)
        return nerf::renderedScenePainting(frame, picture->scene, spec.camera.value_or(nerf::Camera()), style,
                                           task);
    const Scatter scatter(picture, frame, style.size, spec.choices.x, spec.choices.y);
    return paintingOf(scatter.figure(std::make_shared<ScatterDots>(scatter.dots(style.scale, true, task))));
}

void writePointsCsv(QIODevice& file, const Projection& projection, const Task& task)
{
    BufferedWriter out{file, task, projection.method.dimensions == 3 ? "row,x,y,z" : "row,x,y"};
    for (const QString& name : projection.labels.names)
        out.text += ',' + csvText(name);
    for (std::int64_t row = 0; row < projection.points.rows(); ++row) {
        appendExact(out.text += '\n', row);
        for (int axis = 0; axis < projection.method.dimensions; ++axis)
            appendExact(out.text += ',', projection.points(row, axis));
        for (const QStringList& column : projection.labels.columns)
            out.text += ',' + csvCell(column[row]);
        out.flushIfFull();
    }
    out.text += '\n';
    out.flush();
}

Tensor tensorOfPoints(const ProjectionPointer& projection)
{
    const Points& points = projection->points;
    const Tensor all =
        memoryTensor(DType::Float64, {points.rows(), 3}, projection, points.data(), points.size());
    return regionOf(all, {{0, points.rows()}, {0, projection->method.dimensions}});
}

} // namespace

ProjectionRequest projectionRequestOf(const TensorStep& tensor, const ProjectionSpec& spec)
{
    return {tensor, spec.method, spec.choices.labelTensor,
            spec.isUnaligned ? std::nullopt : std::optional(tensor.track().nearestPosition({}))};
}

FigureRecipe projectionRecipe(const ProjectionRequest& request, const ProjectionSpec& spec)
{
    QStringList flags = flagsOf(spec);
    if (const auto step = request.isAligned() ? request.tensor.track().stepAt(*request.anchor) : std::nullopt)
        flags << "--align-to=" + QString::number(*step);
    const auto writeTable = [request](QIODevice& file, const Task& task) {
        writePointsCsv(file, *projectionOf(request, task), task);
    };
    const auto writeArray = [request](QIODevice& file, const Task& task) {
        writeNpy(file, tensorOfPoints(projectionOf(request, task)), task);
    };
    FigureRecipe recipe{.name = Text::tr("projection"),
                        .command = request.tensor.command("project", flags),
                        .prepare = std::bind_front(projectionPainting, request, spec),
                        .data = {{Text::tr("The points and their labels"), "csv", writeTable},
                                 {Text::tr("The points"), "npy", writeArray}},
                        .needsDisplay = spec.method.dimensions == 3};
    if (recipe.needsDisplay) {
        recipe.turned = [request, spec](double share) {
            ProjectionSpec moved = spec;
            moved.camera = turnedCamera(spec.camera, share);
            return projectionRecipe(request, moved);
        };
    }
    return recipe;
}

} // namespace tensorscope
