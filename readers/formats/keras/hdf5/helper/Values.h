#pragma once

#include "model/tensor/ByteSource.h"
#include "readers/formats/keras/hdf5/Protocol.h"

namespace tensorscope::hdf5 {

/// The answers to Request::Kind::Values and Request::Kind::Strings.
QByteArray selectedValues(const ByteRange& bytes, const Request& request);
QByteArrayList datasetStrings(const ByteRange& bytes, const Dataset& dataset);

} // namespace tensorscope::hdf5
