#pragma once

#include "views/density/Refinement.h"
#include "views/density/Scene.h"
#include "views/density/Setting.h"

#include <span>

// What the page and the export both make from a sampled volume, and the scene that holds it.
namespace tensorscope::nerf {

struct SolidsRequest {
    SolidsRequest(SamplesPointer sampled, const Setting& setting);

    SamplesPointer volume;
    double threshold;
    ColorScale colors;
    bool wantsSurface;
    bool wantsCloud;

    bool operator==(const SolidsRequest&) const = default;
};

/// How many of a volume's values fall in each of some equal stretches of a colour bar.
struct Histogram {
    std::array<std::int64_t, 56> counts{};
    /// Of all its points.
    double shareAboveThreshold = 0;
};

struct Solids {
    Counts counts{};
    MeshPointer surface;
    std::shared_ptr<const Cloud> cloud;
    Histogram histogram;
};

/// For workers.
Solids solidsOf(const SolidsRequest& request, const Task& task);

/// The picture on one of the scene's planes, which does not follow the slices' zoom.
SliceRequest scenePlaneRequest(const Setting& setting, const Plane& plane);
/// `pictures` go with the setting's planes; one may be null.
Scene sceneOf(const Setting& setting, const Solids& solids, std::span<const SlicePointer> pictures,
              const Theme& theme);

} // namespace tensorscope::nerf
