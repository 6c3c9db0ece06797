#pragma once

#include "views/export/FigureRecipe.h"
#include "views/pages/compare/density/DensityPair.h"

namespace tensorscope {

struct DensityChoice {
    Snapshot snapshot;
    Sides sides;
    DensitySpec spec;
    CompareSpec::SliceAxis axis;
    std::shared_ptr<nerf::Cache> cache = std::make_shared<nerf::Cache>();
};

/// A slice of A, B and B - A, with the last as its data.
FigureRecipe densitySlicesRecipe(const DensityChoice& choice);
/// A and B in colour, through one camera.
FigureRecipe densityRendersRecipe(const DensityChoice& choice);
/// Both surfaces in one scene. It is for the GUI thread, as it prepares OpenGL.
FigureRecipe densitySurfacesRecipe(const DensityChoice& choice);

} // namespace tensorscope
