#pragma once

#include <cstdint>
#include <span>

// Vector loops over floats, dispatched at run time. Sums are taken in double.
namespace tensorscope {

/// If `sum` is not finite, then neither is some value, and the other fields mean nothing.
struct FloatSums {
    double sum = 0;
    float min = 0;
    float max = 0;
    std::int64_t zeros = 0;
};

FloatSums sumFloats(std::span<const float> values);
double sumSquaredDistances(std::span<const float> values, double centre);
/// Lowers each of `lows` and raises each of `highs` to take in its value. A NaN goes into `highs`, and stays.
void widenExtremes(std::span<const float> values, float* lows, float* highs);
/// Gives how many it has done: all but the last few.
std::int64_t decodeBFloat16(const std::byte* elements, std::int64_t count, float* out);

} // namespace tensorscope
