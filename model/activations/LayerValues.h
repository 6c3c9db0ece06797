#pragma once

#include "model/graph/Graph.h"

namespace tensorscope {

/// After an attention module's path, it names the weights that its queries give to the keys.
inline constexpr QStringView attentionSuffix = u":attention_probs";

/// What one layer or operator puts out.
struct LayerValue {
    /// Graph::find() knows it. It is the layer table's name, where it has a row.
    QString name;
    Port port;
};

/// Whether its name is a path, as a module's is, and not one that an exporter has numbered.
bool isNamedByPath(const Node& node);

/// Those that depend on the values of an input, in the order in which they run. Weights, constants and
/// arithmetic on shapes are left out.
std::vector<LayerValue> layerValuesOf(const Graph& graph);

/// What is shown until the user chooses: the first attention or convolution, else the first layer with
/// weights.
QString firstTellingLayer(const Graph& graph, const std::vector<LayerValue>& values);

} // namespace tensorscope
