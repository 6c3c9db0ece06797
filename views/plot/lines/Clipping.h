#pragma once

#include <QPolygonF>

#include <vector>

// Shapes are cut to the plot before they are drawn: Qt's SVG writer ignores clip regions, and its
// rasteriser is slow with points that a deep zoom has put far outside.
namespace tensorscope {

/// The parts of a line that lie in the box. A line of one point stays one.
void appendClippedLine(std::vector<QPolygonF>& parts, const QPolygonF& line, const QRectF& box);
QPolygonF clippedPolygon(QPolygonF polygon, const QRectF& box);

} // namespace tensorscope
