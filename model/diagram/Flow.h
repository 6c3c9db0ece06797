#pragma once

#include "model/catalog/Catalog.h"
#include "model/graph/Graph.h"
#include "model/run/Address.h"

namespace tensorscope {

/// A graph, and the catalog whose tensors its nodes refer to.
struct ModelGraph {
    CatalogPointer catalog;
    std::shared_ptr<const Graph> graph;
    /// Where the catalog is from.
    TensorAddress part;
};

/// The nodes of a graph that are worth a box, and what flows between them. Constants, variables and
/// arithmetic on sizes belong to the node that uses them, and edges are carried through whatever else is
/// hidden.
struct Flow {
    struct Op {
        std::size_t node = 0;
        /// The node's, or for the body of a branch or a loop, one beside its owner.
        QString scope;
        /// Here a port's `node` is an index into `ops`.
        std::vector<Port> inputs;
        /// Its own parameters, and those of the hidden nodes that feed it.
        std::vector<std::size_t> weights;
    };

    /// Producers first. A loop is cut somewhere.
    std::vector<Op> ops;
    /// For each node of the graph, the op that it is or belongs to.
    std::vector<std::optional<std::size_t>> hosts;
    /// The one that is drawn; empty for the main graph.
    QString function;
    /// Those that could be, largest first.
    QStringList functions;
};

/// Of that function if there is one so called. Otherwise of the main graph, or if that only calls functions,
/// of the Keras layers, or else of the function that holds the model. `showsAuxiliary` draws every named
/// node.
Flow flowOf(const ModelGraph& model, const QString& function, bool showsAuxiliary, const Task& task = {});

} // namespace tensorscope
