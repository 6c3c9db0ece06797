#pragma once

#include "model/curves/CurveSpec.h"
#include "model/curves/ShownRuns.h"

namespace tensorscope {

/// The group keys, the condition and the derived curves that name nothing among these runs, as those of a
/// saved workspace may. The page goes on without them, and so must say so.
std::vector<Error> specProblems(const ShownRuns& runs, const CurveSpec& spec);

} // namespace tensorscope
