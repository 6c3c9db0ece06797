#pragma once

#include "model/matrix/Matrix.h"

namespace tensorscope {

struct Neighbour {
    float distance;
    std::int32_t row;

    auto operator<=>(const Neighbour&) const = default;
};

/// For each row in turn, the `count` nearest others by Euclidean distance, nearest first. Every pair is
/// tried, through matrix products, so the rows should be centred, and there must be more than `count`.
std::vector<Neighbour> nearestNeighbours(const RowMatrix<float>& rows, int count, const Task& task);

struct SimilarRow {
    std::int64_t row;
    double cosine;
};

/// The rows with the greatest cosine to one, without itself and without rows of zeros, which have no
/// direction.
std::vector<SimilarRow> similarRows(const Tensor& matrix, std::int64_t row, std::int64_t count,
                                    const Task& task);

} // namespace tensorscope
