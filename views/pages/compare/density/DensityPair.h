#pragma once

#include "model/compare/CompareSpec.h"
#include "views/scene/Scene.h"
#include "views/slice/ResolvedSpec.h"

// Two NeRFs side by side: what the page and the exported figures both draw from.
namespace tensorscope {

/// The Density page's choices that a comparison shares, so that both look at the same place.
Fields sharedDensityFields(DensitySpec& spec);
DensitySpec sharedDensitySpec(const Workspace& workspace);

struct DensityPair {
    nerf::LoadedField a;
    /// With levels that suit both.
    nerf::Surveyed b;
    std::array<QString, 2> notes;

    bool hasColour() const { return a.field->hasColour() && b.loadedField.field->hasColour(); }
    /// A and B as `spec` shows them. Both are framed as B is, so that one camera sees the same place.
    std::array<nerf::ResolvedSpec, 2> sides(const DensitySpec& spec) const;
};

/// These are for workers. The second throws, with the reason, unless both sides are fields.
bool areNerfs(const Snapshot& snapshot, const Sides& sides, const Task& task);
DensityPair openDensityPair(const Snapshot& snapshot, const Sides& sides, const nerf::FieldOptions& options,
                            nerf::Cache& cache, const Task& task);

struct PairSlicesRequest {
    std::array<nerf::FieldPointer, 2> fields;
    nerf::Plane plane;
    nerf::Grid grid;
    nerf::SliceLook look;

    bool operator==(const PairSlicesRequest&) const = default;
};

/// A, B and B - A.
struct PairSlices {
    std::array<nerf::SlicePointer, 3> pictures;
    ColorScale differenceColors;
};

PairSlices pairSlices(const PairSlicesRequest& request, nerf::Cache& cache, const Task& task);

struct PairSurfacesRequest {
    PairSurfacesRequest(const DensityPair& pair, const nerf::ResolvedSpec& resolved);

    std::array<nerf::FieldPointer, 2> fields;
    nerf::Grid grid;
    double threshold;

    bool operator==(const PairSurfacesRequest&) const = default;
};

using PairSurfaces = std::array<nerf::MeshPointer, 2>;

PairSurfaces pairSurfaces(const PairSurfacesRequest& request, nerf::Cache& cache, const Task& task);
nerf::Scene pairScene(const nerf::ResolvedSpec& resolved, const PairSurfaces& surfaces);
/// Says which colour is which.
QString pairSceneNote(const nerf::ResolvedSpec& resolved);

} // namespace tensorscope
