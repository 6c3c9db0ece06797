#pragma once

#include "model/tensor/Tensor.h"

namespace tensorscope {

/// All that the plain measures of a tensor need. The sums are over the finite values.
struct Moments {
    std::int64_t count = 0;
    std::int64_t finite = 0;
    std::int64_t zeros = 0;
    long double maxAbs = 0;
    long double mean = 0;
    /// The sums of those powers of the distances from the mean.
    long double second = 0;
    long double third = 0;
    long double fourth = 0;

    long double squares() const { return second + mean * mean * finite; }
    /// Pearson's, which is 3 for a normal distribution. Nothing for a constant.
    std::optional<double> kurtosis() const;

    void merge(const Moments& other);
};

/// One pass through a few blocks of memory, on all cores. It verifies the checksum.
Moments momentsOf(const Tensor& tensor, const Task& task = {});

} // namespace tensorscope
