#pragma once

#include "model/tensor/ByteSource.h"
#include "model/tensor/Tensor.h"

#include <bit>
#include <span>

// Tables that are stored row by row, with a tensor for each column.
namespace tensorscope {

/// Packed rows of one size. A column may begin at any byte of a row.
struct Records {
    ByteRange bytes;
    std::int64_t rowBytes = 1;
    std::endian order = std::endian::little;
};

/// The vector of the elements that lie `offset` bytes into each row.
Tensor recordColumn(const std::shared_ptr<const Records>& records, DType dtype, std::int64_t offset);

/// Reads `count` rows of tensors whose first axes are equally long. The result has a row of `count` values
/// for each of their columns. If all are columns of the same records, those are read only once.
std::vector<float> readColumns(std::span<const Tensor> tensors, std::int64_t first, std::int64_t count);

} // namespace tensorscope
