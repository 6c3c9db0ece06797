#pragma once

#include "model/nerf/march/RaySampler.h"

namespace tensorscope::nerf {

/// How many of its points can be evaluated in a few hundredths of a second.
std::int64_t pointsAtOnce(const MarchedField& field);

/// A box of a field, baked into a grid of opacity and colour, from which a rough picture is quick to draw.
class RoughVolume {
public:
    /// The finest that has been baked so far. The first call bakes a coarse one, and each later call does a
    /// little of the next finer one. Only the last few fields' are kept. Colours are those seen from `eye`.
    static std::shared_ptr<const RoughVolume> refined(const MarchedField& field, const Box& box,
                                                      const Vec3& eye, const Task& task);
    static void forget(const MarchedField& field);

    /// `side` points along the box's longest side. It is empty until it is baked.
    RoughVolume(const Box& box, int side);

    Picture picture(const RaySampler& sampler, const Task& task) const;

private:
    class Bakery;
    /// Red, green and blue times alpha, and alpha, for a step of `m_spacing`; in 65,535ths.
    using Voxel = Eigen::Array<std::uint16_t, 4, 1>;

    /// Bakes rows along z, from `firstRow` on, until about `points` are evaluated. Gives the first row that
    /// is left. It leaves out where `coarser`, if there is one, has no matter near.
    std::int64_t bake(const MarchedField& field, const Vec3& eye, const RoughVolume* coarser,
                      std::int64_t firstRow, std::int64_t points, const Task& task);
    void bakeBatch(const MarchedField& field, const Vec3& eye, std::span<const std::int64_t> places);
    /// Makes it ready to draw.
    void finish();
    std::int64_t rowCount() const { return m_grid.counts[0] * m_grid.counts[1]; }
    /// In units of the grid's steps. A fourth value, always 0, makes these whole vectors.
    Eigen::Array4f placeOf(const Vec3& point) const;
    /// The first corner of the cell that holds the place.
    Eigen::Array4i cellOf(const Eigen::Array4f& place) const;
    int indexOf(const Eigen::Array4i& cell) const;
    bool hasMatterNear(const Vec3& point) const;
    Eigen::Array4f blended(int index, const Eigen::Array4f& shares) const;
    Blend march(const Course& course, const Interval& depths) const;

    Box m_box;
    int m_side;
    Grid m_grid;
    double m_spacing;
    std::vector<Voxel> m_voxels;
    std::array<int, 3> m_strides;
    Eigen::Array4f m_lastCell;
    /// For each cell, whether any of its corners has matter.
    std::vector<std::uint8_t> m_hasMatter;
};

} // namespace tensorscope::nerf
