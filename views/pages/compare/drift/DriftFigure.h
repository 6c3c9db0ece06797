#pragma once

#include "views/pages/compare/drift/DriftPicture.h"
#include "views/plot/Figure.h"

namespace tensorscope {

/// The cells are its last panel, below the curve if there is one.
Figure driftFigure(const DriftPicturePointer& picture, const FigureStyle& style, const Theme& theme);

/// `position` counts the picture's rows.
QRectF driftCellRect(const DriftPicture& picture, const QRectF& cells, std::size_t position,
                     std::size_t column);

/// The drift map of a run as the workspace has it, and its numbers. `measured` saves reading the checkpoints
/// again; it must be of that run.
FigureRecipe driftRecipe(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run,
                         const std::shared_ptr<const Drift>& measured = {});

} // namespace tensorscope
