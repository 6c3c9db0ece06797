#pragma once

#include "model/inference/Reductions.h"

// Operations that go by the order of the values along an axis, or by their positions.
namespace tensorscope::inference {

/// `start`, `start + step`, … up to but without `limit`.
Array range(long double start, long double limit, long double step, DType dtype);
/// How many values that has.
std::int64_t rangeLength(long double start, long double limit, long double step);

Array reversed(const Array& x, std::int64_t axis);
/// Each sum includes its own place. The dtype stays.
Array cumulativeSum(const Array& x, std::int64_t axis);

enum class Triangle { Lower, Upper };

/// Keeps that part of the matrices in the last two axes, and makes the rest 0. The diagonal that bounds it
/// lies `diagonal` places above the main one.
Array triangle(Triangle kept, const Array& x, std::int64_t diagonal = 0);

/// The indexes of the `count` largest (Max) or smallest (Min) values, the most extreme first, as int64. Of
/// equal values the first comes first, and NaN counts as the largest.
Array indexesOfExtremes(Reduction extreme, const Array& x, std::int64_t axis, std::int64_t count);

} // namespace tensorscope::inference
