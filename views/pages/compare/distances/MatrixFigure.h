#pragma once

#include "model/compare/Distances.h"
#include "views/export/FigureRecipe.h"
#include "views/pages/compare/CellTable.h"

namespace tensorscope {

CellTable distanceTable(const Distances& distances, const Theme& theme);
Figure matrixFigure(const Distances& distances, const FigureStyle& style, const Theme& theme);

} // namespace tensorscope
