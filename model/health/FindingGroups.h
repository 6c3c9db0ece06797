#pragma once

#include "model/health/Finding.h"
#include "model/run/RunState.h"

namespace tensorscope {

/// Makes one finding of those about tensors that have the same kind, severity and step. It is under the name
/// of the tensor that comes first in the model, since that is where a NaN began; if the order cannot be
/// known, its message says so. `newest` is the run's newest state.
std::vector<Finding> groupedByStep(std::vector<Finding> findings, const Run& run, const RunState& newest);

} // namespace tensorscope
