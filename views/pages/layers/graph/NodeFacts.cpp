#include "views/pages/layers/graph/NodeFacts.h"

#include "model/catalog/LayerTable.h"
#include "model/core/Numbers.h"
#include "model/core/Sorting.h"
#include "model/graph/GraphSearch.h"
#include "views/pages/layers/graph/Drawing.h"

namespace tensorscope {
namespace {

void addSection(NodeFacts& facts, const QString& title, std::vector<NodeFacts::Row> rows)
{
    constexpr std::size_t mostRows = 200;
    if (const std::size_t count = rows.size(); count > mostRows) {
        rows.resize(mostRows);
        rows.push_back({Text::tr("%1 more").arg(count - mostRows)});
    }
    if (!rows.empty())
        facts.sections.push_back({title, std::move(rows)});
}

void addWeights(NodeFacts& facts, const ModelGraph& model, const std::vector<std::size_t>& weights)
{
    std::vector<NodeFacts::Row> rows;
    std::int64_t largest = -1;
    for (const std::size_t weight : weights) {
        const TensorEntry& entry = model.catalog->tensors[weight];
        const TensorAddress address{model.part.source, model.part.run, model.part.part, entry.name};
        rows.push_back(
            {entry.label.isEmpty() ? entry.name : entry.label, sizesText(entry.tensor.shape()), {}, address});
        if (entry.tensor.size() > largest) {
            largest = entry.tensor.size();
            facts.largestWeight = address;
        }
    }
    const QString count = groupedText(countParameters(*model.catalog, weights).total());
    addSection(facts, Text::tr("Weights: %1 parameters").arg(count), std::move(rows));
}

void addNeighbours(NodeFacts& facts, const QString& title, const Graph& graph,
                   const std::vector<std::size_t>& nodes)
{
    std::vector<NodeFacts::Row> rows;
    for (const std::size_t index : nodes) {
        const Node& node = graph.nodes[index];
        rows.push_back({node.label().isEmpty() ? Text::tr("(no name)") : node.label(),
                        node.shape ? sizesText(*node.shape) : node.type, index});
    }
    addSection(facts, title, std::move(rows));
}

NodeFacts ownFacts(const Graph& graph, const Node& node)
{
    QStringList summary{node.type, nodeOutputText(node)};
    summary.removeAll({});
    return {node.fetchName(), summary.join("  ·  "),
            node.name.isEmpty() ? QString() : fetchScriptFor(graph, node)};
}

void addAttributes(NodeFacts& facts, const Node& node)
{
    constexpr qsizetype longestValue = 500;
    std::vector<NodeFacts::Row> rows;
    for (const auto& [name, value] : node.attributes) {
        const QString text = propertyText(value);
        rows.push_back({name, text.size() > longestValue ? text.left(longestValue) + u'…' : text});
    }
    addSection(facts, Text::tr("Attributes"), std::move(rows));
}

} // namespace

QString nodeOutputText(const Node& node)
{
    const QString dtype = node.dtype ? dtypeName(*node.dtype) : QString();
    return (dtype + ' ' + (node.shape ? shapeText(*node.shape) : QString())).trimmed();
}

NodeFacts factsOfNode(const ModelGraph& model, std::size_t node)
{
    const Graph& graph = *model.graph;
    NodeFacts facts = ownFacts(graph, graph.nodes[node]);
    addWeights(facts, model, graph.nodes[node].weights);
    addNeighbours(facts, Text::tr("Inputs"), graph, producersOf(graph, node));
    addNeighbours(facts, Text::tr("Consumers"), graph, consumersOf(graph, node));
    addAttributes(facts, graph.nodes[node]);
    return facts;
}

NodeFacts factsOfItem(const Outline& outline, int item)
{
    const Graph& graph = *outline.model().graph;
    const OutlineItem& self = outline.items()[item];
    const std::vector<Flow::Op>& ops = outline.flow().ops;
    std::vector<std::size_t> inputs;
    std::vector<std::size_t> consumers;
    for (std::size_t op = 0; op < ops.size(); ++op) {
        const bool isInside = std::ranges::binary_search(self.ops, op);
        for (const Port& input : ops[op].inputs) {
            if (isInside != std::ranges::binary_search(self.ops, input.node))
                (isInside ? inputs : consumers).push_back(ops[isInside ? input.node : op].node);
        }
    }
    sortDistinct(inputs);
    sortDistinct(consumers);

    NodeFacts facts = self.isGroup()
                        ? NodeFacts{self.path, Text::tr("%1 nodes").arg(groupedText(std::ssize(self.ops)))}
                        : ownFacts(graph, outline.nodeOf(item));
    if (!self.isGroup())
        addWeights(facts, outline.model(), outline.weightsOf(item));
    addNeighbours(facts, Text::tr("Inputs"), graph, inputs);
    addNeighbours(facts, Text::tr("Consumers"), graph, consumers);
    if (self.isGroup()) {
        // They are many, and none stands for the group.
        addWeights(facts, outline.model(), outline.weightsOf(item));
        facts.largestWeight.reset();
    } else {
        addAttributes(facts, outline.nodeOf(item));
    }
    return facts;
}

} // namespace tensorscope
