#include "views/slice/RayMarks.h"

namespace tensorscope::nerf {
namespace {

/// A dark outline, and the line on top of it.
std::array<QPen, 2> rayPens()
{
    return {QPen(QColor(16, 20, 26, 190), 2.6), QPen(QColor(rayColor), 1.3)};
}

} // namespace

void paintRayRing(QPainter& painter, QPointF pixel)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : rayPens()) {
        painter.setPen(pen);
        painter.drawEllipse(pixel, 5, 5);
    }
}

void paintRay(QPainter& painter, const RayTrace& trace, const Box& box,
              const std::function<QPointF(const Vec3&)>& pixelOf)
{
    constexpr float leastWeight = 0.02F;
    Interval inside = trace.ray.within(box);
    inside.low = std::max(inside.low, 0.0);
    if (inside.isEmpty())
        return;

    const QLineF line(pixelOf(trace.ray.pointAt(inside.low)), pixelOf(trace.ray.pointAt(inside.high)));
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const QPen& pen : rayPens()) {
        painter.setPen(pen);
        painter.drawLine(line);
    }
    painter.setPen(QPen(rayPens().front().color(), 1));
    painter.setBrush(QColor(rayColor));
    for (const RayTrace::Sample& sample : trace.samples) {
        if (sample.weight > leastWeight && inside.contains(sample.t)) {
            const double radius = 1.5 + 3 * std::sqrt(sample.weight);
            painter.drawEllipse(pixelOf(trace.ray.pointAt(sample.t)), radius, radius);
        }
    }
    painter.restore();
}

} // namespace tensorscope::nerf
