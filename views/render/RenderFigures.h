#pragma once

#include "views/export/FigureRecipe.h"
#include "views/render/Rendered.h"
#include "views/slice/ResolvedSpec.h"

// The exported pictures of a field's colour. These run on a worker.
namespace tensorscope::nerf {

/// From the spec's viewpoint, in the pixels that an area of that many points has in a figure. `turn` carries
/// the camera that share of the way around a turntable.
Rendered renderedFor(const ResolvedSpec& resolved, QSizeF area, double turn, const FigureStyle& style,
                     const Task& task);

/// The render alone, with no title.
Painting renderPainting(const ResolvedSpec& resolved, double turn, const FigureStyle& style,
                        const Task& task);
/// A training camera's render, its photograph and their difference. Throws if there is no photograph.
Painting photographPainting(const ResolvedSpec& resolved, const FigureStyle& style, const Task& task);
/// The chart of `resolved.ray`, which must be there.
Painting rayPainting(const ResolvedSpec& resolved, const FigureStyle& style);

} // namespace tensorscope::nerf
