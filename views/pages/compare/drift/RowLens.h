#pragma once

#include "views/pages/compare/drift/DriftPicture.h"

namespace tensorscope {

/// Beside the pointer and within `bounds`: the rows around one, large enough for their names and values.
void paintRowLens(QPainter& painter, const DriftPicture& picture, CellPlace place, QPointF pointer,
                  const QRectF& bounds, const Theme& theme);

} // namespace tensorscope
