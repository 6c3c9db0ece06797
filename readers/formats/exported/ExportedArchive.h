#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// The `.pt2` archives of `torch.export.save`.
Format exportedProgramFormat();

} // namespace tensorscope
