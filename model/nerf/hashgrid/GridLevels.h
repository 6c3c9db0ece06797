#pragma once

#include "model/core/Interval.h"

#include <QString>

#include <cstdint>
#include <optional>
#include <vector>

// How each program lays out the levels of a multiresolution hash grid. Scales are worked out in float32, as
// they do it: a last bit decides between 2047 and 2048 cells.
namespace tensorscope::nerf {

struct GridLevel {
    /// A point `u` in 0 … 1 lies at `u * scale + shift`, in cells.
    float scale = 1;
    float shift = 0;
    /// The vertices along a side, where each has a row of its own; 0 where they are hashed.
    std::uint32_t side = 0;
    /// A power of two, where they are hashed.
    std::uint32_t rows = 0;
};

using GridLevels = std::vector<GridLevel>;

struct GridShape {
    static constexpr Interval allowedLevels{1, 128};
    static constexpr Interval allowedLog2Rows{3, 30};
    static constexpr Interval allowedResolutions{1, 1 << 22};

    int levels = 16;
    /// In each row.
    int features = 2;
    int log2Rows = 19;
    int base = 16;
    /// From one level's resolution to the next.
    float growth = 2;

    /// Sets the growth.
    void endAt(double finest);
    /// Throws if it cannot be evaluated.
    void requireUsable() const;
    /// For users.
    QString description() const;
};

std::int64_t rowCount(const GridLevels& levels);

/// tiny-cuda-nn's. Where a scale is on the edge of a whole number, processors differ on that level's size, so
/// this takes the side that comes to `values`, if one does.
GridLevels fusedLevels(const GridShape& shape, std::int64_t values);
/// torch-ngp's, from each level's first row and the total. Throws if they do not fit the shape.
GridLevels offsetLevels(const GridShape& shape, const std::vector<double>& offsets);
/// nerfstudio's own and HashNeRF's: a whole number of cells, and always hashed.
GridLevels wholeLevels(const GridShape& shape);

} // namespace tensorscope::nerf
