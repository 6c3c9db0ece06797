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

} // namespace tensorscope
