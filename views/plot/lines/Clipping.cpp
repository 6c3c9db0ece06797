#include "views/plot/lines/Clipping.h"

#include <QRectF>

#include <array>

namespace tensorscope {
namespace {

/// One side of a box, as the half of the plane that the box is in.
struct BoxSide {
    bool isVertical;
    double place;
    double inwards;

    double depthOf(QPointF point) const { return ((isVertical ? point.x() : point.y()) - place) * inwards; }

    /// From the inner point, which is the one that is known precisely.
    QPointF crossing(QPointF inner, QPointF outer) const
    {
        const QPointF point = inner + (outer - inner) * (depthOf(inner) / (depthOf(inner) - depthOf(outer)));
        return isVertical ? QPointF(place, point.y()) : QPointF(point.x(), place);
    }
};

std::array<BoxSide, 4> sidesOf(const QRectF& box)
{
    return {
        {{true, box.left(), 1}, {true, box.right(), -1}, {false, box.top(), 1}, {false, box.bottom(), -1}}};
}

bool clipSegment(QPointF& from, QPointF& to, const std::array<BoxSide, 4>& sides)
{
    for (const BoxSide& side : sides) {
        const bool isFromInside = side.depthOf(from) >= 0;
        const bool isToInside = side.depthOf(to) >= 0;
        if (!isFromInside && !isToInside)
            return false;
        if (!isFromInside)
            from = side.crossing(to, from);
        else if (!isToInside)
            to = side.crossing(from, to);
    }
    return true;
}

} // namespace

void appendClippedLine(std::vector<QPolygonF>& parts, const QPolygonF& line, const QRectF& box)
{
    const auto sides = sidesOf(box);
    const auto isInside = [&box](QPointF point) {
        return point.x() >= box.left() && point.x() <= box.right() && point.y() >= box.top()
            && point.y() <= box.bottom();
    };
    bool isOpen = false;
    for (qsizetype index = 0; index < line.size(); ++index) {
        QPointF to = line[index];
        if (isOpen && isInside(to)) {
            parts.back() << to;
            continue;
        }
        QPointF from = line[std::max<qsizetype>(index - 1, 0)];
        if (!clipSegment(from, to, sides)) {
            isOpen = false;
            continue;
        }
        if (!isOpen)
            parts.emplace_back() << from;
        if (index > 0)
            parts.back() << to;
        isOpen = to == line[index];
    }
}

QPolygonF clippedPolygon(QPolygonF polygon, const QRectF& box)
{
    for (const BoxSide& side : sidesOf(box)) {
        QPolygonF kept;
        for (qsizetype index = 0; index < polygon.size(); ++index) {
            const QPointF from = polygon[(index + polygon.size() - 1) % polygon.size()];
            const QPointF to = polygon[index];
            const bool isInside = side.depthOf(to) >= 0;
            if (isInside != (side.depthOf(from) >= 0))
                kept << (isInside ? side.crossing(to, from) : side.crossing(from, to));
            if (isInside)
                kept << to;
        }
        polygon = std::move(kept);
    }
    return polygon;
}

} // namespace tensorscope
