#include "model/run/Run.h"

#include "model/core/Sorting.h"

#include <algorithm>

namespace tensorscope {

CatalogPointer Checkpoint::catalog(const Task& task) const
{
    return withErrorPath(path, [&] { return contents->get(task); });
}

const Checkpoint& Part::nearest(std::optional<Step> step) const
{
    const auto after = std::ranges::upper_bound(checkpoints, step, {}, &Checkpoint::step);
    if (!step || after == checkpoints.end())
        return checkpoints.back();
    if (after == checkpoints.begin())
        return *after;
    const Checkpoint& before = *std::prev(after);
    return stepDistance(*before.step, *step) <= stepDistance(*after->step, *step) ? before : *after;
}

const Part* Run::findPart(const QString& partName) const
{
    const auto found = std::ranges::find(parts, partName, &Part::name);
    return found == parts.end() ? nullptr : &*found;
}

const Part* Run::mainPart() const
{
    const auto rank = [](const Part& part) {
        const bool isFine = part.name.endsWith("fine", Qt::CaseInsensitive);
        return std::tuple(part.kind, part.isFinal, !isFine, -std::ssize(part.checkpoints),
                          !part.name.contains("model"));
    };
    const auto best = std::ranges::min_element(parts, {}, rank);
    return best == parts.end() ? nullptr : &*best;
}

const Part* Run::finalPart() const
{
    const auto found = std::ranges::find_if(parts, &Part::isFinal);
    return found == parts.end() ? nullptr : &*found;
}

std::vector<Step> Run::checkpointSteps() const
{
    std::vector<Step> steps;
    for (const Part& part : parts) {
        for (const Checkpoint& checkpoint : part.checkpoints) {
            if (checkpoint.step)
                steps.push_back(*checkpoint.step);
        }
    }
    sortDistinct(steps);
    return steps;
}

void Run::updateStepRange()
{
    stepRange.reset();
    const auto include = [this](Step step) {
        const auto [low, high] = stepRange.value_or(std::pair(step, step));
        stepRange = {std::min(low, step), std::max(high, step)};
    };
    for (const auto& [tag, series] : scalars) {
        for (const Segment& segment : series.segments()) {
            include(series.stepAt(segment.first));
            include(series.stepAt(segment.last - 1));
        }
    }
    for (const auto& [tag, series] : logged) {
        for (const LoggedPoint& point : series->points)
            include(point.step);
    }
    for (const Step step : checkpointSteps())
        include(step);
}

} // namespace tensorscope
