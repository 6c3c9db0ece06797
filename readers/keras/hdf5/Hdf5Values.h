#pragma once

#include "model/tensor/Tensor.h"
#include "readers/keras/hdf5/Walk.h"

namespace tensorscope::hdf5 {

/// The values of a dataset in `file`. Contiguous ones are read straight from its bytes, and the rest through
/// the library. Throws if they lie beyond its end.
Tensor datasetTensor(const ByteRange& file, const Dataset& dataset);

} // namespace tensorscope::hdf5
