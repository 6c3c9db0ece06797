#pragma once

#include "model/nerf/OpacityCurve.h"
#include "views/plot/PlotWidget.h"

namespace tensorscope::nerf {

/// The volume rendering's opacity, as a curve over the density's histogram. Dragging moves a point; a click
/// adds one, or removes the one under it. It holds no state: its owner answers curveAsked() with display().
class OpacityEditor : public PlotWidget {
    Q_OBJECT

public:
    OpacityEditor();

    /// The buckets are of equal width on the colours' scale.
    void display(std::vector<std::int64_t> counts, const ColorScale& colors, OpacityCurve curve);
    const OpacityCurve& curve() const { return m_curve; }
    QPointF pixelOf(const OpacityCurve::Point& point) const;

signals:
    /// None, after a double click, asks for the curve that follows the threshold.
    void curveAsked(const std::optional<tensorscope::nerf::OpacityCurve>& curve);

private:
    void paintContent(QPainter& painter, const QRectF& area, const Theme& theme) const;
    std::optional<std::size_t> pointNear(QPointF pixel) const;
    OpacityCurve::Point pointAt(QPointF pixel) const;
    /// The curve, in no more digits than the pixels tell apart.
    OpacityCurve shortened() const;
    void addOrRemove(QPointF pixel);
    void drag(QPointF pixel);

    std::vector<std::int64_t> m_counts;
    ColorScale m_colors;
    OpacityCurve m_curve;
    std::size_t m_dragged = 0;
};

} // namespace tensorscope::nerf
