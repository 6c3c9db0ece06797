#pragma once

#include "model/matrix/Matrix.h"
#include "model/projection/Points.h"

namespace tensorscope {

struct PrincipalComponents {
    Points points;
    /// Of the variance, on each axis.
    std::array<double, 3> shares{};
};

/// Gives each row the length 1, unless it is all 0.
void normalizeRows(Matrix& matrix);
/// Subtracts the mean row.
void centreRows(Matrix& matrix);

/// Of centred rows. As in scikit-learn, each axis points where its largest component is positive.
PrincipalComponents principalComponents(const Matrix& centred, int dimensions, const Task& task);

} // namespace tensorscope
