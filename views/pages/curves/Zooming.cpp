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

void scaleAbout(std::optional<Interval>& range, const Axis& axis, double fraction, double factor)
{
    takeFractions(range, axis, fraction * (1 - factor), fraction + (1 - fraction) * factor);
}

} // namespace

void Zooming::toBox(const QRectF& box)
{
    constexpr double leastSide = 12;
    const QRectF inner = box.adjusted(0, 0, 0.01, 0.01).intersected(area);
    if (inner.width() >= leastSide / 3)
        takeFractions(zoom.x, axes.x, (inner.left() - area.left()) / area.width(),
                      (inner.right() - area.left()) / area.width());
    if (inner.height() < leastSide || !zoomsY)
        return;
    const double from = (area.bottom() - inner.bottom()) / area.height();
    const double to = (area.bottom() - inner.top()) / area.height();
    takeFractions(zoom.y, axes.y, from, to);
    if (axes.right)
        takeFractions(zoom.right, *axes.right, from, to);
}

void Zooming::about(QPointF centre, double factor)
{
    const double up = (area.bottom() - centre.y()) / area.height();
    const bool isLeft = zoomsY && centre.x() < area.left();
    const bool isRight = axes.right && centre.x() > area.right();
    const bool isInside = area.contains(centre);
    if (!isLeft && !isRight)
        scaleAbout(zoom.x, axes.x, (centre.x() - area.left()) / area.width(), factor);
    if (isLeft || (isInside && zoom.y))
        scaleAbout(zoom.y, axes.y, up, factor);
    if (isRight || (isInside && zoom.right && axes.right))
        scaleAbout(zoom.right, *axes.right, up, factor);
}

void Zooming::pan(QPointF distance)
{
    const double across = -distance.x() / area.width();
    const double up = distance.y() / area.height();
    takeFractions(zoom.x, axes.x, across, 1 + across);
    if (zoom.y)
        takeFractions(zoom.y, axes.y, up, 1 + up);
    if (zoom.right && axes.right)
        takeFractions(zoom.right, *axes.right, up, 1 + up);
}

} // namespace tensorscope
