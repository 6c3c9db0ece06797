#pragma once

#include "model/spec/Field.h"

namespace tensorscope {

enum class GraphColor { Type, Parameters, Activations, Change, Difference };

/// How the graph is drawn. Scopes and nodes are called by their paths in the Outline.
struct GraphSpec {
    static constexpr auto key = "graph";

    /// Paths or globs, which open the scopes around them too.
    QStringList open;
    /// Paths. They win over `open`, and over the first look.
    QStringList closed;
    /// The chosen node or scope, which is always on show.
    QString node;
    /// Empty is the main graph, unless that only calls functions.
    QString function;
    GraphColor color = GraphColor::Type;
    bool showsList = false;

    Fields fields();
    bool showsChanges() const { return color == GraphColor::Change || color == GraphColor::Difference; }
    void setOpen(const QString& path, bool isOpen);
    void foldAsAtFirst();
    void dropNames(const QStringList& names);

    bool operator==(const GraphSpec&) const = default;
};

} // namespace tensorscope
