#pragma once

#include <Eigen/Core>

namespace tensorscope {

/// A place for each row of a matrix. In two dimensions, z is 0.
using Points = Eigen::Matrix<double, Eigen::Dynamic, 3, Eigen::RowMajor>;

} // namespace tensorscope
