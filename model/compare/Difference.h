#pragma once

#include "model/compare/DifferenceKernels.h"

#include <optional>

namespace tensorscope {

/// How the values of B differ from those of A. Sums are over the places where both are finite; long
/// doubles keep the squares of the largest and the smallest doubles.
struct Difference {
    std::int64_t count = 0;
    /// Places where both are finite numbers.
    std::int64_t finite = 0;
    /// Places that differ by more than the tolerance. NaN equals NaN, and an infinity equals itself.
    std::int64_t changed = 0;
    std::int64_t nonfiniteA = 0;
    std::int64_t nonfiniteB = 0;
    /// Places that are finite in A and not in B.
    std::int64_t newNonfinite = 0;

    long double aa = 0;
    long double bb = 0;
    long double ab = 0;
    long double dd = 0;
    long double largest = 0;
    /// Indexes in C order: of the largest finite change, and of the first change to or from NaN or Inf.
    std::optional<std::int64_t> largestAt;
    std::optional<std::int64_t> brokenAt;

    /// Each is nothing where it is undefined, as the relative change of zeros is.
    std::optional<double> maxAbs() const;
    std::optional<double> relativeL2() const;
    std::optional<double> cosine() const;
    /// ‖b‖ / ‖a‖
    std::optional<double> growth() const;
    /// The place most worth a look.
    std::optional<std::int64_t> worstAt() const { return brokenAt ? brokenAt : largestAt; }

    /// `later` follows in C order.
    void merge(const Difference& later);
};

/// Elements as a tensor's source hands them over.
struct Elements {
    DType dtype;
    const std::byte* bytes;

    Elements from(std::int64_t index) const { return {dtype, bytes + index * elementSize(dtype)}; }
};

/// Adds `count` real elements to `total`. They are its elements `first` … `first + count - 1`.
void addElements(Difference& total, Elements a, Elements b, std::int64_t first, std::int64_t count,
                 const Tolerance& tolerance);

} // namespace tensorscope
