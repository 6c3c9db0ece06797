#pragma once

#include "model/core/Task.h"
#include "model/curves/ColumnChain.h"
#include "model/plot/ValueScale.h"

#include <span>

// Reduces any number of points to the few that draw the same picture.
namespace tensorscope {

struct Vertex {
    double x;
    double y;
    /// No line leads here from the vertex before.
    bool startsLine = false;
};

struct Path {
    std::vector<Vertex> vertices;
    /// No vertex lies left of the one before.
    bool isAscending = true;
    /// The line went to and fro too often to be followed, so these are strokes over where its points lie.
    bool isCloud = false;
    /// How many of its vertices start a line, unless it is a cloud.
    std::size_t lineCount = 0;
};

/// Stands at the edge of the chart for a point that has no place in it.
struct Mark {
    enum class Kind { Nan, PositiveInf, NegativeInf, NotPositive, Above, Below, NotPositiveX };

    Kind kind;
    /// The point's x; for NotPositiveX, its y.
    double place;

    bool isAtTop() const { return kind == Kind::Nan || kind == Kind::PositiveInf || kind == Kind::Above; }
    bool operator==(const Mark&) const = default;
};

struct Trace {
    Path path;
    /// At most one of a kind for each column.
    std::vector<Mark> marks;
    /// Some points have no x at all.
    bool hasUnplaced = false;
};

struct TraceRequest {
    /// What is kept of each column: a line's first, lowest, highest and last point, or one edge of a band.
    enum class Keep { Line, Lowest, Highest };

    ValueScale x;
    int columns = 1000;
    bool isLogY = false;
    /// The y range, where it is fixed.
    std::optional<Interval> y;
    Keep keep = Keep::Line;
    /// Whether the line goes on from each piece to the next.
    bool joinsPieces = false;
};

/// The time taken grows with the columns, not the points, as long as x moves slowly, as steps and times do.
Trace traceOf(const ColumnChain& x, const ColumnChain& y, std::span<const Segment> pieces,
              const TraceRequest& request, const Task& task = {});

} // namespace tensorscope
