#pragma once

#include "model/catalog/Catalog.h"

namespace tensorscope::nerf {

/// A matrix and its bias, still on disk.
struct DenseLayer {
    /// Without the framework's word for the matrix: `fine.pts_linears.0`, `dense_3/dense_3`.
    QString name;
    /// The matrix's place in `Catalog::tensors`.
    std::size_t entry = 0;
    Tensor matrix;
    std::optional<Tensor> bias;
    /// PyTorch stores `[outputs, inputs]`, and Keras the reverse.
    bool isOutputsFirst = false;

    std::int64_t inputs() const { return matrix.shape()[isOutputsFirst ? 1 : 0]; }
    std::int64_t outputs() const { return matrix.shape()[isOutputsFirst ? 0 : 1]; }
};

using DenseLayers = std::vector<DenseLayer>;

/// Every dense layer of the model, however its framework names one, in natural order of their names.
DenseLayers denseLayersOf(const Catalog& catalog);

} // namespace tensorscope::nerf
