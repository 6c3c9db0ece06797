#pragma once

#include "model/tensor/DType.h"

// Vector loops over two arrays, dispatched at run time.
namespace tensorscope {

/// A value counts as changed if |b - a| > absolute + relative * |a|.
struct Tolerance {
    double relative = 0;
    double absolute = 0;

    bool isExact() const { return relative == 0 && absolute == 0; }
    bool operator==(const Tolerance&) const = default;
};

/// The kernels move their lanes' sums into doubles after this many elements, so that a float adds up
/// only a few dozen terms.
inline constexpr std::int64_t kernelRun = 512;

/// With d = b - a. If a sum is not finite, the other fields mean nothing.
struct PairSums {
    double aa = 0;
    double bb = 0;
    double ab = 0;
    double dd = 0;
    std::int64_t changed = 0;
    double largest = 0;
    /// The first element of the run that holds the largest |d|.
    std::int64_t largestRun = 0;
};

/// Whether sumStoredPairs() takes elements of this type.
bool hasStoredKernel(DType dtype);

/// For both, `count` is a multiple of `kernelRun`. The first multiplies in float, and has no tolerance.
PairSums sumStoredPairs(DType typeA, const std::byte* a, DType typeB, const std::byte* b, std::int64_t count);
PairSums sumDoublePairs(const double* a, const double* b, std::int64_t count, const Tolerance& tolerance);

} // namespace tensorscope
