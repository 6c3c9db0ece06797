#pragma once

#include "model/core/RecentResults.h"
#include "model/projection/Labels.h"
#include "model/projection/Points.h"
#include "model/projection/ProjectionSpec.h"

namespace tensorscope {

/// UMAP tries every pair of rows, so its time grows with their square.
inline constexpr std::int64_t mostUmapRows = 300'000;
inline constexpr std::int64_t mostProjectedRows = 5'000'000;

/// A matrix's rows as points.
struct Projection {
    ProjectionMethod method;
    QString title;
    std::optional<Step> step;
    StepUnit unit = StepUnit::Iterations;
    Shape shape;
    RowLabels labels;
    std::optional<Error> problem;

    Points points;
    std::array<Interval, 3> extent;
    /// For PCA: of the variance, on each principal axis. Aligned points have been turned off those axes.
    std::array<double, 3> shares{};
    std::optional<Step> alignedTo;
    /// UMAP is still moving them.
    bool isRough = false;
};

using ProjectionPointer = std::shared_ptr<const Projection>;

struct ProjectionRequest {
    using Key =
        std::tuple<TensorStep::Identity, ProjectionMethod, QString, std::optional<TensorStep::Identity>>;
    using Cache = RecentResults<Key, Projection>;

    TensorStep tensor;
    ProjectionMethod method;
    QString labelTensor;
    /// The position on the track whose picture this one should resemble.
    std::optional<std::size_t> anchor;
    std::shared_ptr<Cache> cache = std::make_shared<Cache>(2);

    bool isAligned() const { return anchor && *anchor != tensor.position; }
    Key key() const;
};

/// It depends on the request alone, and not on what was projected before. `progressed` is given rough ones,
/// if the work is long.
ProjectionPointer projectionOf(const ProjectionRequest& request, const Task& task,
                               const std::function<void(ProjectionPointer)>& progressed = {});

} // namespace tensorscope
