#include "model/heatmap/Extremum.h"

#include "model/tensor/Blocks.h"

#include <cmath>

namespace tensorscope {
namespace {

struct BestSoFar {
    std::int64_t index = -1;
    double score = 0;

    void merge(const BestSoFar& later)
    {
        if (later.index >= 0 && (index < 0 || later.score > score))
            *this = later;
    }
};

/// Higher is better; none for a value that cannot be the landmark.
std::optional<double> landmarkScore(double value, Extremum extremum)
{
    if (extremum == Extremum::FirstNonFinite)
        return std::isfinite(value) ? std::nullopt : std::optional(std::isnan(value) ? 1.0 : 0.0);
    if (!std::isfinite(value))
        return std::nullopt;
    return extremum == Extremum::Maximum ? value : -value;
}

} // namespace

std::optional<Shape> findExtremum(const Tensor& tensor, Extremum extremum, const Task& task)
{
    const auto ofBlock = [extremum](std::int64_t first, std::span<const double> values) {
        BestSoFar best;
        for (std::int64_t index = 0; index < std::ssize(values); ++index) {
            if (const auto score = landmarkScore(values[index], extremum))
                best.merge({first + index, *score});
        }
        return best;
    };
    const auto best = reduceBlocks<double, BestSoFar>(tensor, task, ofBlock);
    return best.index < 0 ? std::nullopt : std::optional(unravel(best.index, tensor.shape()));
}

} // namespace tensorscope
