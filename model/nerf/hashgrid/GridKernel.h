#pragma once

#include "model/nerf/hashgrid/GridLevels.h"

#include <span>

namespace tensorscope::nerf {

/// The features of a batch of points, laid out as Units are.
struct GridLookup {
    static constexpr std::size_t mostColumns = 96;

    std::span<const GridLevel> levels;
    int features;
    /// The levels' rows, one after another.
    const float* table;
    /// Three rows, with values from 0 to 1.
    const float* points;
    std::size_t columns;
    /// A row for each feature of each level.
    float* out;
};

void lookUpGrid(const GridLookup& lookup);

} // namespace tensorscope::nerf
