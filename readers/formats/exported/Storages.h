#pragma once

#include "model/graph/Graph.h"

namespace tensorscope::exported {

/// Follows which of a program's values share memory, since PyTorch writes in place and a graph's values never
/// change. Where a value is read after a write to another view of its storage, this adds unlisted nodes that
/// work out what it has become.
///
/// For that, a view's *places* are the flat indexes of its elements in the storage. They are found by running
/// the view's own operators on an array that counts.
class Storages {
public:
    using Value = std::size_t;

    explicit Storages(Graph& graph);

    /// With a storage of its own.
    Value addFresh(Port port);
    /// The same tensor under another name.
    Value addSame(Port port, Value original);
    /// Its node takes `viewed` as its first input, and only moves elements.
    Value addView(Port port, Value viewed);
    /// The result of an operator that overwrites `target`.
    Value addWritten(Port port, Value target);

    /// What the value holds after all writes so far.
    Port current(Value value);

private:
    struct View {
        Port port;
        std::size_t storage = 0;
        /// None for the whole storage.
        std::optional<std::size_t> viewed;
        std::optional<Port> places;
    };

    struct Write {
        std::size_t view = 0;
        Port values;
    };

    struct Storage {
        /// All of it, but for the pending writes.
        Port whole;
        std::vector<Write> pending;
        std::size_t writeCount = 0;
    };

    struct Reading {
        Port port;
        std::size_t view = 0;
        std::size_t writesSeen = 0;
    };

    Value addReading(Port port, std::size_t view);
    Port placesOf(std::size_t view);

    Graph& m_graph;
    std::vector<Storage> m_storages;
    std::vector<View> m_views;
    std::vector<Reading> m_values;
};

} // namespace tensorscope::exported
