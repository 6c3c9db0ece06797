#pragma once

#include "model/tensor/ByteSource.h"
#include "model/tensor/Tensor.h"

// Elements of 2 or 4 bits that share their bytes: the first lies in the lowest bits, and they run straight
// through the flattened tensor.
namespace tensorscope {

/// What the elements take when packed. The last byte may be partly used.
std::int64_t packedBytes(DType dtype, const Shape& shape);

/// `bytes` has one byte in each element, and may be any view. Throws if there are too few.
Tensor unpacked(const Tensor& bytes, DType dtype, Shape shape);
/// As denseTensor(), for a format that packs the types that are narrower than a byte.
Tensor packedTensor(DType dtype, Shape shape, const ByteRange& bytes);

} // namespace tensorscope
