#pragma once

#include "model/curves/ShownRuns.h"
#include "views/export/FigureRecipe.h"

namespace tensorscope {

/// The picture and data of ridges, images, text or sound, without a name or command. Throws for other kinds.
FigureRecipe summaryRecipe(const std::shared_ptr<const ShownRuns>& runs, SeriesKind kind,
                           const ChartSpec& spec);

} // namespace tensorscope
