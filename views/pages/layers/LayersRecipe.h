#pragma once

#include "model/layers/LayersSpec.h"
#include "views/export/FigureRecipe.h"

namespace tensorscope {

/// The layer table as a figure, and as CSV, Markdown and text. `load` runs on a worker.
FigureRecipe layersRecipe(const std::function<CatalogPointer(const Task&)>& load, const LayersSpec& spec);

} // namespace tensorscope
