#pragma once

#include "model/nerf/dense/StoredWeights.h"

namespace tensorscope::nerf {

/// Components that fill the unit cube, each stored as a plane times a line (VM), or as three lines (CP).
class Factors {
public:
    /// Reads `NAME_line.0` … and, if they are there, `NAME_plane.0` …
    Factors(StoredWeights& weights, const QString& name);

    Eigen::Index count() const { return m_count; }
    /// `at` is from 0 to 1 on each axis, and `components` has room for count().
    void evaluate(const Vec3& at, Eigen::Ref<Eigen::ArrayXf> components) const;

private:
    /// A line is a plane of one column.
    struct Table {
        std::int64_t rows = 0;
        std::int64_t columns = 0;
        /// The components of a node lie together: `[components, rows * columns]`.
        Eigen::ArrayXXf nodes;
    };

    static Table readTable(StoredWeights& weights, const QString& name, const Shape& shape);

    std::array<Table, 3> m_lines;
    std::vector<Table> m_planes;
    Eigen::Index m_count = 0;
};

/// Where TensoRF found something, on nodes that fill a box of their own.
class AlphaMask {
public:
    /// `counts` are along x, y and z, and `bits` are `[z, y, x]`.
    AlphaMask(const Box& box, const Counts& counts, std::vector<bool> bits);

    /// Whether any node that has a share in the point is set.
    bool contains(const Vec3& point) const;

private:
    Box m_box;
    Counts m_counts;
    std::vector<bool> m_bits;
};

} // namespace tensorscope::nerf
