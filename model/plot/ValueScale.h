#pragma once

#include "model/core/Interval.h"

#include <QStringList>

#include <cmath>

namespace tensorscope {

enum class ScaleKind { Linear, Log, SymmetricLog };
/// `Automatic` is diverging for signed data, else viridis.
enum class ColorMap { Automatic, Viridis, Magma, Grey, Turbo, Diverging };

/// As flags spell them, in the order of the enumerations.
QStringList scaleKindNames();
QStringList colorMapNames();

/// `map` itself, or what `Automatic` comes to for that range.
ColorMap resolvedMap(ColorMap map, const Interval& range);

inline ScaleKind logIf(bool isLog)
{
    return isLog ? ScaleKind::Log : ScaleKind::Linear;
}

/// Places values along an axis or a colour bar.
class ValueScale {
public:
    /// Any range will do. An empty or flat one is widened, and a logarithmic one that reaches 0 or
    /// below begins six decades under its top.
    explicit ValueScale(Interval range, ScaleKind kind = ScaleKind::Linear);
    ValueScale()
        : ValueScale({0, 1})
    {
    }
    /// The scale that shows `data` with a margin, a fraction of its length, at both ends. A constant, or no
    /// data at all, still gets an axis of some length.
    static ValueScale around(Interval data, bool isLog, double margin);

    const Interval& range() const { return m_range; }
    ScaleKind kind() const { return m_kind; }
    bool isLog() const { return m_kind == ScaleKind::Log; }
    /// Whether the value has a place on the scale, in view or not.
    bool canPlace(double value) const { return std::isfinite(value) && (!isLog() || value > 0); }

    /// 0 at the low end and 1 at the high end, not clamped. On a log scale, 0 and below give -infinity.
    double fractionOf(double value) const
    {
        return (warp(value) - m_warpedLow) / (m_warpedHigh - m_warpedLow);
    }
    double valueAt(double fraction) const;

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
    double m_warpedHigh;
};

} // namespace tensorscope
