#include "model/curves/chart/AxisScale.h"

namespace tensorscope {

AxisScale AxisScale::around(Interval data, bool isLog, double margin)
{
    // Well inside what a plot's arithmetic can take. Values beyond are marked as cut off.
    constexpr double largest = 1e120;
    constexpr double smallest = 1e-120;

    if (data.isEmpty())
        return {isLog ? Interval{1, 10} : Interval{0, 1}, isLog};
    const double floor = isLog ? smallest : -largest;
    data = {std::clamp(data.low, floor, largest), std::clamp(data.high, floor, largest)};

    const double size = std::max(std::abs(data.low), std::abs(data.high));
    if (size < smallest)
        return {{-1, 1}, false};
    if (data.size() <= size * 1e-13) {
        const Interval padded{data.low - size / 10, data.high + size / 10};
        return {isLog ? Interval{data.low / 2, data.high * 2} : padded, isLog};
    }
    const AxisScale tight{data, isLog};
    return {{tight.at(-margin), tight.at(1 + margin)}, isLog};
}

} // namespace tensorscope
