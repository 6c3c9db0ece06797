#pragma once

#include "model/core/Task.h"

#include <functional>

namespace tensorscope {

/// Throws if some bytes fail their checksum.
using ChecksumCheck = std::function<void(const Task&)>;

/// The same check, which is not repeated once it or any copy of it has passed.
ChecksumCheck untilPassed(ChecksumCheck check);

} // namespace tensorscope
