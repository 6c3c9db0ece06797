#pragma once

#include "model/inference/Array.h"

#include <optional>

// Reductions over axes, and the normalisations that are made of them.
namespace tensorscope::inference {

enum class Reduction { Sum, Mean, Product, Max, Min, All, Any };

/// No axes means that nothing is reduced. The dtype stays, so a mean of integers is cut toward zero.
Array reduce(Reduction reduction, const Array& x, const Integers& axes, bool keepsAxes = false);
/// The index of the first Max or Min, as int64.
Array indexOfExtreme(Reduction extreme, const Array& x, std::int64_t axis, bool keepsAxis = false);
/// `log(sum(exp(x)))`, without overflow.
Array logSumExp(const Array& x, const Integers& axes, bool keepsAxes = false);

// Of the rest, those that give the shape of `x` are computed in full precision, and rounded once.

Array softmax(const Array& x, const Integers& axes = {-1});
Array logSoftmax(const Array& x, const Integers& axes = {-1});
/// `x / sqrt(max(sum(x²), epsilon))`
Array l2Normalize(const Array& x, const Integers& axes, double epsilon);

/// Both broadcast against the array that they describe: see alongAxes().
struct Moments {
    Array mean;
    Array variance;
};

Moments momentsOf(const Array& x, const Integers& axes);
/// `(x - mean) / sqrt(variance + epsilon)`. With stored moments this is batch normalisation, and with those
/// of `x` it is layer normalisation; scale and offset come after.
Array standardize(const Array& x, const Moments& moments, double epsilon);
/// Over the last `axes` axes, with the scale and the offset where they are given.
Array layerNormalize(const Array& x, int axes, const std::optional<Array>& scale,
                     const std::optional<Array>& offset, double epsilon);
/// `x / sqrt(mean(x²) + epsilon) × scale`, likewise.
Array rmsNormalize(const Array& x, int axes, const std::optional<Array>& scale, double epsilon);
/// `x / (bias + alpha × sum of x² within radius on the last axis) ^ beta`
Array localResponseNormalize(const Array& x, std::int64_t radius, double bias, double alpha, double beta);

} // namespace tensorscope::inference
