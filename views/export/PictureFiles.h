#pragma once

#include "model/nerf/Rendering.h"
#include "views/export/FigureRecipe.h"

namespace tensorscope::nerf {

/// A render's colour or depth, pixel for pixel, as `.png` and `.npy`. `render` runs on the worker.
std::vector<DataFile> pictureFiles(const std::function<Picture(const Task&)>& render, bool showsDepth);

} // namespace tensorscope::nerf
