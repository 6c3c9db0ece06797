#pragma once

#include "views/pages/compare/drift/DriftPicture.h"
#include "views/plot/Figure.h"

namespace tensorscope {

/// Rows that are lower have no room for a name each.
inline constexpr double lowestNamedRow = 9;

/// The cells are its last panel, below the curve if there is one.
Figure driftFigure(const DriftPicturePointer& picture, const FigureStyle& style, const Theme& theme);

QRectF driftCellRect(const DriftPicture& picture, const QRectF& cells, CellPlace place);

/// "step 100 to 200", or "step 200"; empty for a lone file.
QString driftStepsText(const Drift& drift, const DriftCell& cell, std::size_t column);

} // namespace tensorscope
