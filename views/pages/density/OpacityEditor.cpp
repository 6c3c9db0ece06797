#include "views/pages/density/OpacityEditor.h"

#include "model/nerf/Geometry.h"
#include "views/plot/Bars.h"
#include "views/plot/HistogramStrip.h"
#include "views/plot/PlotGestures.h"

namespace tensorscope::nerf {

OpacityEditor::OpacityEditor()
{
    setAccessibleName(tr("Opacity curve"));
    setFixedHeight(96);

    auto* gestures = new PlotGestures(this);
    gestures->setWheelTest([](Qt::KeyboardModifiers) { return false; });
    gestures->setGrabTest([this](QPointF pixel) {
        const auto distance = [&](const OpacityCurve::Point& point) {
            return QLineF(pixelOf(point), pixel).length();
        };
        m_dragged = std::ranges::min_element(m_curve.points, {}, distance) - m_curve.points.begin();
        return true;
    });
    connect(gestures, &PlotGestures::grabbed, this, &OpacityEditor::drag);
    connect(gestures, &PlotGestures::clicked, this, &OpacityEditor::addOrRemove);
    connect(gestures, &PlotGestures::hovered, this,
            [this](QPointF pixel) { setCursor(pointNear(pixel) ? Qt::SizeAllCursor : Qt::CrossCursor); });
    connect(gestures, &PlotGestures::zoomed, this, [this](const ZoomGesture& gesture) {
        if (gesture.kind == ZoomGesture::Kind::Reset)
            emit curveAsked(std::nullopt);
    });
}

void OpacityEditor::display(std::vector<std::int64_t> counts, const ColorScale& colors, OpacityCurve curve)
{
    m_counts = std::move(counts);
    m_colors = colors;
    m_curve = std::move(curve);
    Panel panel = Panel::bare(std::bind_front(&OpacityEditor::paintContent, this));
    panel.x = {colors.scale()};
    setFigure({.panels = {panel}, .padding = {8, 0, 8, 0}});
}

QPointF OpacityEditor::pixelOf(const OpacityCurve::Point& point) const
{
    const QRectF plot = area();
    return {plot.left() + placeOn(m_colors.scale(), point.density) * plot.width(),
            plot.bottom() - point.opacity * plot.height()};
}

OpacityCurve::Point OpacityEditor::pointAt(QPointF pixel) const
{
    const QRectF plot = area();
    return {shortestValueAt(m_colors.scale(), (pixel.x() - plot.left()) / plot.width(), plot.width()),
            roundedTo(std::clamp((plot.bottom() - pixel.y()) / plot.height(), 0.0, 1.0), 0.01)};
}

std::optional<std::size_t> OpacityEditor::pointNear(QPointF pixel) const
{
    constexpr double reach = 7;
    for (std::size_t index = 0; index < m_curve.points.size(); ++index) {
        if (QLineF(pixelOf(m_curve.points[index]), pixel).length() < reach)
            return index;
    }
    return std::nullopt;
}

OpacityCurve OpacityEditor::shortened() const
{
    // Only the automatic curve has long numbers. It has two points, far apart, so they keep their order.
    if (m_curve.points.size() != 2 || pointNear(pixelOf(m_curve.points[1])) != 1U)
        return m_curve;
    return {{pointAt(pixelOf(m_curve.points[0])), pointAt(pixelOf(m_curve.points[1]))}};
}

void OpacityEditor::addOrRemove(QPointF pixel)
{
    OpacityCurve curve = shortened();
    std::vector<OpacityCurve::Point>& points = curve.points;
    if (const auto hit = pointNear(pixel)) {
        if (points.size() == 2)
            return;
        points.erase(points.begin() + std::ptrdiff_t(*hit));
    } else {
        const OpacityCurve::Point added = pointAt(pixel);
        points.insert(std::ranges::upper_bound(points, added.density, {}, &OpacityCurve::Point::density),
                      added);
    }
    emit curveAsked(curve);
}

void OpacityEditor::drag(QPointF pixel)
{
    OpacityCurve curve = shortened();
    std::vector<OpacityCurve::Point>& points = curve.points;
    if (m_dragged >= points.size())
        return;
    OpacityCurve::Point moved = pointAt(pixel);
    if (m_dragged > 0)
        moved.density = std::max(moved.density, points[m_dragged - 1].density);
    if (m_dragged + 1 < points.size())
        moved.density = std::min(moved.density, points[m_dragged + 1].density);
    points[m_dragged] = moved;
    emit curveAsked(curve);
}

void OpacityEditor::paintContent(QPainter& painter, const QRectF& area, const Theme& theme) const
{
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(theme.mutedText, 0.28));
    painter.drawPolygon(barOutline(area, m_counts));
    for (int x = 0; x < area.width(); ++x) {
        const double height = m_curve.at(x / area.width(), m_colors.scale()) * area.height();
        painter.fillRect(QRectF(area.left() + x, area.bottom() - height, 1, height),
                         withAlpha(m_colors.colorAt(x / area.width()), 0.6));
    }

    QPolygonF line;
    for (const OpacityCurve::Point& point : m_curve.points)
        line << pixelOf(point);
    painter.setClipping(false);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme.accent, 1.5));
    painter.drawLine(QPointF(area.left(), line.front().y()), line.front());
    painter.drawPolyline(line);
    painter.drawLine(line.back(), QPointF(area.right(), line.back().y()));
    painter.setBrush(theme.canvas);
    for (const QPointF& handle : line)
        painter.drawEllipse(handle, 3.5, 3.5);
}

} // namespace tensorscope::nerf
