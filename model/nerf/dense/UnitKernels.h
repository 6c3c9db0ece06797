#pragma once

#include <cstddef>

// The hot loops over Units, for the best instruction set that this processor has.
namespace tensorscope::nerf {

/// A tile is this many units, times three vectors of points.
inline constexpr int unitsInTile = 4;

struct UnitProduct {
    /// For each tile of units: their biases, and then their weights for each input.
    const float* packed;
    const float* in;
    float* out;
    int inputs;
    int outputs;
    /// A multiple of `columnMultiple`, as is `count` below.
    std::size_t columns;
    bool hasRelu;
};

void multiplyUnits(const UnitProduct& product);
/// `log(1 + exp(sharpness x)) / sharpness`, in place.
void applySoftplus(float* values, std::size_t count, float sharpness);

} // namespace tensorscope::nerf
