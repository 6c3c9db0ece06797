#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// NVlabs instant-ngp's `.msgpack`, and its `.ingp`, which is the same in gzip.
Format ngpSnapshotFormat();

} // namespace tensorscope
