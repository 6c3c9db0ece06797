#pragma once

#include "views/scene/Scene.h"
#include "views/slice/Refinement.h"
#include "views/slice/ResolvedSpec.h"

#include <span>

// What the page and the export both make from a sampled volume, and the scene that holds it.
namespace tensorscope::nerf {

struct SceneContentRequest {
    SceneContentRequest(SamplesPointer sampled, const ResolvedSpec& resolved);

    SamplesPointer volume;
    double threshold;
    ColorScale colors;
    bool wantsSurface;
    bool wantsCloud;

    bool operator==(const SceneContentRequest&) const = default;
};

/// How many of a volume's values fall in each of some equal stretches of a colour bar.
struct DensityHistogram {
    std::array<std::int64_t, 56> counts{};
    /// Of all its points.
    double shareAboveThreshold = 0;
};

struct SceneContent {
    Counts counts{};
    MeshPointer surface;
    std::shared_ptr<const Cloud> cloud;
    DensityHistogram histogram;
};

/// For workers.
SceneContent sceneContentOf(const SceneContentRequest& request, const Task& task);

/// The picture on one of the scene's planes, which does not follow the slices' zoom.
SliceRequest scenePlaneRequest(const ResolvedSpec& resolved, const Plane& plane);
/// `pictures` go with the setting's planes; one may be null.
Scene sceneOf(const ResolvedSpec& resolved, const SceneContent& content,
              std::span<const SlicePointer> pictures, const Theme& theme);

} // namespace tensorscope::nerf
