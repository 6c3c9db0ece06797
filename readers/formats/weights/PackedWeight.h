#pragma once

#include "model/tensor/Tensor.h"
#include "readers/formats/weights/PretrainedConfig.h"

// GPTQ and AWQ: integers of a few bits in 32-bit words, with a scale and a zero point for each output and
// group of inputs.
namespace tensorscope {

struct PackedLayer {
    /// `qweight`. GPTQ packs the inputs, `[in × bits / 32, out]`, and AWQ the outputs, `[in, out × bits /
    /// 32]`.
    Tensor words;
    /// `qzeros`, `[groups, out × bits / 32]`.
    std::optional<Tensor> zeros;
    /// `[groups, out]`
    std::optional<Tensor> scales;
    /// `g_idx`, `[in]`.
    std::optional<Tensor> groups;
};

/// The weight, as `[out, in]`. Throws unless the tensors and the settings say how to decode it.
/// Errors in its values name `path`.
Tensor packedWeight(const PackedLayer& layer, const QuantizationConfig& config, const QString& path);

/// For a layer that cannot be decoded: the weight's shape, or else its count as one axis, if that is known.
std::optional<Shape> packedShape(const PackedLayer& layer, const QuantizationConfig& config);

} // namespace tensorscope
