#pragma once

#include "model/compare/Parting.h"
#include "views/activations/LayerReport.h"

namespace tensorscope {

/// Its table has the pairs, then A's layers that have no partner, and then B's.
LayerReport partingReport(const Parting& parting, const Snapshot& snapshot, const Sides& sides,
                          const ModelInput& input);

/// Two models on one input, layer by layer.
FigureRecipe partingRecipe(const Snapshot& snapshot, const Sides& sides, const ModelInput& input);

} // namespace tensorscope
