#pragma once

#include "model/run/Run.h"

namespace tensorscope {

/// When the run logged its first point, of whichever tag. Nothing if its logs keep no time.
std::optional<double> startTimeOf(const Run& run);

} // namespace tensorscope
