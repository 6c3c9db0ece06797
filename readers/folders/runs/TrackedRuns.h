#pragma once

#include "readers/folders/runs/RunPlan.h"

namespace tensorscope {

/// Makes the runs that trackers' logs have named so far. Each takes the folders that are named after its id,
/// and the one that its settings name for its output. Nothing if there is no tracker.
std::optional<RunPlans> withTrackedRuns(const RunPlans& plans, const std::vector<LogPointer>& databases,
                                        Source& source);

} // namespace tensorscope
