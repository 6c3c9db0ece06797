#include "model/graph/Layer.h"

#include "model/core/Sorting.h"
#include "model/graph/Graph.h"

namespace tensorscope {
namespace {

bool isRow(const Node& node)
{
    return node.function.isEmpty() && !node.isAuxiliary
        && (node.kind == Node::Kind::Placeholder || !node.name.isEmpty());
}

Layer rowOf(const Graph& graph, const Node& node)
{
    Layer row{.name = node.label(), .type = node.type, .weights = node.weights};
    if (node.shape)
        row.outputShapes = {*node.shape};
    // A branch or a loop's body uses the values around it, so what feeds it feeds the row.
    std::vector<std::size_t> producers = node.producers();
    for (const std::size_t inner : node.controls) {
        if (!graph.nodes[inner].function.isEmpty())
            std::ranges::copy(graph.nodes[inner].producers(), std::back_inserter(producers));
    }
    for (const std::size_t index : producers) {
        const Node& producer = graph.nodes[index];
        if (isRow(producer))
            row.inputs << producer.label();
        else
            row.weights.insert(row.weights.end(), producer.weights.begin(), producer.weights.end());
    }
    sortDistinct(row.weights);
    return row;
}

} // namespace

std::vector<Layer> layersOfNodes(const Graph& graph)
{
    std::vector<Layer> rows;
    for (const Node& node : graph.nodes) {
        if (isRow(node))
            rows.push_back(rowOf(graph, node));
    }
    return rows;
}

} // namespace tensorscope
