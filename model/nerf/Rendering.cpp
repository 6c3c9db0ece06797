#include "model/nerf/Rendering.h"

#include "model/nerf/DensityField.h"

namespace tensorscope::nerf {

Picture Picture::blank(QSize size)
{
    if (size.isEmpty())
        throw Error(Text::tr("a picture needs at least one pixel"));
    requireRoom({size.height(), size.width(), 1}, 5);
    const std::size_t pixels = std::size_t(size.width()) * std::size_t(size.height());
    return {size, std::vector<float>(3 * pixels), std::vector<float>(pixels), std::vector<float>(pixels)};
}

void Picture::setPixel(std::int64_t index, const Rgb& seen, float pixelDepth, float pixelOpacity,
                       const Rgb& background)
{
    // std::clamp lets a NaN through, as the frameworks do.
    for (int channel = 0; channel < 3; ++channel)
        colour[3 * index + channel] =
            std::clamp(seen[channel] + (1 - pixelOpacity) * background[channel], 0.0F, 1.0F);
    depth[index] = pixelDepth;
    opacity[index] = pixelOpacity;
}

} // namespace tensorscope::nerf
