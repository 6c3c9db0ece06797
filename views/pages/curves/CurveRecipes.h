#pragma once

#include "model/curves/CardIndex.h"
#include "views/export/FigureRecipe.h"

namespace tensorscope {

/// The figure of one chart or summary, with its data. The spec's tags are names, not patterns. Its runs and
/// colours are not read: `runs` says those. Throws for a tensor or a mesh, whose figures are heatmaps.
FigureRecipe chartRecipe(const Snapshot& snapshot, const ShownRuns& runs, SeriesKind kind, ChartSpec spec);

/// Those of the cards that have a figure, as the workspace has them.
std::vector<FigureRecipe> cardRecipes(const Snapshot& snapshot, const Workspace& workspace,
                                      const std::vector<Card>& cards);
/// Every figure that the workspace has on the Curves page, without a widget: for `tensorscope export`.
std::vector<FigureRecipe> curveFigures(const Snapshot& snapshot, const Workspace& workspace);

} // namespace tensorscope
