#pragma once

#include "model/core/Interval.h"

#include <QStringList>

#include <vector>

namespace tensorscope {

enum class ScaleKind { Linear, Log, SymmetricLog };
/// `Automatic` is diverging for signed data, else viridis.
enum class ColorMap { Automatic, Viridis, Magma, Grey, Turbo, Diverging };

/// As flags spell them, in the order of the enumerations.
QStringList scaleKindNames();
QStringList colorMapNames();

/// `map` itself, or what `Automatic` comes to for that range.
ColorMap resolvedMap(ColorMap map, const Interval& range);

/// Places values along a colour bar.
class ValueScale {
public:
    /// Any range will do. An empty or flat one is widened, and a logarithmic one that reaches 0 or
    /// below begins six decades under its top.
    explicit ValueScale(Interval range = {0, 1}, ScaleKind kind = ScaleKind::Linear);

    const Interval& range() const { return m_range; }
    ScaleKind kind() const { return m_kind; }

    /// 0 at the low end and 1 at the high end, not clamped. On a log scale, 0 and below give -infinity.
    double fractionOf(double value) const { return (warp(value) - m_warpedLow) * m_perWarped; }
    double valueAt(double fraction) const;
    /// About `count` round values within the range.
    std::vector<double> ticks(int count) const;

    bool operator==(const ValueScale&) const = default;

private:
    // Halved, so that the distance between the largest doubles stays finite.
    double warp(double value) const
    {
        return m_kind == ScaleKind::Linear ? value / 2 : warpLogarithmic(value);
    }
    double warpLogarithmic(double value) const;

    Interval m_range;
    ScaleKind m_kind;
    /// A symmetric-log scale is close to linear within this distance of 0.
    double m_linearReach = 1;
    double m_warpedLow;
    double m_perWarped;
};

/// About `count` multiples of 1, 2 or 5 times a power of ten, no closer than `smallestStep`.
std::vector<double> roundTicks(Interval range, int count, double smallestStep = 0);
/// With just enough digits to tell neighbours apart.
QStringList tickLabels(const std::vector<double>& ticks);

} // namespace tensorscope
