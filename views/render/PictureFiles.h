#pragma once

#include "model/nerf/Rendering.h"
#include "views/export/FigureRecipe.h"

#include <QImage>

namespace tensorscope::nerf {

/// `colorOf` is given each pixel's index, row by row.
QImage imageOfPixels(QSize size, const std::function<QRgb(std::size_t)>& colorOf);
/// NaN is pink, as in slices.
QImage colourImage(const Picture& picture);

/// A render's colour or depth, pixel for pixel, as `.png` and `.npy`. `render` runs on the worker.
std::vector<DataFile> pictureFiles(const std::function<Picture(const Task&)>& render, bool showsDepth);

} // namespace tensorscope::nerf
