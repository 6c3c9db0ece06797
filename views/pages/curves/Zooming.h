#pragma once

#include "model/curves/ChartSpec.h"
#include "views/plot/Figure.h"

namespace tensorscope {

/// What a gesture, given in a plot's pixels, makes of its zoom. A y axis that fits its data goes on doing so,
/// unless the gesture is plainly meant for it.
struct Zooming {
    Zoom zoom;
    /// As they are drawn, which may be a gesture behind `zoom`.
    const Panel& axes;
    QRectF area;
    bool zoomsY = true;

    /// A flat box zooms x alone, and a narrow one y alone.
    void toBox(const QRectF& box);
    /// Beside the plot, on the labels of a y axis, it zooms that axis.
    void about(QPointF centre, double factor);
    void pan(QPointF distance);
};

} // namespace tensorscope
