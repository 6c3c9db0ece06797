#pragma once

#include "model/core/Task.h"
#include "model/curves/ChartSpec.h"
#include "model/curves/Curve.h"

namespace tensorscope {

/// The members' mean and its band, at every step that any of them has. A member counts from its first step to
/// its last, with a straight line between its points, and wherever it is finite.
CurvePointer meanCurve(std::vector<CurvePointer> members, BandKind band, const Task& task = {});

} // namespace tensorscope
