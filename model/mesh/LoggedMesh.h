#pragma once

#include "model/heatmap/TensorStep.h"
#include "model/mesh/ColoredMesh.h"
#include "model/nerf/Camera.h"

namespace tensorscope {

/// What the Tensor page, and the command `mesh`, show of a mesh or a point cloud.
struct MeshSpec {
    static constexpr auto key = "mesh";

    /// TensorBoard draws y upwards.
    enum class Up { Y, Z };

    std::int64_t item = 0;
    Up up = Up::Y;
    std::optional<nerf::Camera> camera;

    Fields fields();
};

struct LoggedMesh {
    QString title;
    QString stepText;
    /// How many the step's batch holds.
    std::int64_t items = 1;
    std::shared_ptr<const ColoredMesh> mesh;
    std::array<Interval, 3> extent;
    /// What was left out.
    QStringList notes;
};

/// A mesh is logged as the tags `NAME_VERTEX`, `NAME_FACE` and `NAME_COLOR`, any of which stands for all.
/// Another tensor is taken as points.
LoggedMesh loadMesh(const TensorStep& tensor, std::int64_t item, const Task& task);

} // namespace tensorscope
