#include "model/plot/ValueScale.h"

namespace tensorscope {
namespace {

Interval usableRange(Interval range, ScaleKind kind)
{
    if (range.isEmpty() || !std::isfinite(range.low) || !std::isfinite(range.high))
        range = {0, 1};
    if (kind == ScaleKind::Log) {
        const double high = range.high > 1e-300 ? range.high : 1;
        const double low = range.low > 0 ? range.low : high * 1e-6;
        return {low < high ? low : high / 10, high};
    }
    if (range.size() > 1e-300)
        return range;
    return range.low == 0 ? Interval{0, 1} : Interval{std::min(range.low, 0.0), std::max(range.high, 0.0)};
}

} // namespace

QStringList scaleKindNames()
{
    return {"linear", "log", "symlog"};
}

QStringList colorMapNames()
{
    return {"auto", "viridis", "magma", "grey", "turbo", "diverging"};
}

ColorMap resolvedMap(ColorMap map, const Interval& range)
{
    if (map != ColorMap::Automatic)
        return map;
    return range.low < 0 && range.high > 0 ? ColorMap::Diverging : ColorMap::Viridis;
}

ValueScale::ValueScale(Interval range, ScaleKind kind)
    : m_range(usableRange(range, kind))
    , m_kind(kind)
    , m_linearReach(std::max(std::abs(m_range.low), std::abs(m_range.high)) / 1000)
    , m_warpedLow(warp(m_range.low))
    , m_warpedHigh(warp(m_range.high))
{
}

double ValueScale::warpLogarithmic(double value) const
{
    if (m_kind == ScaleKind::Log)
        return std::log(std::max(value, 0.0));
    return std::copysign(std::log1p(std::abs(value) / m_linearReach), value);
}

double ValueScale::valueAt(double fraction) const
{
    const double warped = m_warpedLow + fraction * (m_warpedHigh - m_warpedLow);
    if (m_kind == ScaleKind::Linear)
        return warped * 2;
    if (m_kind == ScaleKind::Log)
        return std::exp(warped);
    return std::copysign(std::expm1(std::abs(warped)) * m_linearReach, warped);
}

ValueScale ValueScale::around(Interval data, bool isLog, double margin)
{
    // Well inside what a plot's arithmetic can take. Values beyond are marked as cut off.
    constexpr double largest = 1e120;
    constexpr double smallest = 1e-120;
    const ScaleKind kind = logIf(isLog);
    if (data.isEmpty())
        return ValueScale(isLog ? Interval{1, 10} : Interval{0, 1}, kind);
    const double floor = isLog ? smallest : -largest;
    data = {std::clamp(data.low, floor, largest), std::clamp(data.high, floor, largest)};

    const double size = std::max(std::abs(data.low), std::abs(data.high));
    if (size < smallest)
        return ValueScale({-1, 1});
    if (data.size() <= size * 1e-13) {
        const Interval padded{data.low - size / 10, data.high + size / 10};
        return ValueScale(isLog ? Interval{data.low / 2, data.high * 2} : padded, kind);
    }
    const ValueScale tight(data, kind);
    return ValueScale({tight.valueAt(-margin), tight.valueAt(1 + margin)}, kind);
}

} // namespace tensorscope
