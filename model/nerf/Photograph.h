#pragma once

#include "model/nerf/Rendering.h"

namespace tensorscope {
class Tensor;
}

namespace tensorscope::nerf {

/// A training camera's picture.
class Photograph {
public:
    /// `[height, width, channels]` from 0 to 255: grey, RGB or RGBA.
    explicit Photograph(const Tensor& pixels);

    QSize size() const { return m_size; }
    /// As a trainer sees it: laid over the background, and with each pixel the mean of those that it covers.
    Picture over(const Rgb& background, QSize size) const;

private:
    Rgb colourAt(int column, int row, const Rgb& background) const;

    QSize m_size;
    int m_channels;
    std::vector<std::byte> m_bytes;
};

} // namespace tensorscope::nerf
