#include "model/activations/LayerValues.h"

#include "model/graph/Transformer.h"

#include <QRegularExpression>
#include <QSet>

#include <map>
#include <set>

namespace tensorscope {
namespace {

bool readsOnlyShapes(const Node& node)
{
    return node.type == u"Shape" || node.type == u"Size" || node.type == u"Rank"
        || node.type.contains(u"sym_size");
}

/// The nodes that an input's values reach, each after its inputs and otherwise in the file's order.
std::vector<std::size_t> nodesAfterInputs(const Graph& graph)
{
    std::vector<std::vector<std::size_t>> consumers(graph.nodes.size());
    std::vector<std::size_t> missing(graph.nodes.size());
    std::set<std::size_t> ready;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        for (const Port& input : graph.nodes[index].inputs) {
            if (input.node < consumers.size())
                consumers[input.node].push_back(index);
        }
        missing[index] = graph.nodes[index].inputs.size();
        if (missing[index] == 0)
            ready.insert(index);
    }

    std::vector<bool> isReached(graph.nodes.size());
    std::vector<std::size_t> order;
    while (!ready.empty()) {
        const std::size_t index = ready.extract(ready.begin()).value();
        const Node& node = graph.nodes[index];
        const bool isInput = node.kind == Node::Kind::Placeholder;
        if (isReached[index] && !isInput)
            order.push_back(index);
        for (const std::size_t consumer : consumers[index]) {
            if ((isReached[index] || isInput) && !readsOnlyShapes(graph.nodes[consumer]))
                isReached[consumer] = true;
            if (--missing[consumer] == 0)
                ready.insert(consumer);
        }
    }
    return order;
}

/// A row of the layer table comes first, then a module's path, and of several the innermost.
QString bestName(const Node& node, QStringList aliases, const QSet<QString>& rows)
{
    if (rows.contains(node.label()) || isNamedByPath(node) || aliases.isEmpty())
        return node.label();
    aliases.sort();
    return std::ranges::max(
        aliases, {}, [&](const QString& alias) { return std::pair(rows.contains(alias), alias.size()); });
}

} // namespace

bool isNamedByPath(const Node& node)
{
    const QString scope = QString(node.scope).replace('/', '.');
    return !node.name.isEmpty()
        && (scope.isEmpty() || (node.name.section(':', 0, 0) + '.').startsWith(scope + '.'));
}

std::vector<LayerValue> layerValuesOf(const Graph& graph)
{
    QSet<QString> rows;
    for (const Layer& layer : graph.layers)
        rows << layer.name;
    std::map<Port, QStringList> aliases;
    for (auto alias = graph.aliases.begin(); alias != graph.aliases.end(); ++alias)
        aliases[alias.value()] << alias.key();
    const QHash<QString, Port> ports = graph.portsByName();

    std::vector<LayerValue> values;
    for (const std::size_t index : nodesAfterInputs(graph)) {
        const Node& node = graph.nodes[index];
        if (node.isAuxiliary || !node.function.isEmpty())
            continue;
        // An alias may have taken the node's own name for another value.
        QString name = bestName(node, aliases[{index}], rows);
        if (ports.value(name) != Port{index})
            name = node.fetchName();
        if (ports.contains(name) && ports[name] == Port{index})
            values.push_back({name, {index}});
    }
    return values;
}

QString firstTellingLayer(const Graph& graph, const std::vector<LayerValue>& values)
{
    if (graph.transformer && !graph.transformer->blocks.empty())
        return graph.transformer->blocks.front().attention;
    for (const char* const pattern :
         {"conv(?!ert)", "dense", "matmul", "(?<!bi|tri|upsample_|quantize|^q)linear", "gemm"}) {
        const QRegularExpression kind(pattern, QRegularExpression::CaseInsensitiveOption);
        for (const LayerValue& value : values) {
            if (graph.nodes[value.port.node].type.contains(kind))
                return value.name;
        }
    }
    const auto weighted =
        std::ranges::find_if(graph.layers, [](const Layer& layer) { return !layer.weights.empty(); });
    if (weighted != graph.layers.end())
        return weighted->name;
    return values.empty() ? QString() : values.front().name;
}

} // namespace tensorscope
