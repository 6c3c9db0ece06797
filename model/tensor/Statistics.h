#pragma once

#include "model/core/Interval.h"
#include "model/tensor/Tensor.h"

#include <span>

namespace tensorscope {

/// Counts over all values, and moments over the finite ones. Long doubles keep 64-bit integers exact,
/// and the squares of the largest doubles finite.
struct Statistics {
    std::int64_t count = 0;
    std::int64_t nan = 0;
    std::int64_t inf = 0;
    std::int64_t zeros = 0;
    long double min = std::numeric_limits<long double>::infinity();
    long double max = -std::numeric_limits<long double>::infinity();
    long double mean = 0;
    /// The sum of squared distances from the mean.
    long double spread = 0;

    std::int64_t finite() const { return count - nan - inf; }
    Interval range() const { return {double(min), double(max)}; }
    /// Of the population.
    double deviation() const;
    double norm() const;

    void merge(const Statistics& other);
};

Statistics statisticsOf(std::span<const float> values);
Statistics statisticsOf(std::span<const double> values);
/// Streams the tensor through a few blocks of memory, on all cores, and verifies its checksum.
Statistics statisticsOf(const Tensor& tensor, const Task& task = {});

} // namespace tensorscope
