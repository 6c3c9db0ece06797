#pragma once

#include "model/compare/Side.h"
#include "model/spec/Field.h"

namespace tensorscope {

/// What the Tensor page, and the command `spectrum`, show of a matrix's singular values.
struct SpectrumSpec {
    static constexpr auto key = "spectrum";

    /// Without it, the command gives all, and the window as many as come quickly.
    std::optional<std::int64_t> top;
    bool isOverSteps = false;
    bool isLinear = false;
    /// The run whose tensor is subtracted: A, where the one on show is B.
    RunAddress minusRun;
    /// Without it, the first step of B's own run, or the newest of another.
    std::optional<Step> minusStep;

    Fields fields();
    /// What is subtracted from the tensor at that address; nothing if that run is not open.
    std::optional<Side> sideA(const Snapshot& snapshot, const TensorAddress& address) const;
    /// `top`, or else the window's choice for a tensor of that shape.
    std::optional<std::int64_t> quickTop(const Shape& shape) const;
};

} // namespace tensorscope
