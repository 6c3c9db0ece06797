#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// What a training printed, as Slurm or `nohup` kept it. Lines that hold no metrics are skipped.
Format consoleLogFormat();

} // namespace tensorscope
