#pragma once

#include "views/export/SheetSpec.h"

namespace tensorscope {

struct SheetPanel {
    FigureRecipe recipe;
    /// Only its labelFields() count.
    FigureOptions labels;
};

/// Throws if a sheet cannot have so many.
void requirePanelCount(std::size_t count);

/// The panels' figures in a grid, with their marks and, where that is truthful, one legend. The style's
/// labels and limits go to the panels that have none of their own. For a worker.
Painting sheetPainting(const std::vector<SheetPanel>& panels, const SheetSpec& spec, const FigureStyle& style,
                       const Task& task);

} // namespace tensorscope
