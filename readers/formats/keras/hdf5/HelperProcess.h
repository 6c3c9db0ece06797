#pragma once

#include "model/tensor/ByteSource.h"
#include "readers/formats/keras/hdf5/Protocol.h"

namespace tensorscope::hdf5 {

/// Has the helper program answer a request about `file`, or throws its Error.
///
/// The HDF5 library trusts what it reads: a few changed bytes make it crash or loop for ever. So it only
/// ever runs in the helper, where that costs one error message. The helper never opens the file: this call
/// reads for it.
QByteArray askHelper(const ByteRange& file, const Request& request, const Task& task = {});

} // namespace tensorscope::hdf5
