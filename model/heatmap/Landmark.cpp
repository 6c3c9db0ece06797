#include "model/heatmap/Landmark.h"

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
std::optional<double> landmarkScore(double value, Landmark landmark)
{
    if (landmark == Landmark::FirstNonFinite)
        return std::isfinite(value) ? std::nullopt : std::optional(std::isnan(value) ? 1.0 : 0.0);
    if (!std::isfinite(value))
        return std::nullopt;
    return landmark == Landmark::Maximum ? value : -value;
}

} // namespace

std::optional<Shape> findLandmark(const Tensor& tensor, Landmark landmark, const Task& task)
{
    const auto ofBlock = [landmark](std::int64_t first, std::span<const double> values) {
        BestSoFar best;
        for (std::int64_t index = 0; index < std::ssize(values); ++index) {
            if (const auto score = landmarkScore(values[index], landmark))
                best.merge({first + index, *score});
        }
        return best;
    };
    const auto best = reduceBlocks<double, BestSoFar>(tensor, task, ofBlock);
    return best.index < 0 ? std::nullopt : std::optional(unravel(best.index, tensor.shape()));
}

} // namespace tensorscope
