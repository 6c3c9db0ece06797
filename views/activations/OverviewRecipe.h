#pragma once

#include "model/activations/Overview.h"
#include "model/compare/Side.h"
#include "views/activations/LayerReport.h"

namespace tensorscope {

LayerReport overviewReport(const Overview& overview, const RunRequest& request);

/// Every layer's RMS, largest value and share of zeros, for that model and input.
FigureRecipe overviewRecipe(const Snapshot& snapshot, const Side& model, const ModelInput& input);

} // namespace tensorscope
