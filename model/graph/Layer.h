#pragma once

#include "model/tensor/Shape.h"

#include <QStringList>

namespace tensorscope {

struct Graph;

/// A row of the layer table: a Keras layer, a PyTorch module, or an operator with its weights.
struct Layer {
    QString name;
    QString type;
    /// One for each output; none where they cannot be known.
    std::vector<Shape> outputShapes;
    /// Names of layers, with repeats.
    QStringList inputs;
    /// Indexes into `Catalog::tensors`. Those of a nested model include its inner layers'.
    std::vector<std::size_t> weights;
    std::vector<Layer> inner;
};

/// For a file that is a list of operators: a row for each input and each working node of the main graph. A
/// row has the weights of its node, and of the constants that feed it.
std::vector<Layer> layersOfNodes(const Graph& graph);

} // namespace tensorscope
