#pragma once

#include "model/diagram/GraphChoice.h"
#include "views/export/FigureRecipe.h"

namespace tensorscope {

/// The whole drawing as a figure, and its boxes' numbers as CSV. A name that the graph lacks is an error.
FigureRecipe graphRecipe(const GraphChoice& choice);
/// For the page. Without a size the command takes the drawing's own, so this one's always has the
/// workspace's.
FigureRecipe graphRecipe(const Snapshot& snapshot, const Workspace& workspace, const TensorAddress& part);

/// In points, of a figure that shows the drawing unscaled. It lays the graph out.
QSizeF graphFigureSize(const GraphChoice& choice, const Task& task);

} // namespace tensorscope
