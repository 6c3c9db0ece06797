#pragma once

#include "model/inference/Array.h"

namespace tensorscope::inference {

/// Antialiased is linear when it enlarges, and averages what it covers when it shrinks.
enum class Sampling { Nearest, Linear, Antialiased };

/// What the old and the new grid have in common: their outer edges (so-called half-pixel centres), their
/// first and last samples, or only their first.
enum class Alignment { Edges, Corners, Origin };

/// Resizes one axis. For a picture, call it for the width and then the height, which rounds as the
/// frameworks do. Only Nearest keeps an integer dtype.
Array resize(const Array& x, std::int64_t axis, std::int64_t size, Sampling sampling,
             Alignment alignment = Alignment::Edges);

} // namespace tensorscope::inference
