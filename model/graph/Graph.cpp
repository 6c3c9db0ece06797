#include "model/graph/Graph.h"

#include "model/core/Names.h"
#include "model/core/Numbers.h"

namespace tensorscope {

std::vector<std::size_t> Node::producers() const
{
    std::vector<std::size_t> nodes;
    nodes.reserve(inputs.size() + controls.size());
    for (const Port& input : inputs)
        nodes.push_back(input.node);
    nodes.insert(nodes.end(), controls.begin(), controls.end());
    return nodes;
}

std::uint64_t Graph::nextSerial()
{
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

Port Graph::add(Node node)
{
    nodes.push_back(std::move(node));
    return {nodes.size() - 1};
}

QHash<QString, Port> Graph::portsByName() const
{
    QHash<QString, Port> ports = aliases;
    const auto offer = [&](const QString& name, Port port) {
        if (!name.isEmpty() && nodes[port.node].function.isEmpty() && !ports.contains(name))
            ports.insert(name, port);
    };
    for (std::size_t node = 0; node < nodes.size(); ++node)
        offer(nodes[node].name, {node});
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (qsizetype output = 0; output < nodes[node].outputNames.size(); ++output)
            offer(nodes[node].outputNames[output], {node, std::size_t(output)});
    }
    return ports;
}

Port Graph::find(const QString& name) const
{
    const QHash<QString, Port> ports = portsByName();
    if (ports.contains(name))
        return ports[name];
    const QString stem = name.section(':', 0, -2);
    const std::optional<std::int64_t> output = parseInteger(name.section(':', -1));
    if (ports.contains(stem) && output && *output >= 0)
        return {ports[stem].node, std::size_t(*output)};

    QStringList known = aliases.keys();
    known.sort();
    for (const Node& node : nodes) {
        if (node.function.isEmpty() && !node.label().isEmpty())
            known << node.label();
    }
    throw unknownName(Text::tr("layer or node"), name, known);
}

} // namespace tensorscope
