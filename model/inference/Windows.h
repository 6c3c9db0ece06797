#pragma once

#include "model/inference/ShapeOperations.h"

// Convolutions and poolings over one, two or three spatial axes, between a batch axis and the channels.
namespace tensorscope::inference {

/// Same puts the odd element at the end; Causal puts all at the start.
enum class Padding { Valid, Same, Causal, Explicit };

/// How a window moves. Each list has an item for each spatial axis; an empty one means all ones.
struct Window {
    Integers strides;
    Integers dilations;
    Padding padding = Padding::Valid;
    /// For explicit padding.
    std::vector<Margin> margins;
    bool isChannelsFirst = false;
};

/// The kernel is [window…, in / groups, out]; the number of groups follows from the input's channels.
Array convolve(const Array& x, const Array& kernel, const Window& window, const Task& task = {});
/// As PyTorch and ONNX have it: the channels come first, and the kernel is [out, in / groups, window…].
Array convolveChannelsFirst(const Array& x, const Array& kernel, const std::optional<Array>& bias,
                            const Window& window, const Task& task = {});
/// The kernel is [window…, in, multiplier].
Array convolveDepthwise(const Array& x, const Array& kernel, const Window& window, const Task& task = {});
/// The gradient of convolve() for an input whose spatial axes have `sizes`. The kernel is [window…, out, in].
Array convolveTransposed(const Array& x, const Array& kernel, const Window& window, const Shape& sizes,
                         const Task& task = {});

/// Padding takes no part in either.
enum class Pooling { Max, Average };

Array pool(Pooling pooling, const Array& x, const Shape& size, const Window& window, const Task& task = {});

} // namespace tensorscope::inference
