#pragma once

#include "views/plot/Figure.h"
#include "views/slice/RayMarks.h"

class QIODevice;

namespace tensorscope::nerf {

/// Gives the figure a panel: density and weight along a ray, over a ribbon of its colours. `densities` is the
/// slices' scale, which is extended where the ray has more.
Figure rayFigure(Figure figure, const RayPointer& trace, const ValueScale& densities, const Theme& theme);
/// Such as `depth 3.91, 98% opaque`.
QString raySummary(const RayTrace& trace);
/// `t,x,y,z,density,weight,red,green,blue`, with every sample.
void writeRayCsv(QIODevice& file, const RayTrace& trace);

} // namespace tensorscope::nerf
