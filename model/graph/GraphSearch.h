#pragma once

#include <QString>

#include <span>
#include <vector>

namespace tensorscope {

struct Graph;
struct Node;

/// What to keep of a graph. Empty members keep everything.
struct NodeFilter {
    /// Words that the name, scope, op or shape must hold; or a glob.
    QString text;
    QString op;
    bool showsAuxiliary = true;

    bool isSearch() const { return !text.trimmed().isEmpty() || !op.isEmpty(); }
};

/// By its words and its op type alone.
bool fitsFilter(const Node& node, const NodeFilter& filter);
/// Of the nodes that have names.
std::vector<std::size_t> findNodes(const Graph& graph, const NodeFilter& filter);
/// The nearest nodes with a label that feed this one, and those that it feeds.
std::vector<std::size_t> producersOf(const Graph& graph, std::size_t node);
std::vector<std::size_t> consumersOf(const Graph& graph, std::size_t node);
/// As the file spells them, if it names its values; else the labels of its producers.
QStringList inputNamesOf(const Graph& graph, std::size_t node);
/// For each node, whether it is one of `targets` or feeds one.
std::vector<bool> upstreamOf(const Graph& graph, std::vector<std::size_t> targets);
QString fetchScriptFor(const Graph& graph, const Node& node);

/// `text` as a Python string literal.
QString pythonLiteral(const QString& text);

/// Indexes into a list of nodes, each after those that it lists in `producers`. A loop is cut somewhere.
std::vector<std::size_t> producersFirst(std::span<const std::vector<std::size_t>> producers);

} // namespace tensorscope
