#pragma once

#include "views/plot/Figure.h"

namespace tensorscope {

/// The figure with the title, labels, limits and legend that its style asks for. Its style then asks for no
/// more, so a second call changes nothing. An edit that the figure cannot take becomes a remark. `report`
/// learns which it can take.
Figure edited(Figure figure, FigureReport* report = nullptr);

/// Whether an axis is one of numbers, as opposed to cells or names, so that it can take other limits.
inline bool isNumeric(const Axis& axis)
{
    return !axis.ticks && (axis.isShown || axis.hasGrid);
}

} // namespace tensorscope
