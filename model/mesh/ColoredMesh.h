#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace tensorscope {

/// Triangles, or without any, a cloud of points.
struct ColoredMesh {
    std::vector<std::array<float, 3>> points;
    /// One for each point, or none.
    std::vector<std::array<std::uint8_t, 3>> colors;
    std::vector<std::array<std::int32_t, 3>> triangles;
};

} // namespace tensorscope
