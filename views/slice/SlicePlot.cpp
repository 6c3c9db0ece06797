#include "views/slice/SlicePlot.h"

#include "views/plot/CellImage.h"

#include <QPainterPath>

namespace tensorscope::nerf {

QColor planeColor(std::optional<int> axis, const Theme& theme)
{
    // Vermilion, green and blue as colour-blind people can tell them apart, and violet.
    constexpr std::array<QRgb, 4> onLight{0xe0592a, 0x0fa37f, 0x2f7fe8, 0x9a5fd6};
    constexpr std::array<QRgb, 4> onDark{0xff7d52, 0x35cfa5, 0x62a6ff, 0xbd8cf5};
    return (theme.isDark ? onDark : onLight)[axis.value_or(3)];
}

SlicePlot::SlicePlot(const Plane& plane, const Box& bounds, const SliceZoom& zoom, const QRectF& area)
    : m_plane(plane)
    , m_bounds(bounds)
    , m_window(zoom.windowOn(plane, bounds))
    , m_rect(area)
{
}

QTransform SlicePlot::toPixels() const
{
    const double across = m_rect.width() / m_window.u.size();
    const double up = m_rect.height() / m_window.v.size();
    return {
        across, 0, 0, -up, m_rect.left() - m_window.u.low * across, m_rect.bottom() + m_window.v.low * up};
}

QPointF SlicePlot::pixelOf(const Vec3& point) const
{
    return toPixels().map(QPointF(point.dot(m_plane.u()), point.dot(m_plane.v())));
}

Vec3 SlicePlot::pointAt(QPointF pixel) const
{
    return m_plane.pointAt(m_window.u.at((pixel.x() - m_rect.left()) / m_rect.width()),
                           m_window.v.at((m_rect.bottom() - pixel.y()) / m_rect.height()));
}

void SlicePlot::paintPicture(QPainter& painter, const SlicePicture& picture) const
{
    painter.save();
    painter.setClipRect(m_rect, Qt::IntersectClip);
    const QTransform transform = toPixels();
    const SliceWindow& cover = picture.cover;
    QRectF target(transform.map(QPointF(cover.u.low, cover.v.high)),
                  transform.map(QPointF(cover.u.high, cover.v.low)));
    if (picture.cells.width() == 1)
        target = {m_rect.left(), target.top(), m_rect.width(), target.height()};
    if (picture.cells.height() == 1)
        target = {target.left(), m_rect.top(), target.width(), m_rect.height()};

    paintCells(painter, target, picture.cells, m_rect);

    QPainterPath contour;
    for (const QLineF& line : picture.contour) {
        const QLineF placed = transform.map(line);
        if (m_rect.contains(placed.center())) {
            contour.moveTo(placed.p1());
            contour.lineTo(placed.p2());
        }
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(picture.contourColor,
                        std::min({0.8, m_rect.width() / 250, 1 / painter.device()->devicePixelRatio()}),
                        Qt::SolidLine, Qt::RoundCap));
    painter.setBrush(Qt::NoBrush);
    if (!contour.isEmpty())
        painter.drawPath(contour);

    // An oblique slice is a rectangle around the box's section; what lies outside the box is veiled.
    if (!m_plane.axis()) {
        QPolygonF section;
        for (const Vec3& corner : m_plane.sectionOf(m_bounds))
            section << pixelOf(corner);
        QPainterPath outside;
        outside.addRect(m_rect);
        outside.addPolygon(section.intersected(QPolygonF(m_rect)));
        painter.fillPath(outside, QColor(128, 134, 146, 150));
    }
    painter.restore();
}

Panel slicePanel(const Plane& plane, const Box& bounds, const SliceZoom& zoom, const SlicePointer& picture,
                 const RayPointer& ray)
{
    const SliceWindow window = zoom.windowOn(plane, bounds);
    const std::optional<int> axis = plane.axis();
    const auto paint = [=](QPainter& painter, const QRectF& area, const Theme& theme) {
        painter.fillRect(area, theme.panel);
        const SlicePlot plot(plane, bounds, zoom, area);
        if (picture)
            plot.paintPicture(painter, *picture);
        if (ray) {
            painter.setClipRect(area, Qt::IntersectClip);
            paintRay(painter, *ray, bounds, std::bind_front(&SlicePlot::pixelOf, &plot));
        }
    };
    return {.x = {.scale = ValueScale(window.u), .label = axis ? axisName(axis == 0 ? 1 : 0) : "u"},
            .y = {.scale = ValueScale(window.v), .label = axis ? axisName(axis == 2 ? 1 : 2) : "v"},
            .paint = paint,
            // A sliver would show nothing, so it alone is stretched.
            .aspect = std::clamp(window.u.size() / window.v.size(), 1 / 6.0, 6.0)};
}

} // namespace tensorscope::nerf
