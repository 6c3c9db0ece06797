#pragma once

#include "model/curves/ChartSpec.h"
#include "views/plot/Figure.h"
#include "views/plot/PlotGestures.h"

namespace tensorscope {

/// What a gesture makes of a chart's zoom. `axes` are as they are drawn, which may be a gesture behind.
/// A y axis that fits its data goes on doing so, unless the gesture is plainly meant for it: a box that is
/// not flat, or the wheel over its labels.
Zoom zoomedBy(const ZoomGesture& gesture, Zoom zoom, const Panel& axes, const QRectF& area, bool zoomsY);

} // namespace tensorscope
