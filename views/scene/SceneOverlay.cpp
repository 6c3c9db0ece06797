#include "views/scene/SceneOverlay.h"

#include "model/core/Numbers.h"
#include "views/slice/SlicePlot.h"

namespace tensorscope::nerf {
namespace {

void paintCentred(QPainter& painter, QPointF middle, const QString& text)
{
    painter.drawText(QRectF(middle - QPointF(40, 8), QSizeF(80, 16)), Qt::AlignCenter | Qt::TextDontClip,
                     text);
}

QPointF orientationOrigin(const QRectF& area)
{
    return area.bottomLeft() + QPointF(38, -32);
}

void paintOrientation(QPainter& painter, QPointF origin, const Projection& projection, const Theme& theme)
{
    constexpr double reach = 20;
    std::array axes{0, 1, 2};
    std::ranges::sort(axes, std::greater(), [&](int axis) { return projection.forward()[axis]; });
    painter.setFont(figureFont(11, QFont::DemiBold));
    for (const int axis : axes) {
        const QPointF arm(projection.right()[axis], -projection.up()[axis]);
        painter.setPen(QPen(planeColor(axis, theme), 2, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(origin, origin + arm * reach);
        paintCentred(painter, origin + arm * (reach + 8), axisName(axis));
    }
}

/// Each axis is labelled on its lowest edge, or if it stands upright, on its leftmost.
void paintBounds(QPainter& painter, const QRectF& area, const Box& bounds, const Projection& projection,
                 const Theme& theme)
{
    const auto pixelOf = [&](const Vec3& point) { return area.topLeft() + projection.pixelOf(point); };
    painter.setFont(figureFont(11));
    painter.setPen(theme.mutedText);
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<QLineF> edges;
        for (const auto& [from, to] : bounds.edges()) {
            if (from[axis] != to[axis])
                edges.emplace_back(pixelOf(from), pixelOf(to));
        }
        const bool isUpright = std::abs(projection.up()[axis]) > 0.7;
        const QLineF edge = std::ranges::max(edges, {}, [&](const QLineF& line) {
            return isUpright ? -line.center().x() : line.center().y();
        });
        if (edge.length() < 90)
            continue;
        QPointF outwards = QPointF(edge.dy(), -edge.dx()) / edge.length();
        if (QPointF::dotProduct(outwards, edge.center() - pixelOf(bounds.centre())) < 0)
            outwards = -outwards;
        const double inset = 14 / edge.length();
        for (const auto& [share, text] : {std::pair(inset, roundedText(bounds[axis].low)),
                                          {0.5, axisName(axis)},
                                          {1 - inset, roundedText(bounds[axis].high)}}) {
            const QPointF place = edge.pointAt(share) + QPointF(outwards.x() * 19, outwards.y() * 12);
            if (area.adjusted(12, 6, -12, -6).contains(place)
                && QLineF(place, orientationOrigin(area)).length() > 40)
                paintCentred(painter, place, text);
        }
    }
}

} // namespace

Shot shotOf(const Camera& camera, QSizeF size, double pixelRatio, const Theme& theme)
{
    return {camera, (size * pixelRatio).toSize().expandedTo({2, 2}), pixelRatio, theme.canvas,
            blend(theme.border, theme.mutedText, 0.4)};
}

void paintSceneLabels(QPainter& painter, const QRectF& area, const Scene& scene, const Camera& camera,
                      const Theme& theme)
{
    const Projection projection = scene.projection(camera, area.size());
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    paintBounds(painter, area, scene.bounds, projection, theme);
    paintOrientation(painter, orientationOrigin(area), projection, theme);
    std::vector<std::pair<QPointF, PointLabel>> labels;
    labels.reserve(scene.model.labels.size());
    for (const auto& [point, label] : scene.model.labels)
        labels.emplace_back(area.topLeft() + projection.pixelOf(point), label);
    paintPointLabels(painter, area, labels, theme);
    if (scene.ray) {
        painter.setClipRect(area, Qt::IntersectClip);
        paintRay(painter, *scene.ray, scene.framed(),
                 [&](const Vec3& point) { return area.topLeft() + projection.pixelOf(point); });
    }
    painter.restore();
}

} // namespace tensorscope::nerf
