#pragma once

#include "model/nerf/Geometry.h"

namespace tensorscope::nerf {

/// Which cells of some nested boxes a training took for empty. It never looked there again, so they hold fog.
struct Occupancy {
    static constexpr std::int64_t cascadeSide = 128;
    static constexpr std::int64_t cascadeCells = cascadeSide * cascadeSide * cascadeSide;

    /// instant-ngp's cascades around `centre`, whose cells are in Morton order.
    static Occupancy cascades(double centre, const std::vector<double>& halfSides, std::vector<bool> cells);

    /// By the smallest box that holds the point. With no boxes, all is occupied.
    bool contains(const Vec3& point) const;

    /// The smallest first.
    std::vector<Box> boxes;
    /// Of each box.
    Counts counts{};
    /// `[box, x, y, z]`, unless it is in Morton order.
    std::vector<bool> isOccupied;
    bool isInMortonOrder = false;
};

} // namespace tensorscope::nerf
