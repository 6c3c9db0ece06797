#pragma once

#include "views/plot/FigurePainter.h"
#include "views/slice/Pane.h"
#include "views/slice/RayMarks.h"

namespace tensorscope::nerf {

/// The chart of one pixel's ray. A click or a drag in it asks for the crosshair at that point of the ray.
class RayPane : public Pane {
    Q_OBJECT

public:
    explicit RayPane(QWidget* parent = nullptr);

    /// The trace is null until it is ready. The crosshair is marked where it lies on the ray.
    void display(RayPointer trace, const ValueScale& densities, const Vec3& crosshair);
    const RayPointer& trace() const { return m_trace; }
    /// Where a depth is drawn.
    QPointF pixelOf(double t) const;

signals:
    void pointAsked(tensorscope::nerf::Vec3 point);
    void closeAsked();
    /// The sample under the pointer; empty when that leaves.
    void readout(QString text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Figure figure() const;
    /// Null if there is none.
    const RayTrace::Sample* sampleNear(QPointF pixel) const;
    /// How finely a point of the ray is worth telling.
    double precision() const;
    void pick(QPointF pixel);
    void hover(QPointF pixel);

    RayPointer m_trace;
    ValueScale m_densities;
    Vec3 m_crosshair = Vec3::Zero();
    FigurePainter m_painter;
};

} // namespace tensorscope::nerf
