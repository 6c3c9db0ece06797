#pragma once

#include "views/plot/FigureParts.h"

// Keys to a figure's colours that lie along a row, for where there is no room beside the plot.
namespace tensorscope {

inline constexpr int horizontalColorBarHeight = 28;
inline constexpr int keyRowHeight = 18;

/// A horizontal bar as wide as `area`, with its ticks below it.
void paintHorizontalColorBar(QPainter& painter, const QRectF& area, const ColorScale& colors,
                             const Theme& theme);

/// A swatch and a name for each, ending at the right of `area`. Gives the width that they took.
double paintSpecialKeyRow(QPainter& painter, const QRectF& area, SpecialValues special, const Theme& theme);

} // namespace tensorscope
