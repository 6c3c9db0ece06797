#include "model/projection/Projection.h"

#include "model/core/Numbers.h"
#include "model/projection/Alignment.h"
#include "model/projection/Pca.h"
#include "model/projection/Umap.h"

namespace tensorscope {
namespace {

using Progressed = std::function<void(ProjectionPointer)>;

void requireProjectable(std::int64_t rows, const ProjectionMethod& method)
{
    const bool isUmap = method.kind == ProjectionMethod::Kind::Umap;
    if (const std::int64_t most = isUmap ? mostUmapRows : mostProjectedRows; rows > most) {
        throw Error(Text::tr("%1 rows are past the limit of %2 for %3; take a slice of them")
                        .arg(groupedText(rows), groupedText(most), isUmap ? "UMAP" : "PCA"));
    }
    if (rows < 2)
        throw Error(Text::tr("a projection needs two or more rows"));
}

/// Where a step's rows should come to lie, if anything tells.
struct Targets {
    Points points;
    bool areSameRows = false;
};

std::optional<Targets> targetsFor(const Projection& own, const Projection& anchor)
{
    const std::optional<std::size_t> classes = classColumnOf(anchor.labels);
    const bool isComparable = own.labels.names == anchor.labels.names && !own.labels.columns.empty();
    // Other columns may be predictions, which change from step to step for the same samples.
    if (own.shape[0] == anchor.shape[0]
        && (!isComparable || own.labels.columns[0] == anchor.labels.columns[0]))
        return Targets{anchor.points, true};
    if (!isComparable)
        return std::nullopt;
    const std::size_t column = classes.value_or(0);
    return Targets{
        middlesOfClasses(own.labels.columns[column], anchor.points, anchor.labels.columns[column])};
}

RowMatrix<float> asFloats(Matrix matrix)
{
    rescale(matrix);
    if (auto* floats = std::get_if<RowMatrix<float>>(&matrix))
        return std::move(*floats);
    return std::get<RowMatrix<double>>(matrix).cast<float>();
}

Projection project(const ProjectionRequest& request, const Projection* anchor, const Task& task,
                   const Progressed& progressed)
{
    const ProjectionMethod& method = request.method;
    const LabelledRows rows = labelledRowsOf(request.tensor, request.labelTensor, task);
    requireProjectable(rows.matrix.shape()[0], method);
    const Projection blank{
        method,      rows.loaded->title, rows.loaded->step, rows.loaded->unit, rows.matrix.shape(),
        rows.labels, rows.problem};
    const std::optional<Targets> targets = anchor ? targetsFor(blank, *anchor) : std::nullopt;
    const auto placed = [&](const Points& points, bool isRough) {
        Projection projection = blank;
        projection.points = targets ? turnedTowards(points, targets->points, method.dimensions) : points;
        for (int axis = 0; axis < 3; ++axis) {
            const auto places = projection.points.col(axis);
            projection.extent[axis] = {places.minCoeff(), places.maxCoeff()};
        }
        projection.alignedTo = targets ? anchor->step : std::nullopt;
        projection.isRough = isRough;
        return projection;
    };

    Matrix matrix = withErrorPath(rows.loaded->path, [&] { return readMatrix(rows.matrix, {}, task); });
    const double scale = rescale(matrix);
    if (method.normalizes)
        normalizeRows(matrix);
    centreRows(matrix);
    const PrincipalComponents principal = principalComponents(matrix, method.dimensions, task);
    if (method.kind == ProjectionMethod::Kind::Pca) {
        Projection projection = placed(principal.points * (method.normalizes ? 1 : scale), false);
        projection.shares = principal.shares;
        return projection;
    }

    const auto count = int(std::min<std::int64_t>(method.neighbours, blank.shape[0]) - 1);
    const NeighbourGraph graph(nearestNeighbours(asFloats(std::move(matrix)), count, task), count);
    std::function<void(const Points&)> show;
    // Fewer are done before a glimpse would be more than a flicker.
    if (progressed && blank.shape[0] > 4000)
        show = [&](const Points& points) { progressed(std::make_shared<Projection>(placed(points, true))); };
    // Starting from the middles of the classes would sort the points by their labels, whatever their values.
    const bool followsOther = targets && targets->areSameRows;
    const Points& start = followsOther ? targets->points : principal.points;
    return placed(umapLayout(graph, start, followsOther, method.dimensions, method.seed, task, show), false);
}

} // namespace

ProjectionRequest::Key ProjectionRequest::key() const
{
    return {tensor.identity(), method, labelTensor,
            isAligned() ? std::optional(tensor.at(*anchor).identity()) : std::nullopt};
}

ProjectionPointer projectionOf(const ProjectionRequest& request, const Task& task,
                               const Progressed& progressed)
{
    return request.cache->get(request.key(), [&] {
        if (!request.isAligned())
            return project(request, nullptr, task, progressed);
        ProjectionRequest other = request;
        other.tensor = request.tensor.at(*request.anchor);
        // The newest step may be the one that went wrong, and the earlier ones are then wanted all the more.
        const Result<ProjectionPointer> anchor = attempt([&] { return projectionOf(other, task); });
        Projection projection = project(request, anchor ? anchor->get() : nullptr, task, progressed);
        if (!projection.alignedTo && !projection.problem) {
            projection.problem =
                Error(Text::tr("the points are not aligned to %1: %2")
                          .arg(stepText(other.tensor.step(), projection.unit),
                               anchor ? Text::tr("it has other rows") : anchor.error().message()));
        }
        return projection;
    });
}

} // namespace tensorscope
