#pragma once

#include "model/tensor/ByteSource.h"
#include "model/tensor/Tensor.h"

namespace tensorscope {

/// One of GGML's quantized types, which store a fixed number of values in each block.
struct BlockType {
    std::uint32_t id;
    const char* name;
    int values;
    int bytes;
    /// Null for the types that index large code books.
    void (*dequantize)(const std::uint8_t* block, float* out);
};

/// Null for a plain or unknown type.
const BlockType* blockType(std::uint32_t id);

/// A float32 tensor over the blocks at the start of `bytes`.
Tensor blockTensor(const BlockType& type, const Shape& shape, const ByteRange& bytes);

} // namespace tensorscope
