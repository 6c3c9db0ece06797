#pragma once

#include "model/graph/Graph.h"
#include "readers/formats/keras/ModelConfig.h"

#include <map>

namespace tensorscope::keras {

struct Translation {
    Graph graph;
    /// Of each layer's first call, where they can be known.
    std::map<const LayerConfig*, std::vector<Shape>> outputShapes;
};

/// Unfolds a model, with those nested in it, into one graph, and infers shapes on the way. It reads no
/// weights. The graph keeps `model` alive.
Translation translate(const std::shared_ptr<const LayerConfig>& model, const Dialect& dialect,
                      const Task& task);

} // namespace tensorscope::keras
