#pragma once

#include "model/tensor/Shape.h"

#include <QStringList>

#include <optional>

namespace tensorscope {

struct GraphNode {
    QString name;
    QString op;
    /// As the file spells them: `node`, `node:1`, `^node`, or ONNX's value names.
    QStringList inputs;
    /// The name that fetches its first output, such as `conv0/Relu:0`.
    QString fetchName;
    /// Indexes of the nodes that its inputs come from.
    std::vector<std::size_t> producers;
    /// Of its first output, where that is known.
    std::optional<Shape> shape;
    QString dtype;
    /// The function or subgraph that holds it; empty in the main graph.
    QString function;
    /// A gradient, initializer, saver or the like: hidden unless asked for.
    bool isAuxiliary = false;
};

struct Graph {
    std::vector<GraphNode> nodes;
    /// Python that loads the model and saves a node's value, with `{fetch}` where the quoted name goes.
    /// Empty where there is no such recipe.
    QString fetchScript;
};

/// What to keep of a graph. Empty members keep everything.
struct NodeFilter {
    /// Words that the name, scope, op or shape must hold; or a glob.
    QString text;
    QString op;
    bool showsAuxiliary = true;
};

std::vector<std::size_t> findNodes(const Graph& graph, const NodeFilter& filter);
std::vector<std::size_t> consumersOf(const Graph& graph, std::size_t node);
/// For each node, whether it is one of `targets` or feeds one.
std::vector<bool> upstreamOf(const Graph& graph, std::vector<std::size_t> targets);
QString fetchScriptFor(const Graph& graph, const GraphNode& node);

/// `text` as a Python string literal.
QString pythonLiteral(const QString& text);

} // namespace tensorscope
