#pragma once

#include "model/nerf/DataSetReader.h"
#include "readers/containers/io/Location.h"

namespace tensorscope {

/// For data sets on the same file system as `opened`.
std::shared_ptr<const nerf::DataSetReader> dataSetsBeside(const Location& opened);

} // namespace tensorscope
