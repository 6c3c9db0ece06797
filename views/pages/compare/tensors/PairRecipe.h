#pragma once

#include "model/compare/CompareSpec.h"
#include "model/compare/PairLook.h"
#include "views/export/FigureRecipe.h"

namespace tensorscope {

struct PairChoice {
    Snapshot snapshot;
    Sides sides;
    CompareSpec spec;
    PairLook look;
};

/// One pair's pictures, the comparison's table as CSV, and B - A as .npy. `measured` saves comparing
/// again; it must be of those sides.
FigureRecipe pairRecipe(PairChoice choice, const std::shared_ptr<const Comparison>& measured = {});

} // namespace tensorscope
