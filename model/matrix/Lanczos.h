#pragma once

#include "model/matrix/Matrix.h"

// Golub and Kahan's bidiagonalization, in double, which stops once the wanted values have settled. Each is
// right to about 1e-14 of the largest; a solver that squares the matrix loses all below 1e-8. The results are
// the same on any number of threads. The matrix should have been through rescale().
namespace tensorscope {

/// The largest `count`, in falling order. It is quickest on a matrix with no more columns than rows.
std::vector<double> singularValues(const Matrix& matrix, std::int64_t count, const Task& task);

/// The right singular vectors of the largest `count` values, as rows. There must be so many columns.
RowMatrix<double> rightSingularVectors(const Matrix& matrix, std::int64_t count, const Task& task);

} // namespace tensorscope
