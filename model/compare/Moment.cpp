#include "model/compare/Moment.h"

#include "model/run/RunState.h"

namespace tensorscope {
namespace {

/// The epoch in which a time lies, or the last iteration that had been logged by then.
std::optional<Step> stepAtTime(const Series& curve, double time)
{
    std::size_t later = 0;
    for (std::size_t end = curve.size(); later < end;) {
        const std::size_t middle = later + (end - later) / 2;
        if (curve.wallTimeAt(middle) <= time)
            later = middle + 1;
        else
            end = middle;
    }
    if (curve.unit() == StepUnit::Epochs)
        return later < curve.size() ? std::optional(curve.stepAt(later)) : std::nullopt;
    return later > 0 ? std::optional(curve.stepAt(later - 1)) : std::nullopt;
}

} // namespace

bool countsAlike(const Series& curve, const Run& saver)
{
    const Part* main = saver.mainPart();
    if (!main || !main->checkpoints.back().step)
        return false;
    const Checkpoint& last = main->checkpoints.back();
    return countAlike(curve.unit(), curve.stepAt(curve.size() - 1), last.unit, *last.step);
}

Step numberingOffset(const QString& tag, const Series& curve, const Run& saver)
{
    const std::vector<Checkpoint>& checkpoints = saver.mainPart()->checkpoints;
    const QString& path = checkpoints.back().path;
    const bool isKeras = tag.startsWith(u"epoch_") || path.endsWith(u".keras") || path.endsWith(u"h5");
    const Step lastEpoch = curve.stepAt(curve.size() - 1);
    const bool isSavedFromZero = checkpoints.front().step == 0 && checkpoints.back().step <= lastEpoch;
    const bool canAdd = lastEpoch < std::numeric_limits<Step>::max();
    return curve.unit() == StepUnit::Epochs && isKeras && !isSavedFromZero && canAdd ? 1 : 0;
}

std::optional<Step> stepAmongCheckpoints(const Log& log, const QString& tag, Step step, const Run& saver)
{
    const auto found = log.scalars.find(tag);
    if (found == log.scalars.end())
        return std::nullopt;
    const Series& curve = found->second;
    if (countsAlike(curve, saver))
        return step + numberingOffset(tag, curve, saver);

    const double time = curve.wallTimeAt(curve.nearestPosition(step));
    if (std::isnan(time))
        return std::nullopt;
    for (const auto& [otherTag, other] : log.scalars) {
        if (other.unit() == curve.unit() || !countsAlike(other, saver))
            continue;
        if (const std::optional<Step> then = stepAtTime(other, time))
            return *then + numberingOffset(otherTag, other, saver);
    }
    return std::nullopt;
}

std::optional<double> iterationsPerEpoch(const Log& log)
{
    const auto firstCounting = [&log](StepUnit unit) {
        return std::ranges::find(log.scalars, unit, [](const auto& item) { return item.second.unit(); });
    };
    const auto epochs = firstCounting(StepUnit::Epochs);
    const auto iterations = firstCounting(StepUnit::Iterations);
    if (epochs == log.scalars.end() || iterations == log.scalars.end())
        return std::nullopt;
    const Series& curve = epochs->second;
    const std::size_t last = curve.size() - 1;
    const std::optional<Step> done = stepAtTime(iterations->second, curve.wallTimeAt(last));
    // Curves that count epochs count them from 0.
    return done > 0 ? std::optional(double(*done) / (double(curve.stepAt(last)) + 1)) : std::nullopt;
}

std::optional<std::pair<Step, Step>> stepsAround(const Part& part, Step step)
{
    const auto& checkpoints = part.checkpoints;
    if (checkpoints.size() < 2)
        return std::nullopt;
    auto after = std::ranges::lower_bound(checkpoints, std::optional(step), {}, &Checkpoint::step);
    if (after == checkpoints.begin() && after->step == step)
        ++after;
    if (after == checkpoints.begin() || after == checkpoints.end())
        return std::nullopt;
    return std::pair(*std::prev(after)->step, *after->step);
}

std::optional<std::pair<Step, Step>> stepsAround(const Run& run, Step step)
{
    return run.mainPart() ? stepsAround(*run.mainPart(), step) : std::nullopt;
}

} // namespace tensorscope
