#pragma once

#include "model/tensor/Tensor.h"

// A variable that was saved as several boxes.
namespace tensorscope::tf {

namespace pb {
class TensorSlice;
}

struct Partition {
    Region region;
    Tensor values;
};

/// Throws if it does not lie within the shape.
Region regionOfSlice(const pb::TensorSlice& slice, const Shape& shape);
/// The key under which a V2 checkpoint describes that slice of the tensor `name`.
QByteArray sliceKey(const QByteArray& name, const pb::TensorSlice& slice);

/// Throws unless the partitions fill the shape.
Tensor joined(DType dtype, const Shape& shape, std::vector<Partition> partitions);

} // namespace tensorscope::tf
