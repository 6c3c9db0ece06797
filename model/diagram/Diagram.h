#pragma once

#include "model/diagram/GraphSpec.h"
#include "model/diagram/Outline.h"
#include "model/graph/GraphSearch.h"

namespace tensorscope {

/// As much of an outline as is on show, before it has sizes or places.
struct Diagram {
    static constexpr int mostBoxes = 2000;

    struct Box {
        int item = 0;
        /// The open group around it, as an index into `boxes`; -1 for none.
        int frame = -1;
        bool isOpen = false;
        /// How many of the search's matches it is, or hides.
        int matches = 0;
    };
    /// Between boxes that are not open. Two boxes have at most one in each direction.
    struct Edge {
        int from = 0;
        int to = 0;
        /// The value that it carries, of an op in `Flow::ops`. Of several, the last to be computed.
        Port value;
    };

    /// A frame comes before what it holds.
    std::vector<Box> boxes;
    std::vector<Edge> edges;
    /// An index into `boxes`.
    std::optional<int> chosen;
    /// The items that the search found, ascending.
    std::vector<int> matches;
    /// The groups that are open only for the chosen node or the search.
    QStringList revealed;
    /// The spec's names that the graph does not have.
    QStringList unknown;
};

/// Opens as many levels as can be read at a glance, and then what the spec and the search ask for. Throws
/// past `mostBoxes`.
Diagram diagramOf(const Outline& outline, const GraphSpec& spec, const NodeFilter& search = {});

} // namespace tensorscope
