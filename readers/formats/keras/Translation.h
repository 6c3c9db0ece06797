#pragma once

#include "model/inference/Network.h"
#include "readers/formats/keras/ModelConfig.h"

#include <map>

namespace tensorscope::keras {

struct Translation {
    inference::Network network;
    /// Of each layer's first call, where they can be known.
    std::map<const LayerConfig*, std::vector<Shape>> outputShapes;
};

/// Unfolds a model, with those nested in it, into one network, and infers shapes on the way. It reads no
/// weights. The network keeps `model` alive.
Translation translate(const std::shared_ptr<const LayerConfig>& model, const Dialect& dialect,
                      const Task& task);

} // namespace tensorscope::keras
