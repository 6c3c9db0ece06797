#pragma once

#include "model/projection/Projection.h"
#include "views/export/FigureRecipe.h"

namespace tensorscope {

/// What the Tensor page shows. `spec` is that for this tensor.
ProjectionRequest projectionRequestOf(const TensorStep& tensor, const ProjectionSpec& spec);

FigureRecipe projectionRecipe(const ProjectionRequest& request, const ProjectionSpec& spec);

} // namespace tensorscope
