#pragma once

#include "readers/folders/runs/RunPlan.h"

namespace tensorscope {

/// Gives the run the curves and logged values of its logs. A curve that is in several of them is listed once.
void joinLogs(const RunPlan& plan, Run& run);

/// Whether one curve is the other, or its start, to the digits that logs in text keep.
bool holdSamePoints(const Series& one, const Series& other);
/// Whether `later` is of a training that was resumed near the end of `earlier`, or after it.
bool carriesOn(const Series& later, const Series& earlier);

} // namespace tensorscope
