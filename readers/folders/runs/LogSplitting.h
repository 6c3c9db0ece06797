#pragma once

#include "readers/folders/runs/RunPlan.h"

namespace tensorscope {

/// Makes a run of each of `seed1.csv` and `seed2.csv`: logs in one folder with the same columns and
/// overlapping steps. It goes by what they have given so far. Nothing if no plan has such logs.
std::optional<RunPlans> withRivalLogsApart(const RunPlans& plans);

} // namespace tensorscope
