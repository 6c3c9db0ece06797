#pragma once

#include <algorithm>
#include <limits>

namespace tensorscope {

/// A closed range of numbers. The default one is empty, and grows with include().
struct Interval {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    bool isEmpty() const { return !(low <= high); }
    double size() const { return high - low; }
    double centre() const { return low / 2 + high / 2; }
    bool contains(double value) const { return low <= value && value <= high; }
    /// The value at `fraction` of the way from low to high, and its inverse.
    double at(double fraction) const { return low + fraction * size(); }
    double fractionOf(double value) const { return (value - low) / size(); }

    void include(double value)
    {
        low = std::min(low, value);
        high = std::max(high, value);
    }

    void include(const Interval& other)
    {
        low = std::min(low, other.low);
        high = std::max(high, other.high);
    }

    bool operator==(const Interval&) const = default;
};

} // namespace tensorscope
