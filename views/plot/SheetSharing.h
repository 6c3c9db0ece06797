#pragma once

#include "views/export/SheetSpec.h"
#include "views/plot/Figure.h"

// What the panels of a sheet have in common.
namespace tensorscope {

/// One panel with two numeric axes and no shape of its own, so that it can line up with others.
bool isChart(const Figure& figure);

/// One legend for all. None if it would mislead: two figures use one look for different things.
std::optional<std::vector<LegendEntry>> commonLegend(const std::vector<Figure>& figures);

/// The range that holds the axis of that chart and of every like one. Those with typed limits stay apart.
std::optional<Interval> sharedRange(const std::vector<Figure>& figures,
                                    const std::vector<FigureStyle>& styles, std::size_t index,
                                    Qt::Orientation direction, SheetSpec::Sharing sharing);

/// Makes charts the panels of `sheet`, so that their axes line up. A shared axis is labelled only once.
void mergeCharts(Figure& sheet, const std::vector<Figure>& charts, int columns, SheetSpec::Sharing sharing);

} // namespace tensorscope
