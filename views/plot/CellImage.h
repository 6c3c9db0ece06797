#pragma once

#include <QPainter>

namespace tensorscope {

/// Stretches one pixel a cell over `target` with hard edges, also in PDF and SVG viewers, which like to blur.
/// Only what lies in `area` is drawn, so `target` may be of any size.
void paintCells(QPainter& painter, const QRectF& target, const QImage& cells, const QRectF& area);

} // namespace tensorscope
