#include "model/run/StartTime.h"

#include <cmath>

namespace tensorscope {

std::optional<double> startTimeOf(const Run& run)
{
    double start = std::numeric_limits<double>::quiet_NaN();
    for (const auto& [tag, series] : run.scalars)
        start = std::fmin(start, series.wallTimeAt(0));
    for (const auto& [tag, series] : run.logged)
        start = std::fmin(start, series->points.front().wallTime);
    return std::isfinite(start) ? std::optional(start) : std::nullopt;
}

} // namespace tensorscope
