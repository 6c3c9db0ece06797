#include "model/nerf/Samples.h"

#include <cmath>

namespace tensorscope::nerf {
namespace {

/// The nearest of 1, 2 and 5 times a power of ten.
double roundLevel(double level)
{
    const double decade = std::pow(10.0, std::floor(std::log10(level)));
    const auto distance = [&](double digit) { return std::abs(std::log(digit * decade / level)); };
    return decade * std::ranges::min({1.0, 2.0, 5.0, 10.0}, {}, distance);
}

} // namespace

Samples::Samples(const Grid& points, std::vector<float> sampled)
    : grid(points)
    , values(std::move(sampled))
{
    for (const float value : values) {
        if (std::isfinite(value))
            range.include(value);
        else
            ++nonFinite;
    }
}

std::optional<float> Samples::valueNear(const Vec3& point) const
{
    Counts at{};
    for (int side = 0; side < 3; ++side) {
        const Vec3& step = grid.steps[side];
        if (grid.counts[side] == 1)
            continue;
        const double index = std::round(dot(point - grid.origin, step) / dot(step, step));
        if (!(index >= 0 && index < double(grid.counts[side])))
            return std::nullopt;
        at[side] = std::int64_t(index);
    }
    return values[grid.indexOf(at)];
}

double suggestedThreshold(const Samples& volume)
{
    const Interval range = volume.range;
    if (!(range.size() > 0))
        return 1;
    // Signed values, such as distances, have their surface where they cross zero.
    if (range.low < 0 && range.high > 0)
        return 0;

    // The density that the matter has on average. Empty space, however much of it, does not move this.
    double mass = 0;
    double weightedMass = 0;
    for (const float value : volume.values) {
        if (std::isfinite(value)) {
            mass += value - range.low;
            weightedMass += (value - range.low) * (value - range.low);
        }
    }
    constexpr double shareOfTypical = 0.2;
    return range.low + roundLevel(shareOfTypical * weightedMass / mass);
}

std::optional<Vec3> middleOfMatter(const Samples& volume, double threshold)
{
    const Grid& grid = volume.grid;
    Vec3 sum{};
    double count = 0;
    for (std::int64_t index = 0; index < grid.size(); ++index) {
        if (volume.values[index] > threshold) {
            sum = sum + grid.pointAt(grid.placeOf(index));
            ++count;
        }
    }
    if (count == 0)
        return std::nullopt;
    Vec3 middle = sum * (1 / count);
    for (int axis = 0; axis < 3; ++axis)
        middle[axis] = roundedTo(middle[axis], length(grid.steps[axis]) * 2);
    return middle;
}

} // namespace tensorscope::nerf
