#pragma once

#include "views/pages/layers/graph/Drawing.h"

namespace tensorscope {

/// In the drawing's own coordinates. What lies outside `visible` is left out.
void paintDrawing(QPainter& painter, const Drawing& drawing, const Theme& theme, const QRectF& visible,
                  std::optional<int> hovered = {}, bool showsText = true);

} // namespace tensorscope
