#include "model/run/Timeline.h"

#include "model/core/SystemMetrics.h"
#include "model/run/RunState.h"

#include <cmath>
#include <span>

namespace tensorscope {
namespace {

Step lastStepOf(const Series& curve)
{
    return curve.stepAt(curve.size() - 1);
}

/// How many of a curve's points were written before that time, or with `orAt` by then.
std::size_t pointsBefore(const Series& curve, double time, bool orAt)
{
    std::size_t count = 0;
    for (std::size_t end = curve.size(); count < end;) {
        const std::size_t middle = count + (end - count) / 2;
        if (curve.wallTimeAt(middle) < time || (orAt && curve.wallTimeAt(middle) == time))
            count = middle + 1;
        else
            end = middle;
    }
    return count;
}

} // namespace

Timeline::Timeline(RunPointer saver, std::vector<RunPointer> logs)
    : m_saver(std::move(saver))
    , m_logs(std::move(logs))
{
    if (const Part* main = m_saver ? m_saver->mainPart() : nullptr) {
        const QString& path = main->checkpoints.back().path;
        m_isKeras = path.endsWith(u".keras") || path.endsWith(u"h5");
    }
    for (const RunPointer& log : m_logs) {
        const Series* epochs = nullptr;
        const Series* iterations = nullptr;
        for (const auto& [tag, curve] : log->scalars) {
            if (isSystemMetric(tag))
                continue;
            const bool countsEpochs = curve.unit() == StepUnit::Epochs;
            const Series*& longest = countsEpochs ? epochs : iterations;
            if (!longest || curve.size() > longest->size())
                longest = &curve;
            m_isKeras |= countsEpochs && tag.startsWith(u"epoch_");
            m_logsEpochZero |= countsEpochs && curve.stepAt(0) == 0;
        }
        const bool hasBoth =
            epochs && iterations && !std::isnan(epochs->wallTimeAt(0) + iterations->wallTimeAt(0));
        if (!m_sharesClock) {
            m_epochs = epochs ? epochs : m_epochs;
            m_iterations = iterations ? iterations : m_iterations;
        }
        m_sharesClock |= hasBoth;
    }
}

StepScale Timeline::scaleOf(StepUnit unit) const
{
    return {unit, unit == StepUnit::Epochs && (m_isKeras || m_logsEpochZero) ? 1 : 0};
}

StepScale Timeline::scaleOf(const Part& part) const
{
    const Checkpoint& last = part.checkpoints.back();
    if (!last.step)
        return {};
    // Names often do not say what their numbers count, and neither do logs. What ends alike counts alike.
    const StepUnit other = last.unit == StepUnit::Epochs ? StepUnit::Iterations : StepUnit::Epochs;
    const auto endsLikeCurve = [&](StepUnit unit) {
        const Series* curve = unit == StepUnit::Epochs ? m_epochs : m_iterations;
        return curve && endAlike(lastStepOf(*curve), *last.step);
    };
    StepUnit unit = endsLikeCurve(other) && !endsLikeCurve(last.unit) ? other : last.unit;
    if (const Part* main = m_saver ? m_saver->mainPart() : nullptr;
        main && main != &part && main->checkpoints.back().step && countAlike(part, *main))
        unit = scaleOf(*main).unit;

    const bool isSavedFromZero =
        part.checkpoints.front().step == 0 && m_epochs && last.step <= lastStepOf(*m_epochs);
    return m_isKeras && !isSavedFromZero ? StepScale{unit} : scaleOf(unit);
}

std::optional<double> Timeline::loggedEpochLength() const
{
    const std::size_t points =
        m_sharesClock ? pointsBefore(*m_iterations, m_epochs->wallTimeAt(m_epochs->size() - 1), true) : 0;
    if (points == 0)
        return std::nullopt;
    return double(m_iterations->stepAt(points - 1))
         / (double(lastStepOf(*m_epochs)) + double(scaleOf(StepUnit::Epochs).offset));
}

double Timeline::lastDone(StepUnit unit) const
{
    double done = 0;
    const auto include = [&](Step step, StepScale scale) {
        if (scale.unit == unit)
            done = std::max(done, double(step) + double(scale.offset));
    };
    for (const Series* curve : {m_epochs, m_iterations}) {
        if (curve)
            include(lastStepOf(*curve), scaleOf(curve->unit()));
    }
    for (const RunPointer& log : m_logs) {
        for (const auto& [tag, series] : log->logged)
            include(series->points.back().step, scaleOf(series->unit));
    }
    for (const Part& part : m_saver ? std::span(m_saver->parts) : std::span<const Part>())
        include(part.checkpoints.back().step.value_or(0), scaleOf(part));
    return done;
}

std::optional<Step> Timeline::convert(const Moment& moment, StepScale to,
                                      std::optional<double> epochLength) const
{
    constexpr double largestExact = 0x1p53;
    if (!moment.scale || moment.scale == to)
        return moment.step;
    double done = double(moment.step) + double(moment.scale->offset);
    if (moment.scale->unit != to.unit) {
        if (!epochLength || !std::isfinite(*epochLength) || *epochLength <= 0)
            return std::nullopt;
        done = to.unit == StepUnit::Iterations ? std::round(done * *epochLength)
                                               : std::ceil(done / *epochLength);
    }
    return std::abs(done) < largestExact ? std::optional(std::max<Step>(0, Step(done) - to.offset))
                                         : std::nullopt;
}

std::optional<Step> Timeline::convert(const Moment& moment, StepScale to) const
{
    // An iteration that was logged lies in the first epoch that ended after it, however long epochs are.
    if (m_sharesClock && moment.scale == StepScale() && to.unit == StepUnit::Epochs) {
        const std::size_t point = m_iterations->nearestPosition(moment.step);
        const std::size_t epoch = pointsBefore(*m_epochs, m_iterations->wallTimeAt(point), false);
        if (m_iterations->stepAt(point) == moment.step && epoch < m_epochs->size())
            return convert({m_epochs->stepAt(epoch), scaleOf(StepUnit::Epochs)}, to, {});
    }
    return convert(moment, to, loggedEpochLength());
}

Step Timeline::estimate(const Moment& moment, StepScale to) const
{
    if (const std::optional<Step> step = convert(moment, to))
        return *step;
    return convert(moment, to, lastDone(StepUnit::Iterations) / lastDone(StepUnit::Epochs))
        .value_or(moment.step);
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
