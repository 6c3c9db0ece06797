#pragma once

#include "views/export/Table.h"
#include "views/plot/Figure.h"

namespace tensorscope {

/// Gives a figure for a file the table as its panel, with the last column set to the right. No cell is cut:
/// the type shrinks, cells wrap, and the table goes on in further blocks. Then the columns in `dispensable`
/// go, in that order, and at last the later rows; a footnote counts those.
Figure tableFigure(Figure figure, QSizeF size, Table table, const QStringList& dispensable);

} // namespace tensorscope
