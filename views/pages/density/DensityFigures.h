#pragma once

#include "views/export/FigureRecipe.h"
#include "views/slice/ResolvedSpec.h"

// The exported pictures. These run on a worker.
namespace tensorscope::nerf {

/// One slice, or several side by side under one colour bar.
Painting slicesPainting(const ResolvedSpec& resolved, const std::vector<Plane>& planes, int usualResolution,
                        Cache& cache, const Task& task);
Painting scenePainting(const ResolvedSpec& resolved, const FigureStyle& style, Cache& cache,
                       const Task& task);

} // namespace tensorscope::nerf
