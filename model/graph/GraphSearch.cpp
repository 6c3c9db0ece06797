#include "model/graph/GraphSearch.h"

#include "model/core/Names.h"
#include "model/graph/Graph.h"

#include <QSet>

#include <algorithm>

namespace tensorscope {
namespace {

bool nodeFitsText(const Node& node, const QString& text)
{
    if (text.isEmpty() || matchesPattern(node.label(), text) || node.fetchName() == text)
        return true;
    const QString shape = node.shape ? shapeText(*node.shape) : QString();
    const QStringList facts{node.label(),  node.scope, node.type,
                            node.function, shape,      QString(shape).remove(' ')};
    return matchesFilter(facts.join(' '), text);
}

} // namespace

bool fitsFilter(const Node& node, const NodeFilter& filter)
{
    return (filter.op.isEmpty() || matchesPattern(node.type.toLower(), filter.op.toLower()))
        && nodeFitsText(node, filter.text);
}

std::vector<std::size_t> findNodes(const Graph& graph, const NodeFilter& filter)
{
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        const Node& node = graph.nodes[index];
        if (node.name.isEmpty() || (node.isAuxiliary && !filter.showsAuxiliary))
            continue;
        if (fitsFilter(node, filter))
            found.push_back(index);
    }
    return found;
}

std::vector<std::size_t> producersOf(const Graph& graph, std::size_t node)
{
    std::vector<std::size_t> found;
    std::vector<std::size_t> waiting = graph.nodes[node].producers();
    QSet<std::size_t> passed;
    for (std::size_t next = 0; next < waiting.size(); ++next) {
        const std::size_t index = waiting[next];
        if (!graph.nodes[index].label().isEmpty()) {
            found.push_back(index);
        } else if (!passed.contains(index)) {
            passed.insert(index);
            std::ranges::copy(graph.nodes[index].producers(), std::back_inserter(waiting));
        }
    }
    return found;
}

std::vector<std::size_t> consumersOf(const Graph& graph, std::size_t node)
{
    std::vector<std::size_t> consumers;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        if (!graph.nodes[index].name.isEmpty() && std::ranges::count(producersOf(graph, index), node) > 0)
            consumers.push_back(index);
    }
    return consumers;
}

QStringList inputNamesOf(const Graph& graph, std::size_t node)
{
    QStringList names = graph.nodes[node].inputNames;
    if (!names.isEmpty() || !graph.nodes[node].outputNames.isEmpty())
        return names;
    for (const std::size_t producer : producersOf(graph, node))
        names << graph.nodes[producer].label();
    return names;
}

std::vector<bool> upstreamOf(const Graph& graph, std::vector<std::size_t> targets)
{
    std::vector<bool> reached(graph.nodes.size());
    while (!targets.empty()) {
        const std::size_t node = targets.back();
        targets.pop_back();
        if (reached[node])
            continue;
        reached[node] = true;
        std::ranges::copy(graph.nodes[node].producers(), std::back_inserter(targets));
    }
    return reached;
}

std::vector<std::size_t> producersFirst(std::span<const std::vector<std::size_t>> producers)
{
    struct Visit {
        std::size_t node;
        std::size_t nextProducer = 0;
    };
    std::vector<std::size_t> order;
    std::vector<bool> isSeen(producers.size());
    std::vector<Visit> path;
    const auto enter = [&](std::size_t node) {
        if (!isSeen[node])
            path.push_back({node});
        isSeen[node] = true;
    };
    for (std::size_t root = 0; root < producers.size(); ++root) {
        enter(root);
        while (!path.empty()) {
            Visit& visit = path.back();
            if (visit.nextProducer < producers[visit.node].size()) {
                enter(producers[visit.node][visit.nextProducer++]);
            } else {
                order.push_back(visit.node);
                path.pop_back();
            }
        }
    }
    return order;
}

QString fetchScriptFor(const Graph& graph, const Node& node)
{
    if (!node.function.isEmpty())
        return {};
    return QString(graph.fetchScript).replace("{fetch}", pythonLiteral(node.fetchName()));
}

QString pythonLiteral(const QString& text)
{
    QString literal = "\"";
    for (const QChar character : text) {
        // A brace is escaped too, so that no path can spell the script's placeholder.
        if (character.unicode() < 0x20 || character == '{')
            literal += QString("\\x%1").arg(int(character.unicode()), 2, 16, QChar('0'));
        else if (character == '"' || character == '\\')
            literal += QString('\\') + character;
        else
            literal += character;
    }
    return literal + '"';
}

} // namespace tensorscope
