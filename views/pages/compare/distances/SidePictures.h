#pragma once

#include "model/compare/Distances.h"
#include "model/compare/PairLook.h"
#include "views/heatmap/HeatmapScene.h"
#include "views/pages/compare/density/DensityPair.h"

// One tensor or one slice for every side, on one scale: what the page and the exported figures both draw.
namespace tensorscope {

/// How many stand beside one another in that room.
int sideColumns(std::size_t count, QSizeF room);

struct SideScenes {
    /// Of what the slice leaves.
    Shape shape;
    /// Those of the sides that have the tensor. Each one's title is its side's letter.
    std::vector<HeatmapScenePointer> scenes;
    ColorBar bar;
};

/// Makes a pass over each side's tensor, unless `earlier` is of the same tensor, slice and axes.
SideScenes sideScenes(const Distances& distances, const SharedTensor& tensor, const QString& slice,
                      const PairLook& look, const Task& task, const SideScenes* earlier = nullptr);

struct SideDensities {
    /// Framed as B is, with levels that suit all.
    nerf::ResolvedSpec resolved;
    nerf::Plane plane;
    QStringList notes;
    std::vector<nerf::SlicePointer> pictures;
};

SideDensities sideDensities(const Snapshot& snapshot, const std::vector<Side>& sides, const DensitySpec& spec,
                            CompareSpec::SliceAxis axis, nerf::Cache& cache, const Task& task);

} // namespace tensorscope
