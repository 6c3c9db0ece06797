#pragma once

#include "model/diagram/Outline.h"

namespace tensorscope {

/// What is said of the chosen node or group. A worker makes it.
struct NodeFacts {
    struct Row {
        QString name;
        QString value;
        /// The node of the graph that a click goes to.
        std::optional<std::size_t> node;
        /// The tensor that a click shows.
        std::optional<TensorAddress> weight;
    };
    struct Section {
        QString title;
        std::vector<Row> rows;
    };

    /// For a node, the name that fetches its output.
    QString name;
    /// Its type and its output.
    QString summary;
    /// Python that saves its value, where there is a recipe.
    QString script;
    /// None is empty, and none is very long.
    std::vector<Section> sections;
    std::optional<TensorAddress> largestWeight;
};

/// The type and the shape of its output, as far as they are known.
QString nodeOutputText(const Node& node);
/// With the neighbours that the file gives it.
NodeFacts factsOfNode(const ModelGraph& model, std::size_t node);
/// With the neighbours that are drawn, and the weights of the hidden nodes between.
NodeFacts factsOfItem(const Outline& outline, int item);

} // namespace tensorscope
