#pragma once

#include "model/tensor/ByteSource.h"
#include "readers/formats/keras/hdf5/Protocol.h"

namespace tensorscope::hdf5 {

/// Visits every group of the file once. It reads no dataset's values, but for references in a detailed
/// listing.
ObjectListing listContents(const ByteRange& bytes, bool isDetailed);

} // namespace tensorscope::hdf5
