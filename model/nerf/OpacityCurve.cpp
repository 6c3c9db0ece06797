#include "model/nerf/OpacityCurve.h"

#include "model/core/Numbers.h"

namespace tensorscope {
namespace nerf {

double placeOn(const ValueScale& scale, double density)
{
    const double fraction = scale.fractionOf(density);
    return fraction > 0 ? std::min(fraction, 1.0) : 0;
}

OpacityCurve OpacityCurve::around(double threshold, const ValueScale& scale)
{
    const double middle = placeOn(scale, threshold);
    return {
        {{scale.valueAt(std::max(0.0, middle - 0.25)), 0}, {scale.valueAt(std::min(1.0, middle + 0.35)), 1}}};
}

double OpacityCurve::at(double fraction, const ValueScale& scale) const
{
    const auto place = [&](const Point& point) { return placeOn(scale, point.density); };
    const auto next = std::ranges::upper_bound(points, fraction, {}, place);
    if (next == points.begin())
        return next->opacity;
    const Point& before = *std::prev(next);
    if (next == points.end())
        return before.opacity;
    return std::lerp(before.opacity, next->opacity,
                     Interval{place(before), place(*next)}.fractionOf(fraction));
}

} // namespace nerf

template <>
QString Spelling<nerf::OpacityCurve>::write(const nerf::OpacityCurve& value)
{
    QStringList pairs;
    for (const auto& [density, opacity] : value.points)
        pairs << exactText(density) + ':' + exactText(opacity);
    return pairs.join(',');
}

template <>
nerf::OpacityCurve Spelling<nerf::OpacityCurve>::read(const QString& text)
{
    const Error refusal(
        Text::tr("\"%1\" is no opacity curve: write two or more SIGMA:OPACITY between commas, "
                 "by rising density, with opacities from 0 to 1")
            .arg(text));
    nerf::OpacityCurve curve;
    for (const QString& pair : text.split(',')) {
        const QStringList numbers = pair.split(':');
        if (numbers.size() != 2)
            throw Error(refusal);
        curve.points.push_back({Spelling<double>::read(numbers[0]), Spelling<double>::read(numbers[1])});
        if (!Interval{0, 1}.contains(curve.points.back().opacity))
            throw Error(refusal);
    }
    if (curve.points.size() < 2
        || !std::ranges::is_sorted(curve.points, {}, &nerf::OpacityCurve::Point::density))
        throw Error(refusal);
    return curve;
}

} // namespace tensorscope
