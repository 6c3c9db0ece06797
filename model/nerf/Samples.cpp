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
    }
}

std::optional<float> Samples::valueNear(const Vec3& point) const
{
    Counts at{};
    for (int side = 0; side < 3; ++side) {
        const Vec3& step = grid.steps[side];
        if (grid.counts[side] == 1)
            continue;
        const double index = std::round((point - grid.origin).dot(step) / step.squaredNorm());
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

std::optional<Vec3> bestSlicingPoint(const Samples& volume, double threshold)
{
    // For each axis and each of its slices, the length of the contour in that slice.
    const Grid& grid = volume.grid;
    std::array<std::vector<double>, 3> outlines;
    for (int axis = 0; axis < 3; ++axis)
        outlines[axis].resize(grid.counts[axis]);
    for (std::int64_t index = 0; index < grid.size(); ++index) {
        const Counts at = grid.placeOf(index);
        for (int along = 0; along < 3; ++along) {
            Counts next = at;
            if (++next[along] == grid.counts[along])
                continue;
            if ((volume.values[index] > threshold) == (volume.values[grid.indexOf(next)] > threshold))
                continue;
            for (const int across : {(along + 1) % 3, (along + 2) % 3})
                ++outlines[across][at[across]];
        }
    }

    Vec3 point;
    for (int axis = 0; axis < 3; ++axis) {
        // With its neighbours, so that a slice which only grazes a ragged face does not win.
        const std::vector<double>& lengths = outlines[axis];
        std::size_t best = 0;
        double longest = 0;
        for (std::size_t slice = 0; slice < lengths.size(); ++slice) {
            const double before = lengths[slice > 0 ? slice - 1 : 0];
            const double after = lengths[std::min(slice + 1, lengths.size() - 1)];
            const double score = lengths[slice] + 2 * std::min({before, lengths[slice], after});
            if (score > longest) {
                longest = score;
                best = slice;
            }
        }
        if (longest == 0)
            return std::nullopt;
        const double step = grid.steps[axis][axis];
        point[axis] = roundedTo(grid.origin[axis] + step * double(best), step);
    }
    return point;
}

std::vector<double> visibleDepths(const Samples& volume, double threshold)
{
    const Grid& grid = volume.grid;
    std::vector<double> depths;
    for (auto line = volume.values.begin(); line != volume.values.end(); line += grid.counts[2]) {
        const auto hit =
            std::find_if(line, line + grid.counts[2], [&](float value) { return value > threshold; });
        if (hit != line + grid.counts[2])
            depths.push_back(grid.pointAt({0, 0, hit - line})[2]);
    }
    std::ranges::sort(depths);
    return depths;
}

} // namespace tensorscope::nerf
