#pragma once

#include "model/compare/Drift.h"
#include "model/spec/Workspace.h"
#include "views/export/FigureRecipe.h"

namespace tensorscope {

/// The drift map of a run as the workspace has it, and its numbers. `measured` saves reading the checkpoints
/// again; it must be of that run, with the workspace's measure and role.
FigureRecipe driftRecipe(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run,
                         const std::shared_ptr<const Drift>& measured = {});

} // namespace tensorscope
