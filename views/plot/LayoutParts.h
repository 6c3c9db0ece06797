#pragma once

#include "views/plot/FigureLayout.h"

// How the text, ticks, legends and colour bars around the panels are placed.
namespace tensorscope {

using PlacedAxis = FigureLayout::PlacedAxis;

inline constexpr double textLine = 16;
/// From an axis to its ticks' labels, and the height of both below it.
inline constexpr double tickGap = 6;
inline constexpr double tickRowHeight = 19;
inline constexpr double barGap = 12;

QString elided(const QString& text, int fontSize, double width);
PlacedAxis ticksAlong(const Axis& axis, double length, Qt::Orientation direction, bool hasLabels);
/// Drops the labels of an upright axis that would meet, elides those past `mostWidth`, and gives their width.
double fitUpright(PlacedAxis& axis, double length, double mostWidth = 1000);
/// Drops the labels below `rect` that would leave `free`, which then begins after the last one.
void fitLevel(PlacedAxis& axis, const QRectF& rect, Interval& free);
std::vector<LegendEntry> keysOf(const SpecialValues& special);
/// Places the title, the footnotes and the legend, and gives the room between them.
QRectF placeFrame(FigureLayout& layout, const Figure& figure, const std::vector<LegendEntry>& legend);
/// Enough for its finest ticks, so that a panel's width does not depend on its height.
double uprightBarWidth(const ColorBar& bar);
/// From the top of `room` down: the name, the bar, and the keys of special values. Gives the width they need.
double placeUprightBar(FigureLayout& layout, const ColorBar& bar, QRectF room);

} // namespace tensorscope
