#pragma once

#include "model/core/Interval.h"
#include "model/tensor/Tensor.h"

#include <span>

namespace tensorscope {

/// Counts of the finite values in equal buckets of a range.
struct ValueHistogram {
    Interval range;
    std::vector<std::int64_t> counts;
    std::int64_t below = 0;

    void add(std::span<const double> values);
    /// The other has the same buckets, unless this one has none yet.
    void merge(const ValueHistogram& other);
};

ValueHistogram histogramOf(const Tensor& tensor, Interval range, int buckets, const Task& task = {});

} // namespace tensorscope
