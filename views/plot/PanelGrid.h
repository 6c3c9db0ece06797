#pragma once

#include "views/plot/FigureLayout.h"

namespace tensorscope {

enum class GridDetail { PanelsOnly, WithoutTicks, WithoutAxisNames, Full };

/// One way to lay a figure out, of those that layOut() chooses from.
struct GridPlan {
    GridDetail detail = GridDetail::Full;
    bool hasBarsBelow = false;
    /// Added to the columns that seem best, for a figure that leaves them open.
    int extraColumns = 0;
};

FigureLayout layOutGrid(const Figure& figure, const QRectF& bounds, const GridPlan& plan);

} // namespace tensorscope
