#include "model/run/LoggedSeries.h"

#include <array>

namespace tensorscope {

QString kindName(SeriesKind kind)
{
    static constexpr std::array names{"scalar", "histogram", "image",    "text",
                                      "audio",  "tensor",    "pr_curve", "mesh"};
    return names[std::size_t(kind)];
}

std::vector<Tensor> LoggedSeries::load(std::size_t position) const
{
    return points[position].source->load(points[position], kind);
}

std::size_t LoggedSeries::nearestPosition(std::optional<Step> step) const
{
    if (!step)
        return points.size() - 1;
    std::size_t best = 0;
    for (std::size_t position = 1; position < points.size(); ++position) {
        if (stepDistance(points[position].step, *step) <= stepDistance(points[best].step, *step))
            best = position;
    }
    return best;
}

} // namespace tensorscope
