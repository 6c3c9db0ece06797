#include "model/catalog/Graph.h"

#include "model/core/Names.h"

#include <algorithm>

namespace tensorscope {
namespace {

bool nodeFitsText(const GraphNode& node, const QString& text)
{
    if (text.isEmpty() || matchesPattern(node.name, text) || node.fetchName == text)
        return true;
    const QString shape = node.shape ? shapeText(*node.shape) : QString();
    const QStringList facts{node.name, node.op, node.function, shape, QString(shape).remove(' ')};
    return matchesFilter(facts.join(' '), text);
}

} // namespace

std::vector<std::size_t> findNodes(const Graph& graph, const NodeFilter& filter)
{
    const QString op = filter.op.toLower();
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        const GraphNode& node = graph.nodes[index];
        if (node.isAuxiliary && !filter.showsAuxiliary)
            continue;
        if ((op.isEmpty() || matchesPattern(node.op.toLower(), op)) && nodeFitsText(node, filter.text))
            found.push_back(index);
    }
    return found;
}

std::vector<std::size_t> consumersOf(const Graph& graph, std::size_t node)
{
    std::vector<std::size_t> consumers;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        if (std::ranges::count(graph.nodes[index].producers, node) > 0)
            consumers.push_back(index);
    }
    return consumers;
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
        targets.insert(targets.end(), graph.nodes[node].producers.begin(), graph.nodes[node].producers.end());
    }
    return reached;
}

QString fetchScriptFor(const Graph& graph, const GraphNode& node)
{
    if (!node.function.isEmpty())
        return {};
    return QString(graph.fetchScript).replace("{fetch}", pythonLiteral(node.fetchName));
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
