#pragma once

#include "model/core/Task.h"

#include <QRectF>

#include <chrono>
#include <vector>

// Graphviz's `dot` places the boxes. It is told only numbers: no text from a file ever reaches it.
namespace tensorscope {

/// In points, with y downwards.
struct DotGraph {
    struct Box {
        /// Of a frame, the room for its title.
        QSizeF size;
        /// The index of the frame around it, which comes before it; -1 for none.
        int frame = -1;
        /// It holds at least one other box, and has no edges.
        bool isFrame = false;

        bool operator==(const Box&) const = default;
    };

    /// Roughly in the order in which they run.
    std::vector<Box> boxes;
    std::vector<std::pair<int, int>> edges;

    bool operator==(const DotGraph&) const = default;
};

struct DotLayout {
    struct Route {
        /// A start, and then three points for each cubic Bézier curve.
        std::vector<QPointF> curve;
        /// Of the arrow, a little past the curve's end.
        QPointF tip;
    };

    QSizeF size;
    /// One for each of the graph's.
    std::vector<QRectF> boxes;
    std::vector<Route> edges;
};

QByteArray dotSource(const DotGraph& graph);
/// Reads what `dot -Tjson0` made of dotSource(). Throws unless it places every box and edge.
DotLayout parseDotOutput(const QByteArray& output, std::size_t boxes, std::size_t edges);

/// Runs `dot` from the PATH on `source`, without a shell. It is killed if the task stops or the time is up.
QByteArray runDot(const QByteArray& source, const Task& task,
                  std::chrono::milliseconds timeLimit = std::chrono::seconds(30));

DotLayout layOutWithDot(const DotGraph& graph, const Task& task = {});

} // namespace tensorscope
