#include "model/tensor/Statistics.h"

#include "model/tensor/Blocks.h"
#include "model/tensor/FloatKernels.h"

#include <cmath>

namespace tensorscope {
namespace {

template <class T>
Statistics plainStatistics(std::span<const T> values)
{
    Statistics result;
    result.count = std::ssize(values);
    long double sum = 0;
    for (const T value : values) {
        if (!std::isfinite(value)) {
            ++(std::isnan(value) ? result.nan : result.inf);
            continue;
        }
        result.zeros += value == 0;
        result.min = std::min<long double>(result.min, value);
        result.max = std::max<long double>(result.max, value);
        sum += value;
    }
    if (result.finite() == 0)
        return result;

    result.mean = sum / result.finite();
    for (const T value : values) {
        if (std::isfinite(value))
            result.spread += (value - result.mean) * (value - result.mean);
    }
    return result;
}

template <class T>
Statistics streamedStatistics(const Tensor& tensor, const Task& task)
{
    const auto ofBlock = [](std::int64_t, std::span<const T> values) {
        if constexpr (std::is_same_v<T, float>)
            return statisticsOf(values);
        else
            return plainStatistics(values);
    };
    return reduceBlocks<T, Statistics>(tensor, task, ofBlock);
}

} // namespace

double Statistics::deviation() const
{
    return finite() > 0 ? double(std::sqrt(spread / finite())) : 0;
}

double Statistics::norm() const
{
    return double(std::sqrt(spread + mean * mean * finite()));
}

void Statistics::merge(const Statistics& other)
{
    if (other.finite() > 0) {
        const long double share = static_cast<long double>(other.finite()) / (finite() + other.finite());
        const long double shift = other.mean - mean;
        spread += other.spread + shift * shift * finite() * share;
        mean += shift * share;
        min = std::min(min, other.min);
        max = std::max(max, other.max);
    }
    count += other.count;
    nan += other.nan;
    inf += other.inf;
    zeros += other.zeros;
}

Statistics statisticsOf(std::span<const float> values)
{
    const FloatSums sums = sumFloats(values);
    if (!std::isfinite(sums.sum))
        return plainStatistics(values);

    Statistics result;
    result.count = std::ssize(values);
    if (values.empty())
        return result;
    result.zeros = sums.zeros;
    result.min = sums.min;
    result.max = sums.max;
    result.mean = sums.min == sums.max ? sums.min : sums.sum / double(values.size());
    result.spread = sumSquaredDistances(values, double(result.mean));
    return result;
}

Statistics statisticsOf(std::span<const double> values)
{
    return plainStatistics(values);
}

Statistics statisticsOf(const Tensor& tensor, const Task& task)
{
    if (fitsFloat(tensor.dtype()))
        return streamedStatistics<float>(tensor, task);
    if (tensor.dtype() == DType::Int64 || tensor.dtype() == DType::UInt64)
        return streamedStatistics<long double>(tensor, task);
    return streamedStatistics<double>(tensor, task);
}

} // namespace tensorscope
