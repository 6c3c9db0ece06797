#pragma once

#include "model/catalog/Adapter.h"
#include "model/tensor/Shape.h"
#include "readers/containers/io/Location.h"

// The JSON files that lie beside a Hugging Face model.
namespace tensorscope {

struct QuantizationConfig {
    bool exists = false;
    /// In lower case: `gptq`, `awq`, `fp8`.
    QString method;
    /// How the method's integers are laid out, in lower case: `gptq_v2`, `gemm`, `marlin`.
    QString layout;
    std::optional<std::int64_t> bits;
    /// How many inputs share a scale; -1 is all.
    std::optional<std::int64_t> groupSize;
    /// Inputs are grouped by `g_idx`, and not by their order.
    bool isReordered = false;
    /// The rows and columns that share a scale. Different layers may have different ones.
    std::vector<Shape> blocks;
};

/// From `config.json`, else from the quantizers' own files. Throws if one is there and cannot be read.
QuantizationConfig readQuantizationConfig(const Location& weights);

/// Throws unless the adapter is a LoRA that is merged by adding its products to the base as it was.
Adapter readAdapterConfig(const Location& weights);

} // namespace tensorscope
