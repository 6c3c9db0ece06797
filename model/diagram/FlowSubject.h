#pragma once

#include "model/graph/Graph.h"

namespace tensorscope {

/// The part of a graph that one drawing is about. A file may hold several accounts of one model.
struct FlowSubject {
    /// For each node, the scope that it is drawn in. None for a node of another part.
    std::vector<std::optional<QString>> scopes;
    /// As in Flow.
    QString function;
    QStringList functions;
    /// It is the Keras layers of a SavedModel, which are no nodes of the file and so have only labels.
    bool goesByLabels = false;
};

FlowSubject subjectOf(const Graph& graph, const QString& function);

bool isInput(const Node& node);
/// A constant or a variable, or what reads one.
bool holdsValue(const Node& node);

} // namespace tensorscope
