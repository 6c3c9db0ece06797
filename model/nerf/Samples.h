#pragma once

#include "model/nerf/DensityField.h"

namespace tensorscope::nerf {

/// A field's values on a grid.
struct Samples {
    Samples(const Grid& points, std::vector<float> sampled);

    Grid grid;
    std::vector<float> values;
    /// Of the finite values.
    Interval range;
    std::int64_t nonFinite = 0;

    /// Of the grid point nearest to `point`; none if that is more than half a step outside the grid.
    std::optional<float> valueNear(const Vec3& point) const;
};

using SamplesPointer = std::shared_ptr<const Samples>;

/// A round level at which a surface shows the scene: 50 for the Lego bulldozer, less for thinner matter.
double suggestedThreshold(const Samples& volume);

/// The mean of the points above the threshold, if there are any, rounded to about the grid's spacing.
std::optional<Vec3> middleOfMatter(const Samples& volume, double threshold);

/// A box around the object, leaving out the fog where no camera looked. It may reach beyond `searched`,
/// if that cuts the object. Throws if nothing is above the threshold.
Box fitToContent(const DensityField& field, const Box& searched, double threshold, const Task& task = {});

} // namespace tensorscope::nerf
