#pragma once

#include "views/plot/FigureLayout.h"

// What lies around the grid of panels: the title, the footnotes and the legend.
namespace tensorscope {

/// Gives the room that they leave.
QRectF placeFrame(FigureLayout& layout, const Figure& figure, const std::vector<LegendEntry>& legend);
/// For a legend in a corner, once the panels have their places. It goes in the panel in that corner.
void placeInnerLegend(FigureLayout& layout, const Figure& figure);

} // namespace tensorscope
