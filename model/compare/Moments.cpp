#include "model/compare/Moments.h"

#include "model/compare/MomentKernels.h"
#include "model/core/Interval.h"
#include "model/tensor/Blocks.h"

#include <cmath>

namespace tensorscope {
namespace {

template <class T>
Moments exactMoments(std::span<const T> values)
{
    Moments moments{.count = std::ssize(values)};
    long double sum = 0;
    Interval range;
    for (const T value : values) {
        if (!std::isfinite(value))
            continue;
        ++moments.finite;
        moments.zeros += value == 0;
        range.include(value);
        sum += value;
    }
    if (moments.finite == 0)
        return moments;
    moments.maxAbs = std::max(-range.low, range.high) + 0.0;
    moments.mean = range.size() == 0 ? range.low : sum / moments.finite;
    for (const T value : values) {
        const long double distance = std::isfinite(value) ? value - moments.mean : 0;
        const long double square = distance * distance;
        moments.second += square;
        moments.third += square * distance;
        moments.fourth += square * square;
    }
    return moments;
}

Moments vectorMoments(std::span<const float> values)
{
    const std::span whole = values.first(values.size() - values.size() % momentRun);
    const FloatExtent extent = extentOf(whole);
    const float largest = std::max(-extent.min, extent.max);
    // The scale below must be a float too.
    constexpr float smallest = 1e-37F;
    if (whole.empty() || !std::isfinite(extent.sum) || (largest > 0 && largest < smallest))
        return exactMoments(values);

    const std::int64_t count = std::ssize(whole);
    Moments moments{count, count, extent.zeros, largest + 0.0F, extent.min};
    if (extent.min < extent.max) {
        // Scaled to about 1, the fourth powers of very small or large values stay within floats.
        const long double unit = std::ldexp(1.0L, std::ilogb(largest));
        const auto centre = float(extent.sum / double(count) / unit);
        const auto [first, second, third, fourth] = sumPowers(whole, float(1 / unit), centre);
        const long double shift = first / double(count);
        moments.mean = (centre + shift) * unit;
        moments.second = (second - shift * first) * unit * unit;
        moments.third = (third - 3 * shift * second + 2 * shift * shift * first) * unit * unit * unit;
        moments.fourth = (fourth - shift * (4 * third - shift * (6 * second - 3 * shift * first)))
                       * (unit * unit) * (unit * unit);
    }
    moments.merge(exactMoments(values.subspan(whole.size())));
    return moments;
}

} // namespace

std::optional<double> Moments::kurtosis() const
{
    return second > 0 ? std::optional(double(finite * (fourth / second) / second)) : std::nullopt;
}

void Moments::merge(const Moments& other)
{
    if (other.finite > 0) {
        const long double total = finite + other.finite;
        const long double own = finite / total;
        const long double share = other.finite / total;
        const long double shift = other.mean - mean;
        const long double between = shift * shift * total * own * share;
        fourth += other.fourth + between * shift * shift * (own * own - own * share + share * share)
                + 6 * shift * shift * (own * own * other.second + share * share * second)
                + 4 * shift * (own * other.third - share * third);
        third +=
            other.third + between * shift * (own - share) + 3 * shift * (own * other.second - share * second);
        second += other.second + between;
        mean += shift * share;
        maxAbs = std::max(maxAbs, other.maxAbs);
    }
    count += other.count;
    finite += other.finite;
    zeros += other.zeros;
}

Moments momentsOf(const Tensor& tensor, const Task& task)
{
    if (fitsFloat(tensor.dtype())) {
        return reduceBlocks<float, Moments>(
            tensor, task, [](std::int64_t, std::span<const float> values) { return vectorMoments(values); });
    }
    return reduceBlocks<double, Moments>(
        tensor, task, [](std::int64_t, std::span<const double> values) { return exactMoments(values); });
}

} // namespace tensorscope
