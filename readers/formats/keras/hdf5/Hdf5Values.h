#pragma once

#include "model/tensor/ByteSource.h"
#include "model/tensor/Tensor.h"
#include "readers/formats/keras/hdf5/Protocol.h"

namespace tensorscope::hdf5 {

class SmallDatasets;

/// Makes the tensors of one file. None may be read until all are made.
class TensorMaker {
public:
    explicit TensorMaker(ByteRange file);

    /// Contiguous values are read straight from the file's bytes, and the rest through the library. Throws if
    /// they lie beyond its end.
    Tensor tensorOf(const Dataset& dataset);

private:
    ByteRange m_file;
    std::shared_ptr<SmallDatasets> m_neighbours;
};

} // namespace tensorscope::hdf5
