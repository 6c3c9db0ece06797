#pragma once

#include "readers/Format.h"

namespace tensorscope::tf {

/// V1 and V2, with the graph in a `.meta` file beside them.
Format checkpointFormat();
Format savedModelFormat();

} // namespace tensorscope::tf
