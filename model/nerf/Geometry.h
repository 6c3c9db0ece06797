#pragma once

#include "model/core/Interval.h"

#include <QString>

#include <Eigen/Geometry>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

// Points, boxes, planes and grids, in the world's units. All in double: the encoding magnifies an error
// in a coordinate hundreds of times, so a point is rounded to float once, as it enters the network.
namespace tensorscope::nerf {

/// Unlike an array, it is not zeroed by `{}`.
using Vec3 = Eigen::Vector3d;

/// Without the decimal digits that are finer than `precision`, so that it is short to read and to save.
double roundedTo(double value, double precision);

/// `x`, `y` or `z`
QString axisName(int axis);

struct Box : std::array<Interval, 3> {
    static Box cube(double low, double high);

    Vec3 centre() const;
    Vec3 extent() const;
    /// Bit `a` of `index` picks the high end of axis `a`.
    Vec3 corner(int index) const;
    std::vector<std::pair<Vec3, Vec3>> edges() const;
    /// With its faces.
    bool contains(const Vec3& point) const
    {
        return (*this)[0].contains(point[0]) && (*this)[1].contains(point[1])
            && (*this)[2].contains(point[2]);
    }
    /// From 0 at its low corner to 1 at its high one.
    Vec3 fractionsOf(const Vec3& point) const
    {
        return {(*this)[0].fractionOf(point[0]), (*this)[1].fractionOf(point[1]),
                (*this)[2].fractionOf(point[2])};
    }
    Vec3 clamped(const Vec3& point) const;
    /// Larger on every side, by this share of its size.
    Box grown(double share) const;
    /// The values that dot(direction, point) takes inside it.
    Interval rangeAlong(const Vec3& direction) const;
};

/// A rectangle in a plane's own coordinates.
struct SliceWindow {
    Interval u;
    Interval v;

    bool operator==(const SliceWindow&) const = default;
};

/// The points for which dot(normal, point) is `offset`. The normal need not have length 1.
struct Plane {
    Vec3 normal = Vec3::UnitZ();
    double offset = 0;

    static Plane across(int axis, double position) { return {Vec3::Unit(axis), position}; }

    /// The axis that it crosses; none for an oblique plane.
    std::optional<int> axis() const;
    /// Unit vectors in the plane. Across an axis they are the other two, in order.
    Vec3 u() const;
    Vec3 v() const;
    Vec3 pointAt(double alongU, double alongV) const;
    /// The smallest window that holds the box's shadow.
    SliceWindow windowOn(const Box& box) const;
    /// The polygon that it cuts from the box; empty if it misses.
    std::vector<Vec3> sectionOf(const Box& box) const;
    /// `z = 0.1`, for a title.
    QString label() const;

    bool operator==(const Plane&) const = default;
};

using Counts = std::array<std::int64_t, 3>;

/// Evenly spaced points. Values on it are in C order; a plane's grid is `[u, v, 1]`.
struct Grid {
    Vec3 origin = Vec3::Zero();
    std::array<Vec3, 3> steps{Vec3::Zero(), Vec3::Zero(), Vec3::Zero()};
    Counts counts{1, 1, 1};

    /// Both ends of each range are included.
    static Grid filling(const Box& box, const Counts& counts);
    static Grid onPlane(const Plane& plane, const SliceWindow& window, std::int64_t alongU,
                        std::int64_t alongV);

    std::int64_t size() const { return counts[0] * counts[1] * counts[2]; }
    std::int64_t indexOf(const Counts& at) const { return (at[0] * counts[1] + at[1]) * counts[2] + at[2]; }
    Counts placeOf(std::int64_t index) const;
    Vec3 pointAt(const Counts& at) const;

    bool operator==(const Grid&) const = default;
};

} // namespace tensorscope::nerf
