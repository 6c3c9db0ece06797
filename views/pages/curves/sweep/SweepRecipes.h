#pragma once

#include "model/curves/CurveSpec.h"
#include "model/curves/ShownRuns.h"
#include "views/export/FigureRecipe.h"

namespace tensorscope {

/// The view that `spec.sweep` asks for, of these runs. The table has no picture, but is CSV, Markdown or
/// LaTeX.
FigureRecipe sweepRecipe(const Snapshot& snapshot, const ShownRuns& runs, CurveSpec spec);
/// The chart that the Runs tab has, if any, and its table.
std::vector<FigureRecipe> sweepRecipes(const Snapshot& snapshot, const ShownRuns& runs, CurveSpec spec);

} // namespace tensorscope
