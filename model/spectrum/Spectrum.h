#pragma once

#include "model/tensor/Tensor.h"

namespace tensorscope {

/// A matrix's largest singular values, or all of them.
struct Spectrum {
    /// Of the matrix that the tensor was flattened to.
    Shape shape;
    /// In falling order, and never empty.
    std::vector<double> values;
    /// Frobenius's.
    double norm = 0;
    /// What rounding the elements to `precision` could give by itself. Values under it say nothing.
    double floor = 0;
    DType precision = DType::Float32;

    bool isWhole() const { return std::ssize(values) == std::min(shape[0], shape[1]); }
    /// How many of `values` lie above the floor.
    std::int64_t rank() const;
    /// Values that were not computed may lie above it too.
    bool mayHaveHigherRank() const { return !isWhole() && rank() == std::ssize(values); }
    /// ‖W‖²_F / σ₁²; nothing for a matrix of zeros.
    std::optional<double> stableRank() const;
};

/// The most values that are computed of one matrix, each of which takes a vector in memory.
inline constexpr std::int64_t mostSingularValues = 16'384;

struct SpectrumInput {
    Tensor tensor;
    /// To be subtracted from it. It has the same shape.
    std::optional<Tensor> minus;
    /// What the values were last rounded to, where that is not the tensor's dtype.
    std::optional<DType> precision;
};

/// Of the tensor as `[first axis, rest]`; without `top`, all. Throws for what is no finite, real matrix.
Spectrum spectrumOf(const SpectrumInput& input, std::optional<std::int64_t> top, const Task& task = {});

} // namespace tensorscope
