#pragma once

#include "model/nerf/Camera.h"

namespace tensorscope {

/// All that decides where the points lie.
struct ProjectionMethod {
    enum class Kind { Pca, Umap };

    Kind kind = Kind::Pca;
    int dimensions = 2;
    bool normalizes = false;
    /// With the row itself, as umap-learn counts them.
    int neighbours = 15;
    std::int64_t seed = 0;

    bool operator==(const ProjectionMethod&) const = default;
};

/// The choices that make sense only for one matrix.
struct PointChoices {
    /// A tensor of the same run, with an item for each row.
    QString labelTensor;
    /// Columns of the labels.
    QString labelBy;
    QString colorBy;
    QString search;
    /// A row's number, or its label.
    QString near;
    std::optional<Interval> x;
    std::optional<Interval> y;

    bool operator==(const PointChoices&) const = default;
};

/// What the Tensor page, and the command `project`, show of a matrix's rows.
struct ProjectionSpec {
    static constexpr auto key = "projection";
    /// For `colorBy`.
    static constexpr auto noColors = "none";

    ProjectionMethod method;
    PointChoices choices;
    /// The tensor that `choices` were made for; others get the default. Empty fits all.
    QString chosenFor;
    int nearCount = 10;
    std::optional<nerf::Camera> camera;
    /// The window aligns each step to the newest.
    bool isUnaligned = false;

    Fields fields();
    ProjectionSpec forTensor(const QString& name) const;
    bool operator==(const ProjectionSpec&) const = default;
};

} // namespace tensorscope
