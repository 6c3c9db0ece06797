#pragma once

#include "views/export/FigureRecipe.h"
#include "views/pages/compare/drift/DriftPicture.h"

namespace tensorscope {

/// `style` gives only the title.
void paintDrift(QPainter& painter, const QRectF& area, const DriftPicture& picture, const Theme& theme,
                const FigureStyle& style = {});

/// `position` counts the picture's rows.
QRectF driftCellRect(const DriftPicture& picture, const QRectF& cells, std::size_t position,
                     std::size_t column);

/// The drift map of a run as the workspace has it, and its numbers. `measured` saves reading the checkpoints
/// again; it must be of that run.
FigureRecipe driftRecipe(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run,
                         const std::shared_ptr<const Drift>& measured = {});

} // namespace tensorscope
