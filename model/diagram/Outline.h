#pragma once

#include "model/diagram/Flow.h"
#include "model/diagram/OpFamily.h"

namespace tensorscope {

/// An op, or a group of them that opens and closes.
struct OutlineItem {
    enum class Kind {
        Op,
        /// As the file names it.
        Scope,
        /// Neighbours in a scope that has too many to read.
        Block,
        /// Neighbours with the same types and shapes.
        Repeat,
    };

    Kind kind = Kind::Op;
    /// What a spec calls it: a node's name, a scope's path, or `first..last`. No two are the same.
    QString path;
    /// Within its parent. Empty for a junction.
    QString title;
    /// Of an op.
    OpFamily family = OpFamily::Other;
    /// How often a repeat does.
    int repeats = 0;
    int parent = -1;
    std::vector<int> children;
    /// All that it holds, as ascending indexes into `Flow::ops`.
    std::vector<std::size_t> ops;

    bool isGroup() const { return kind != Kind::Op; }
};

/// A graph as a tree in which no level is too large to draw. It takes time in proportion to the graph.
class Outline {
public:
    /// The last two are as for flowOf().
    Outline(ModelGraph model, const QString& function, bool showsAuxiliary, const Task& task = {});

    const ModelGraph& model() const { return m_model; }
    const Flow& flow() const { return m_flow; }
    /// The first are the flow's ops, at the same indexes.
    const std::vector<OutlineItem>& items() const { return m_items; }
    int root() const { return int(m_items.size()) - 1; }

    const Node& nodeOf(std::size_t op) const { return m_model.graph->nodes[m_flow.ops[op].node]; }
    /// The item with that path, which may have dots for slashes, or that holds the node so called.
    std::optional<int> find(const QString& name) const;
    /// Distinct.
    std::vector<std::size_t> weightsOf(int item) const;

private:
    void addOps();
    std::vector<int> membersOf(const std::vector<std::size_t>& ops, qsizetype depth);
    int addScope(const std::vector<std::size_t>& ops, qsizetype depth);
    void nameItems();

    ModelGraph m_model;
    Flow m_flow;
    std::vector<OutlineItem> m_items;
    /// Of each op's scope.
    std::vector<QStringList> m_segments;
    /// For each op, a hash of its type and shapes.
    std::vector<std::size_t> m_signatures;
    QHash<QString, int> m_byName;
};

} // namespace tensorscope
