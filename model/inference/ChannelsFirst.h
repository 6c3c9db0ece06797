#pragma once

#include "model/inference/Windows.h"

// Layers as PyTorch and ONNX define them, for arrays of [batch, channels, spatial axes…]. A window's padding
// is Valid or Explicit.
namespace tensorscope::inference {

/// pad(), but a negative margin cuts that much off.
Array padOrCrop(const Array& x, std::vector<Margin> margins, PadMode mode = PadMode::Constant,
                const Array& value = {});

struct PoolingRules {
    /// Ceil mode: a last window that sticks out is kept, unless it would begin past the input.
    bool roundsUp = false;
    /// An average counts the window's margins as zeros, but not what sticks out past them.
    bool countsPadding = false;
};

Array poolChannelsFirst(Pooling pooling, const Array& x, const Shape& size, const Window& window,
                        PoolingRules rules = {}, const Task& task = {});
/// Where max pooling finds its values, as int64 offsets into their channel's spatial axes.
Array placesOfLargest(const Array& x, const Shape& size, const Window& window, PoolingRules rules = {},
                      const Task& task = {});

/// The kernel is [in, out / groups, window…]. The window's margins are cut off the result, and
/// `outputPadding`, which may be empty, is given back at the end of each axis.
Array convolveTransposedChannelsFirst(const Array& x, const Array& kernel, const std::optional<Array>& bias,
                                      const Window& window, const Integers& outputPadding,
                                      std::int64_t groups, const Task& task = {});

/// Each of the four has a value for each channel.
Array batchNormalize(const Array& x, const Array& mean, const Array& variance,
                     const std::optional<Array>& scale, const std::optional<Array>& offset, double epsilon);
/// With as many groups as channels, this is instance normalisation. The scale and the offset have a value for
/// each channel.
Array groupNormalize(const Array& x, std::int64_t groups, const std::optional<Array>& scale,
                     const std::optional<Array>& offset, double epsilon);

} // namespace tensorscope::inference
