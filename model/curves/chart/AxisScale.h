#pragma once

#include "model/core/Interval.h"

#include <cmath>

namespace tensorscope {

/// What an axis shows, and how values are spread along it.
struct AxisScale {
    Interval range{0, 1};
    bool isLog = false;

    /// The scale that shows `data` with a margin, a fraction of its length, at both ends. A constant, or no
    /// data at all, still gets an axis of some length.
    static AxisScale around(Interval data, bool isLog, double margin);

    /// Whether the value has a place on the axis, in view or not.
    bool canPlace(double value) const { return std::isfinite(value) && (!isLog || value > 0); }

    /// 0 at the low end and 1 at the high end.
    double fractionOf(double value) const
    {
        if (!isLog)
            return range.fractionOf(value);
        const double foot = std::log(range.low);
        return (std::log(std::max(value, 0.0)) - foot) / (std::log(range.high) - foot);
    }

    double at(double fraction) const
    {
        return isLog ? std::exp(std::lerp(std::log(range.low), std::log(range.high), fraction))
                     : range.at(fraction);
    }

    bool operator==(const AxisScale&) const = default;
};

} // namespace tensorscope
