#pragma once

#include "model/activations/ModelRun.h"
#include "model/tensor/AxisLabels.h"

namespace tensorscope {

/// One layer's output, with what is known of its axes.
struct Activation {
    QString layer;
    Tensor tensor;
    AxisLabels labels;
    bool isFromPicture = false;
    /// Its places are those of the input picture.
    bool canOverlay = false;
    /// If it is to be laid over that: the pictures as the model saw them, in grey, as uint8 [batch, H, W].
    std::optional<Tensor> underlay;
};

/// Of `spec.layer`. To overlay the input, a vision transformer's tokens go back to their patches' places, and
/// its attention is that of the class token.
Activation activationFor(const ModelRun& run, const ActivationSpec& spec, const Task& task);

} // namespace tensorscope
