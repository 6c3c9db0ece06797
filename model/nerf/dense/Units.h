#pragma once

#include <Eigen/Core>

#include <span>
#include <vector>

namespace tensorscope::nerf {

/// A layer's values for a batch of points: a row for each unit, and a column for each point. Vectors run
/// along the points, so a layer of any width keeps them full.
using Units = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// The columns are padded to a multiple of this, which is a whole number of tiles on every processor.
inline constexpr int columnMultiple = 48;

/// All zeros, with padding.
Units unitsFor(Eigen::Index rows, std::size_t points);
Units columnsOf(const Units& units, std::span<const int> columns);
/// One above the other.
Units stacked(std::initializer_list<std::reference_wrapper<const Units>> parts);

/// NeRF's encoding of three rows: perhaps themselves, and then their sines and cosines at each frequency.
Units encoded(const Units& vectors, bool includesInput, std::span<const float> frequencies);
/// 1, 2, 4 and so on.
std::vector<float> doublingFrequencies(int count);

float sigmoid(float value);
float softplus(float value);
/// The sigmoid of a column's first three rows.
Eigen::Vector3f sigmoidColour(const Units& units, Eigen::Index column);

} // namespace tensorscope::nerf
