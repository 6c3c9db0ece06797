#include "model/heatmap/ValueScale.h"

#include "model/core/Numbers.h"

#include <cmath>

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

/// Powers of ten between two positive values, thinned to about `count`.
std::vector<double> decadeTicks(double low, double high, int count)
{
    const int first = int(std::ceil(std::log10(low) - 1e-9));
    const int last = int(std::floor(std::log10(high) + 1e-9));
    const int stride = std::max(1, (last - first + count) / std::max(count, 1));
    std::vector<double> ticks;
    for (int exponent = last; exponent >= first; exponent -= stride)
        ticks.insert(ticks.begin(), std::pow(10.0, exponent));
    return ticks;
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
    , m_perWarped(1 / (warp(m_range.high) - m_warpedLow))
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
    const double warped = m_warpedLow + fraction / m_perWarped;
    if (m_kind == ScaleKind::Linear)
        return warped * 2;
    if (m_kind == ScaleKind::Log)
        return std::exp(warped);
    return std::copysign(std::expm1(std::abs(warped)) * m_linearReach, warped);
}

std::vector<double> ValueScale::ticks(int count) const
{
    std::vector<double> ticks;
    if (m_kind == ScaleKind::Log) {
        ticks = decadeTicks(m_range.low, m_range.high, count);
    } else if (m_kind == ScaleKind::SymmetricLog) {
        const int eachSide = m_range.low < 0 && m_range.high > 0 ? count / 2 : count;
        ticks = {0};
        for (const double decade : decadeTicks(2 * m_linearReach, 1000 * m_linearReach, eachSide))
            ticks.insert(ticks.end(), {decade, -decade});
        std::erase_if(ticks, [this](double tick) { return !m_range.contains(tick); });
        std::ranges::sort(ticks);
    }
    return ticks.size() >= 2 ? ticks : roundTicks(m_range, count);
}

std::vector<double> roundTicks(Interval range, int count, double smallestStep)
{
    const double rough =
        std::max(range.high / std::max(count, 3) - range.low / std::max(count, 3), smallestStep);
    if (!(rough > 0) || !std::isfinite(rough))
        return {};
    const double decade = std::pow(10.0, std::floor(std::log10(rough)));
    double step = 10 * decade;
    for (const double factor : {5.0, 2.0, 1.0}) {
        if (rough <= 1.42 * factor * decade && factor * decade >= smallestStep)
            step = factor * decade;
    }

    std::vector<double> ticks;
    const double first = std::ceil(range.low / step - 1e-9);
    for (int index = 0; index <= 2 * count + 6; ++index) {
        const double tick = (first + index) * step;
        if (tick <= range.high + 1e-9 * step && std::isfinite(tick))
            ticks.push_back(tick);
    }
    return ticks;
}

QStringList tickLabels(const std::vector<double>& ticks)
{
    QStringList labels;
    for (int digits = 3; digits <= 17; ++digits) {
        labels.clear();
        bool isFaithful = true;
        for (std::size_t index = 0; index < ticks.size(); ++index) {
            labels << roundedText(ticks[index], digits);
            const double gap = std::abs(ticks[index] - ticks[index > 0 ? index - 1 : ticks.size() - 1]);
            isFaithful &= gap == 0 || std::abs(labels.back().toDouble() - ticks[index]) <= gap / 100;
        }
        if (isFaithful)
            break;
    }
    return labels;
}

} // namespace tensorscope
