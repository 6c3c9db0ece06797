#pragma once

#include <cstdint>

namespace tensorscope {

/// Both products of a Lanczos step in one pass over some rows, since reading them is most of its time:
/// `left = rows × right + keep × left`, and then `sum += rowsᵀ × left`. The arithmetic is in double.
struct RowSweep {
    std::int64_t rows;
    std::int64_t columns;
    const double* right;
    double keep;
    double* left;
    double* sum;
};

void sweepRows(const float* values, const RowSweep& sweep);
void sweepRows(const double* values, const RowSweep& sweep);

} // namespace tensorscope
