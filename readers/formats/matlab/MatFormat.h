#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// MATLAB's files of version 5 to 7.3. This is not libmatio, which takes only a path: it cannot read through
/// a Location, and opens version 7.3 with HDF5's own driver, which locks the file.
Format matFormat();

} // namespace tensorscope
