#pragma once

#include "model/activations/LayerValues.h"

namespace tensorscope {

struct LayerPair {
    LayerValue a;
    LayerValue b;
    /// One is a batch normalisation, which an exporter has folded into the other's convolution.
    bool isFolded = false;
};

struct LayerPairing {
    /// In the order in which A runs them.
    std::vector<LayerPair> pairs;
    std::vector<LayerValue> onlyA;
    std::vector<LayerValue> onlyB;
};

/// Pairs operators of one name and type, then the outputs of modules of one path, however each format spells
/// it, and then values of one name.
LayerPairing pairLayers(const Graph& graphA, const Graph& graphB);

} // namespace tensorscope
