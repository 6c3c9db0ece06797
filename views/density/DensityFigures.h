#pragma once

#include "views/density/Setting.h"
#include "views/export/FigureRecipe.h"

// The exported pictures. These run on a worker.
namespace tensorscope::nerf {

/// One slice, or several side by side under one colour bar.
Painting slicesPainting(const Setting& setting, const std::vector<Plane>& planes, int usualResolution,
                        Cache& cache, const Task& task);
Painting scenePainting(const Setting& setting, const FigureStyle& style, Cache& cache, const Task& task);

} // namespace tensorscope::nerf
