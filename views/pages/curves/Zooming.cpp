#include "views/pages/curves/Zooming.h"

namespace tensorscope {
namespace {

/// Narrows or widens the range to these fractions of itself, unless doubles could not tell its ticks apart.
void takeFractions(std::optional<Interval>& range, const Axis& axis, double from, double to)
{
    const ValueScale scale(range.value_or(axis.scale.range()), axis.scale.kind());
    const Interval next{scale.valueAt(from), scale.valueAt(to)};
    const double size = std::max(std::abs(next.low), std::abs(next.high));
    if (next.size() > std::max(size * 1e-12, 1e-130) && size < 1e130 && (!scale.isLog() || next.low > 1e-130))
        range = next;
}

} // namespace

Zoom zoomedBy(const ZoomGesture& gesture, Zoom zoom, const Panel& axes, const QRectF& area, bool zoomsY)
{
    constexpr double leastSide = 12;
    if (gesture.kind == ZoomGesture::Kind::Reset)
        return {};
    QRectF box = gesture.target(area);
    bool movesX = true;
    bool movesY = zoom.y.has_value();
    bool movesRight = zoom.right.has_value();
    if (gesture.kind == ZoomGesture::Kind::Box) {
        box = box.adjusted(0, 0, 0.01, 0.01).intersected(area);
        movesX = box.width() >= leastSide / 3;
        movesY = movesRight = zoomsY && box.height() >= leastSide;
    } else if (gesture.kind == ZoomGesture::Kind::Wheel && !area.contains(gesture.position)) {
        movesY = zoomsY && gesture.position.x() < area.left();
        movesRight = axes.right && gesture.position.x() > area.right();
        movesX = !movesY && !movesRight;
    }

    const Interval across{area.left(), area.right()};
    const Interval up{area.bottom(), area.top()};
    if (movesX)
        takeFractions(zoom.x, axes.x, across.fractionOf(box.left()), across.fractionOf(box.right()));
    if (movesY)
        takeFractions(zoom.y, axes.y, up.fractionOf(box.bottom()), up.fractionOf(box.top()));
    if (movesRight && axes.right)
        takeFractions(zoom.right, *axes.right, up.fractionOf(box.bottom()), up.fractionOf(box.top()));
    return zoom;
}

} // namespace tensorscope
