#pragma once

#include "model/tensor/ByteSource.h"
#include "model/tensor/Tensor.h"

namespace tensorscope::tf {

namespace pb {
class TensorProto;
class TensorShape;
} // namespace pb

/// What the elements of a TensorFlow DataType are read as; nothing for resources, variants and the like.
std::optional<DType> dtypeOfCode(int dataType);
QString dataTypeName(int dataType);
/// Throws if the type has no values to show.
DType requireDtype(int dataType);
/// Gives a quantized tensor the name of its stored type.
Tensor withTypeName(const Tensor& tensor, int dataType);

/// Sizes that are not known are `unknownSize`.
Shape shapeFrom(const pb::TensorShape& shape);

/// `bytes` are those that parseOutline() read, if the message came from there.
Tensor tensorFrom(const pb::TensorProto& message, const ByteRange& bytes = {});
/// For a message that holds values alone, as in a V1 checkpoint. They must fill the shape.
Tensor tensorFromValues(const pb::TensorProto& message, int dataType, const Shape& shape,
                        const ByteRange& bytes);

} // namespace tensorscope::tf
