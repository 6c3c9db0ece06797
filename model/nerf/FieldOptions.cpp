#include "model/nerf/FieldOptions.h"

#include "model/core/Numbers.h"

#include <cmath>

namespace tensorscope {

template <>
QString Spelling<nerf::Box>::write(const nerf::Box& value)
{
    QStringList ranges;
    for (const Interval& range : value)
        ranges << Spelling<Interval>::write(range);
    return ranges.count(ranges.front()) == 3 ? ranges.front() : ranges.join(',');
}

template <>
nerf::Box Spelling<nerf::Box>::read(const QString& text)
{
    const std::vector<double> ends = readNumberList(text);
    if (ends.size() != 2 && ends.size() != 6)
        throw Error(Text::tr("\"%1\" is no box: write LO,HI or X0,X1,Y0,Y1,Z0,Z1").arg(text));
    nerf::Box box;
    for (std::size_t axis = 0; axis < 3; ++axis)
        box[axis] = {ends[2 * axis % ends.size()], ends[(2 * axis + 1) % ends.size()]};
    nerf::requireUsable(box);
    return box;
}

template <>
QString Spelling<nerf::Vec3>::write(const nerf::Vec3& value)
{
    return exactText(value[0]) + ',' + exactText(value[1]) + ',' + exactText(value[2]);
}

template <>
nerf::Vec3 Spelling<nerf::Vec3>::read(const QString& text)
{
    const std::vector<double> numbers = readNumberList(text);
    if (numbers.size() != 3
        || std::ranges::any_of(numbers, [](double number) { return std::abs(number) > 1e30; }))
        throw Error(Text::tr("\"%1\" is no point: write X,Y,Z").arg(text));
    return {numbers[0], numbers[1], numbers[2]};
}

template <>
QString Spelling<nerf::Plane>::write(const nerf::Plane& value)
{
    const QString normal =
        value.axis() ? nerf::axisName(*value.axis()) : Spelling<nerf::Vec3>::write(value.normal);
    return normal + '=' + exactText(value.offset);
}

template <>
nerf::Plane Spelling<nerf::Plane>::read(const QString& text)
{
    const QStringList sides = text.split('=');
    if (sides.size() == 2) {
        const double offset = Spelling<double>::read(sides[1]);
        const qsizetype axis = QStringList{"x", "y", "z"}.indexOf(sides[0].trimmed().toLower());
        if (axis >= 0)
            return nerf::Plane::across(int(axis), offset);
        const nerf::Vec3 normal =
            sides[0].count(',') == 2 ? Spelling<nerf::Vec3>::read(sides[0]) : nerf::Vec3(0, 0, 0);
        if (normal.norm() > 1e-30)
            return {normal, offset};
    }
    throw Error(Text::tr("\"%1\" is no plane: write z=0.1, or A,B,C=D for Ax + By + Cz = D").arg(text));
}

namespace nerf {

Fields FieldOptions::fields()
{
    return {
        choice("network", network, {"auto", "fine", "coarse"},
               Text::tr("Which network; fine where there is one")),
        field("bounds", bounds, "LO,HI",
              Text::tr("The box to sample, or X0,X1,Y0,Y1,Z0,Z1; by default from the run's settings")),
        choice("skip", skip, {"auto", "position-first", "position-last"},
               Text::tr("Where a skip connection puts the encoded position")),
        choice("activation", activation, {"auto", "relu", "softplus"},
               Text::tr("What follows the density head")),
        choice("frequencies", spacing, {"auto", "doubling", "even"},
               Text::tr("How the encoding's frequencies are spaced")),
        flag("pi", multipliesByPi, Text::tr("Multiply the encoding's frequencies by pi")),
        choice("up", up, {"auto", "x", "y", "z", "-x", "-y", "-z"}, Text::tr("The axis that points up")),
    };
}

void requireUsable(const Box& bounds)
{
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = bounds[axis];
        const QString range =
            Text::tr("%1 runs from %2 to %3").arg(axisName(axis), exactText(low), exactText(high));
        if (!(low < high))
            throw Error(Text::tr("the bounds are reversed or empty: %1").arg(range));
        if (std::max(-low, high) > 1e30 || float(low) == float(high) || high - low < 1e-30)
            throw Error(Text::tr("the bounds are beyond what float32 resolves: %1").arg(range));
    }
}

} // namespace nerf
} // namespace tensorscope
