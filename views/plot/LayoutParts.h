#pragma once

#include "views/plot/FigureLayout.h"

// How the ticks, the axes' names and the colour bars around the panels are placed. Where `remarks` is given,
// the figure is for a file: text is wrapped, and what still cannot be whole is said there.
namespace tensorscope {

using PlacedAxis = FigureLayout::PlacedAxis;

inline constexpr double textLine = 16;
/// From an axis to its ticks' labels, and the height of both below it.
inline constexpr double tickGap = 6;
inline constexpr double tickRowHeight = 19;
inline constexpr double barGap = 12;

/// Gives the axis its name, and the depth that the name takes.
double fitName(PlacedAxis& axis, const QString& name, double length, QStringList* remarks);
PlacedAxis ticksAlong(const Axis& axis, double length, Qt::Orientation direction, bool hasLabels);
/// Drops the labels of an upright axis that would meet, fits the others to `mostWidth`, and gives their
/// width.
double fitUpright(PlacedAxis& axis, double length, double mostWidth = 1000, QStringList* remarks = nullptr);
/// The ticks below `rect`, without the labels that would leave `free`, which then begins after the last one.
PlacedAxis levelTicks(const Axis& axis, const QRectF& rect, Interval& free);
std::vector<LegendEntry> keysOf(const SpecialValues& special);
/// Enough for its finest ticks, so that a panel's width does not depend on its height.
double uprightBarWidth(const ColorBar& bar);
/// From the top of `room` down: the name, the bar, and the keys of special values. Gives the width they need.
double placeUprightBar(FigureLayout& layout, const ColorBar& bar, QRectF room,
                       QStringList* remarks = nullptr);

} // namespace tensorscope
