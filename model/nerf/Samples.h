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

    /// Of the grid point nearest to `point`; none if that is more than half a step outside the grid.
    std::optional<float> valueNear(const Vec3& point) const;
};

using SamplesPointer = std::shared_ptr<const Samples>;

/// A round level at which a surface shows the scene: 50 for the Lego bulldozer, less for thinner matter.
double suggestedThreshold(const Samples& volume);

/// Where the three slices meet that cut the most surface; none if there is no surface.
std::optional<Vec3> bestSlicingPoint(const Samples& volume, double threshold);

/// For each line along z that meets matter, the z at which it first does; in ascending order.
std::vector<double> visibleDepths(const Samples& volume, double threshold);

/// A box around the object, leaving out the fog where no camera looked. It may reach beyond `searched`,
/// if that cuts the object. Throws if nothing is above the threshold.
Box fitToContent(const DensityField& field, const Box& searched, double threshold, const Task& task = {});

} // namespace tensorscope::nerf
