#pragma once

#include <array>
#include <cstdint>
#include <span>

// The two vector loops behind Moments, dispatched at run time.
namespace tensorscope {

/// Both take a multiple of this many values. They move their lanes' sums into doubles after each such run.
inline constexpr std::size_t momentRun = 1024;

/// If `sum` is not finite, the other fields mean nothing.
struct FloatExtent {
    double sum = 0;
    float min = 0;
    float max = 0;
    std::int64_t zeros = 0;
};

FloatExtent extentOf(std::span<const float> values);
/// The sums of the first four powers of `value * scale - centre`.
std::array<double, 4> sumPowers(std::span<const float> values, float scale, float centre);

} // namespace tensorscope
