#pragma once

#include "model/tensor/Tensor.h"

namespace tensorscope {

/// A NumPy index, worked out against a shape.
struct Slice {
    Region region;
    /// For each axis, whether a single index took it away.
    std::vector<bool> dropped;
};

/// Reads `0,:,2:10:2,-1` or `...,3`. Axes that are not mentioned are whole. Throws on a bad index.
Slice parseSlice(const QString& text, const Shape& shape);
/// The view that NumPy would give for that index.
Tensor sliced(const Tensor& tensor, const QString& text);

} // namespace tensorscope
