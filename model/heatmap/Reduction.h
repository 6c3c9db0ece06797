#pragma once

#include "model/heatmap/Arrangement.h"

namespace tensorscope {

/// A float64 view in which `axis` has size 1, and holds the mean, maximum or L2 norm along it. A NaN
/// anywhere along the axis gives NaN. It streams, so the axis may be of any length.
/// Even one cell can take long, so reads throw once `task` is stopped.
Tensor reducedAlong(const Tensor& tensor, std::size_t axis, AxisRole reduction, const Task& task);

} // namespace tensorscope
