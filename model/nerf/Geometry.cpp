#include "model/nerf/Geometry.h"

#include "model/core/Numbers.h"

#include <cmath>

namespace tensorscope::nerf {
namespace {

double spacing(const Interval& range, std::int64_t count)
{
    return count > 1 ? range.size() / double(count - 1) : 0;
}

double firstOf(const Interval& range, std::int64_t count)
{
    return count > 1 ? range.low : range.centre();
}

} // namespace

double roundedTo(double value, double precision)
{
    if (!(precision > 0))
        return value;
    const double scale = std::pow(10.0, -std::floor(std::log10(precision)));
    return std::round(value * scale) / scale + 0.0;
}

QString axisName(int axis)
{
    return QChar('x' + axis);
}

Box Box::cube(double low, double high)
{
    Box box;
    box.fill({low, high});
    return box;
}

Vec3 Box::centre() const
{
    return {at(0).centre(), at(1).centre(), at(2).centre()};
}

Vec3 Box::extent() const
{
    return {at(0).size(), at(1).size(), at(2).size()};
}

Vec3 Box::corner(int index) const
{
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis)
        point[axis] = (index >> axis & 1) ? at(axis).high : at(axis).low;
    return point;
}

std::vector<std::pair<Vec3, Vec3>> Box::edges() const
{
    std::vector<std::pair<Vec3, Vec3>> result;
    for (int index = 0; index < 8; ++index) {
        for (const int bit : {1, 2, 4}) {
            if (!(index & bit))
                result.emplace_back(corner(index), corner(index | bit));
        }
    }
    return result;
}

Vec3 Box::clamped(const Vec3& point) const
{
    Vec3 inside;
    for (int axis = 0; axis < 3; ++axis)
        inside[axis] = std::clamp(point[axis], at(axis).low, at(axis).high);
    return inside;
}

Box Box::grown(double share) const
{
    Box box = *this;
    for (Interval& range : box)
        range = {range.at(-share), range.at(1 + share)};
    return box;
}

Interval Box::rangeAlong(const Vec3& direction) const
{
    Interval range;
    for (int index = 0; index < 8; ++index)
        range.include(corner(index).dot(direction));
    return range;
}

std::optional<int> Plane::axis() const
{
    for (int candidate = 0; candidate < 3; ++candidate) {
        if (normal == Vec3::Unit(candidate))
            return candidate;
    }
    return std::nullopt;
}

Vec3 Plane::u() const
{
    if (const auto across = axis())
        return Vec3::Unit(*across == 0 ? 1 : 0);
    const Vec3 level = Vec3::Unit(2).cross(normal.normalized());
    return level.norm() > 1e-12 ? level.normalized() : Vec3(Vec3::UnitX());
}

Vec3 Plane::v() const
{
    if (const auto across = axis())
        return Vec3::Unit(*across == 2 ? 1 : 2);
    return normal.normalized().cross(u());
}

Vec3 Plane::pointAt(double alongU, double alongV) const
{
    return normal * (offset / normal.squaredNorm()) + u() * alongU + v() * alongV;
}

SliceWindow Plane::windowOn(const Box& box) const
{
    return {box.rangeAlong(u()), box.rangeAlong(v())};
}

std::vector<Vec3> Plane::sectionOf(const Box& box) const
{
    std::vector<Vec3> corners;
    Vec3 sum = Vec3::Zero();
    const double tolerance = 1e-9 * box.extent().norm();
    for (const auto& [from, to] : box.edges()) {
        const double fraction = (offset - normal.dot(from)) / normal.dot(to - from);
        if (!(fraction >= -1e-12 && fraction <= 1 + 1e-12))
            continue;
        const Vec3 point = from + (to - from) * fraction;
        if (std::ranges::any_of(corners,
                                [&](const Vec3& other) { return (other - point).norm() < tolerance; }))
            continue;
        corners.push_back(point);
        sum = sum + point;
    }
    if (corners.size() < 3)
        return {};
    const Vec3 middle = sum * (1.0 / double(corners.size()));
    std::ranges::sort(corners, {}, [&](const Vec3& point) {
        return std::atan2((point - middle).dot(v()), (point - middle).dot(u()));
    });
    return corners;
}

QString Plane::label() const
{
    if (const auto across = axis())
        return axisName(*across) + " = " + roundedText(offset);
    QString sum;
    for (int term = 0; term < 3; ++term) {
        if (normal[term] == 0)
            continue;
        if (normal[term] < 0)
            sum += sum.isEmpty() ? u"−" : u" − ";
        else if (!sum.isEmpty())
            sum += " + ";
        const double size = std::abs(normal[term]);
        sum += (size == 1 ? QString() : roundedText(size, 2)) + axisName(term);
    }
    return sum + " = " + roundedText(offset);
}

Grid Grid::filling(const Box& box, const Counts& counts)
{
    Grid grid{.counts = counts};
    for (int axis = 0; axis < 3; ++axis) {
        grid.origin[axis] = firstOf(box[axis], counts[axis]);
        grid.steps[axis] = Vec3::Unit(axis) * spacing(box[axis], counts[axis]);
    }
    return grid;
}

Grid Grid::onPlane(const Plane& plane, const SliceWindow& window, std::int64_t alongU, std::int64_t alongV)
{
    return {plane.pointAt(firstOf(window.u, alongU), firstOf(window.v, alongV)),
            {plane.u() * spacing(window.u, alongU), plane.v() * spacing(window.v, alongV), Vec3::Zero()},
            {alongU, alongV, 1}};
}

Counts Grid::placeOf(std::int64_t index) const
{
    return {index / counts[2] / counts[1], index / counts[2] % counts[1], index % counts[2]};
}

Vec3 Grid::pointAt(const Counts& at) const
{
    return origin + steps[0] * double(at[0]) + steps[1] * double(at[1]) + steps[2] * double(at[2]);
}

} // namespace tensorscope::nerf
