#include "views/pages/layers/graph/ShapeLabels.h"

#include <QFontMetricsF>

namespace tensorscope {
namespace {

constexpr double labelHeight = 12;
constexpr double labelGap = 5;
constexpr double nearEdges = 60;

/// Where the path lies from left to right while it passes a label that hangs from its start.
Interval spanBeside(const QPainterPath& path, double bottom)
{
    constexpr double stride = 3;
    Interval span;
    for (int step = 0; step < 40 && step * stride <= path.length(); ++step) {
        const QPointF point = path.pointAtPercent(path.percentAtLength(step * stride));
        span.include(point.x());
        if (point.y() > bottom)
            break;
    }
    return span;
}

} // namespace

std::vector<Drawing::Label> shapeLabels(const Drawing& drawing)
{
    const QFontMetricsF metrics(boxStyle::noteFont());
    std::vector<QRectF> taken;
    taken.reserve(drawing.boxes.size());
    for (const Drawing::Box& box : drawing.boxes)
        taken.push_back(box.isOpen ? box.header() : box.rect);

    std::vector<Drawing::Label> labels;
    const auto place = [&](std::size_t op, double top, const Interval& edges) {
        const QString text = sizesText(drawing.outline->nodeOf(op).shape.value_or(Shape()));
        const double width = metrics.horizontalAdvance(text);
        for (const double left : {edges.high + labelGap, edges.low - labelGap - width}) {
            const QRectF rect(left, top, width, labelHeight);
            if (text.isEmpty()
                || std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(rect); }))
                continue;
            taken.push_back(rect);
            return labels.push_back({rect, text});
        }
    };

    // By box, and in a group the last value first, as the one that matters most if there is no room for all.
    std::map<std::pair<int, std::size_t>, std::vector<Interval>, std::greater<>> spans;
    std::vector<bool> isFollowed(drawing.boxes.size());
    for (const Drawing::Edge& edge : drawing.edges) {
        const double bottom = drawing.boxes[edge.from].rect.bottom() + 2 + labelHeight;
        isFollowed[edge.from] = true;
        // Only the shape of a node's first output is known.
        if (edge.value.output == 0 && edge.arrow.front().y() > bottom)
            spans[{edge.from, edge.value.node}].push_back(spanBeside(edge.path, bottom));
    }
    for (const auto& [source, ofEdges] : spans) {
        // Beside the steepest edge, and those so near it that they would run through the label.
        const Interval steepest = std::ranges::min(ofEdges, {}, &Interval::size);
        Interval bundle = steepest;
        for (const Interval& span : ofEdges) {
            if (std::abs(span.centre() - steepest.centre()) < nearEdges)
                bundle.include(span);
        }
        place(source.second, drawing.boxes[source.first].rect.bottom() + 2, bundle);
    }

    for (int index = 0; index < std::ssize(drawing.boxes); ++index) {
        const QRectF& rect = drawing.boxes[index].rect;
        if (!isFollowed[index] && !drawing.boxes[index].isOpen)
            place(drawing.itemOf(index).ops.back(), rect.bottom() + 2,
                  {rect.center().x(), rect.center().x()});
    }
    return labels;
}

} // namespace tensorscope
