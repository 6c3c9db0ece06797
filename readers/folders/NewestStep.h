#pragma once

#include "model/run/Source.h"

namespace tensorscope {

/// With no `step`, a folder stands for its newest. Throws if that may lie in a file or folder which the
/// system would not read, as an older one would then pass for it.
void requireKnownStep(const Source& source, std::optional<Step> step);

} // namespace tensorscope
