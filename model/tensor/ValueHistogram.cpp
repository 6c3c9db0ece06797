#include "model/tensor/ValueHistogram.h"

#include "model/tensor/Blocks.h"

#include <cmath>

namespace tensorscope {

void ValueHistogram::add(std::span<const double> values)
{
    // Halved, so that the distance between the largest doubles stays finite.
    const auto buckets = double(counts.size());
    const double low = range.low / 2;
    const double perHalf = range.size() > 1e-300 ? buckets / (range.high / 2 - low) : 0;
    for (const double value : values) {
        if (range.contains(value))
            ++counts[std::size_t(std::min(buckets - 1, (value / 2 - low) * perHalf))];
        else if (value < range.low && std::isfinite(value))
            ++below;
    }
}

void ValueHistogram::merge(const ValueHistogram& other)
{
    if (counts.empty()) {
        *this = other;
        return;
    }
    below += other.below;
    std::ranges::transform(counts, other.counts, counts.begin(), std::plus());
}

ValueHistogram histogramOf(const Tensor& tensor, Interval range, int buckets, const Task& task)
{
    const auto ofBlock = [&](std::int64_t, std::span<const double> values) {
        ValueHistogram histogram{range, std::vector<std::int64_t>(buckets)};
        histogram.add(values);
        return histogram;
    };
    return reduceBlocks<double, ValueHistogram>(tensor, task, ofBlock);
}

} // namespace tensorscope
