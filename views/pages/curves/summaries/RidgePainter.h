#pragma once

#include "model/curves/summaries/Ridges.h"
#include "views/plot/Figure.h"

namespace tensorscope {

/// Values across, and steps downwards, with room at the top for the first ridge to rise into.
/// Later steps stand in front, and are stronger in colour. The panel refers to the picture, which must
/// outlive it.
Panel ridgePlot(const RidgePicture& picture, const RidgePanel& panel, bool withLabels);

/// One ridge's whole outline, also where others hide it.
void paintRidgeOutline(QPainter& painter, const QRectF& area, const RidgePicture& picture, const Ridge& ridge,
                       const QColor& color);
/// The ridge that is seen at a point, or else the one that stands nearest.
const Ridge& ridgeAt(const QRectF& area, const RidgePicture& picture, const RidgePanel& panel, QPointF point);

} // namespace tensorscope
