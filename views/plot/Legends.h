#pragma once

#include "views/plot/FigureLayout.h"

namespace tensorscope {

/// At the foot of `room`, in as many columns as fit. Long names are elided, and entries that would crowd out
/// the panels are counted.
FigureLayout::PlacedLegend elidedLegend(const QRectF& room, const std::vector<LegendEntry>& all);

/// Every entry in full, at the origin and no larger than `most`; none if that cannot be. It has as few rows
/// as it can, or if it `isUpright`, as few columns.
std::optional<FigureLayout::PlacedLegend> wholeLegend(QSizeF most, const std::vector<LegendEntry>& all,
                                                      bool isUpright);

/// From one row of a legend to the next.
inline int legendPitch(int fontSize)
{
    return fontSize == tickFontSize ? legendLineHeight : fontSize + 3;
}

} // namespace tensorscope
