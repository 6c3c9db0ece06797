#pragma once

#include "model/tensor/Pieces.h"

// A variable that was saved as several boxes.
namespace tensorscope::tf {

namespace pb {
class TensorSlice;
}

/// Throws if it does not lie within the shape.
Region regionOfSlice(const pb::TensorSlice& slice, const Shape& shape);
/// The key under which a V2 checkpoint describes that slice of the tensor `name`.
QByteArray sliceKey(const QByteArray& name, const pb::TensorSlice& slice);

} // namespace tensorscope::tf
