#pragma once

#include "model/compare/CompareSpec.h"
#include "model/compare/Distances.h"
#include "model/compare/PairLook.h"
#include "model/nerf/DensitySpec.h"
#include "views/export/FigureRecipe.h"

namespace tensorscope {

struct DistancesChoice {
    Snapshot snapshot;
    std::vector<Side> sides;
    CompareSpec spec;
    PairLook look;
    DensitySpec density;
    /// It saves comparing again, and must be of those sides.
    std::shared_ptr<const Distances> measured;
};

FigureRecipe distancesRecipe(const DistancesChoice& choice);
/// The spec's tensor, or the most changed, for every side.
FigureRecipe sideTensorsRecipe(const DistancesChoice& choice);
FigureRecipe sideSlicesRecipe(const DistancesChoice& choice);

/// A workspace may name a tensor that its sides no longer have.
const SharedTensor& chosenTensorOf(const Distances& distances, const CompareSpec& spec);

} // namespace tensorscope
