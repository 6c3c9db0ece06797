#pragma once

#include "model/core/Module.h"

#include <cstdint>

namespace tensorscope::inference {

/// A matrix in row-major memory whose rows begin `stride` values apart.
template <class T>
struct MatrixView {
    T* values;
    std::int64_t rows;
    std::int64_t columns;
    std::int64_t stride = columns;

    MatrixView rowsFrom(std::int64_t first, std::int64_t count) const
    {
        return {values + first * stride, count, columns, stride};
    }
    MatrixView columnsFrom(std::int64_t first, std::int64_t count) const
    {
        return {values + first, rows, count, stride};
    }
};

struct ProductOptions {
    bool isRightTransposed = false;
    /// To what the product already holds.
    bool adds = false;
};

/// `product = left × right`, on the calling thread, for any working type. Every matrix product goes through
/// here.
template <class T>
void multiplyMatrices(MatrixView<const T> left, MatrixView<const T> right, MatrixView<T> product,
                      ProductOptions options = {});

/// Starts loading the kernels on another thread. oneDNN writes them for this processor, which takes a fifth
/// of a ResNet's whole run.
void prepareProducts();

/// All that needs oneDNN. The folder onednn/ implements it.
struct ProductModule {
    static constexpr auto moduleName = "onednn";

    /// False if it ran out of memory.
    bool (*multiply)(MatrixView<const float>, MatrixView<const float>, MatrixView<float>, ProductOptions);
};

} // namespace tensorscope::inference
