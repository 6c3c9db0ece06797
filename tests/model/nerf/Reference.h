#pragma once

#include "model/catalog/Catalog.h"
#include "model/nerf/Geometry.h"
#include "model/nerf/mlp/Mlp.h"

#include <random>

namespace tensorscope::testing {

/// The plain way, in double and with Eigen: `[points, units]` of one layer, which may be the head.
std::vector<float> referenceUnits(const nerf::Mlp& network, const nerf::Grid& grid, int layer);
std::vector<float> referenceDensity(const nerf::Mlp& network, const nerf::Grid& grid);

/// The largest difference, as a share of the largest expected value. Infinite if NaNs or sizes differ.
double relativeError(const std::vector<float>& found, const std::vector<float>& expected);

/// Builds a catalog of random weights, named as one framework or another would.
class MadeUpModel {
public:
    explicit MadeUpModel(unsigned seed = 1);

    /// `name.weight` and `name.bias`
    MadeUpModel& torch(const QString& name, int inputs, int outputs);
    /// `name/kernel:0` and `name/bias:0`
    MadeUpModel& keras(const QString& name, int inputs, int outputs);
    /// The next two numbers of a nameless list, for each pair of inputs and outputs.
    MadeUpModel& listed(const std::vector<std::pair<int, int>>& layers);
    MadeUpModel& tensor(const QString& name, const Shape& shape, double deviation = 1);

    Catalog catalog;

private:
    std::mt19937 m_random;
};

} // namespace tensorscope::testing
