#pragma once

#include "model/inference/Resize.h"

// Resizing where a file spells out the filter and the grid. For the usual kinds, resize() is enough.
namespace tensorscope::inference {

struct Filter {
    enum class Kind { Nearest, Linear, Cubic };
    /// Which neighbour is the nearest.
    enum class Rounding { HalfDown, HalfUp, Down, Up };

    Kind kind = Kind::Linear;
    Rounding rounding = Rounding::Down;
    /// Keys' a: -0.75 in PyTorch and OpenCV, and -0.5 in Pillow and in PyTorch's antialiasing.
    double cubicCoefficient = -0.75;
    /// For antialiasing: the old samples that a new one covers, where that is more than 1.
    double width = 1;
    /// Whether samples past the edges take no part. Otherwise they repeat the edge.
    bool excludesOutside = false;
};

/// Where `to` new samples lie among `from` old ones, which lie at 0, 1, 2… `scale` is the new size over the
/// old, before that was rounded.
std::vector<float> samplePlaces(std::int64_t from, std::int64_t to, float scale, Alignment alignment);

/// The values of one axis at those places. Only Nearest keeps an integer dtype.
Array resample(const Array& x, std::int64_t axis, const std::vector<float>& places, const Filter& filter);

} // namespace tensorscope::inference
