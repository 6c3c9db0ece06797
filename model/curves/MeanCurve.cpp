#include "model/curves/MeanCurve.h"

#include "model/run/SeriesBuilder.h"

#include <cmath>

namespace tensorscope {
namespace {

std::vector<Step> stepsOfAll(const std::vector<CurvePointer>& members, const Task& task)
{
    std::vector<Step> all;
    std::vector<Step> own;
    std::vector<Step> merged;
    for (const CurvePointer& member : members) {
        own.clear();
        for (const Segment& piece : member->lineage.current) {
            for (std::size_t position = piece.first; position < piece.last; ++position) {
                task.throwIfStopped();
                own.push_back(member->series.stepAt(position));
            }
        }
        own.erase(std::unique(own.begin(), own.end()), own.end());
        merged.clear();
        std::ranges::set_union(all, own, std::back_inserter(merged));
        std::swap(all, merged);
    }
    return all;
}

/// Welford's running mean and variance, of the finite values.
struct Tally {
    double count = 0;
    double runningMean = 0;
    double squares = 0;
    Interval range;

    void add(double value)
    {
        if (!std::isfinite(value))
            return;
        const double change = value - runningMean;
        runningMean += change / ++count;
        squares += change * (value - runningMean);
        range.include(value);
    }

    double mean() const { return count > 0 ? runningMean : std::numeric_limits<double>::quiet_NaN(); }

    Interval band(BandKind kind) const
    {
        if (kind == BandKind::Range && count > 0)
            return range;
        const double variance = count > 1 ? squares / (count - 1) : 0;
        const double reach = std::sqrt(kind == BandKind::StandardError ? variance / count : variance);
        return {mean() - reach, mean() + reach};
    }
};

struct StepTallies {
    Tally x;
    Tally raw;
    Tally shown;
};

StepTallies talliesAt(Step step, const std::vector<CurvePointer>& members, std::vector<StepWalker>& walkers)
{
    StepTallies tallies;
    for (std::size_t index = 0; index < members.size(); ++index) {
        const auto place = walkers[index].placeOf(step);
        if (!place)
            continue;
        const auto valueOf = [&](const ColumnChain& chain) {
            return place->blend([&](std::size_t position) { return chain.at(position); });
        };
        tallies.x.add(valueOf(members[index]->x));
        tallies.raw.add(valueOf(members[index]->values));
        tallies.shown.add(valueOf(members[index]->shown()));
    }
    return tallies;
}

} // namespace

CurvePointer meanCurve(std::vector<CurvePointer> members, BandKind band, const Task& task)
{
    std::vector<StepWalker> walkers;
    walkers.reserve(members.size());
    for (const CurvePointer& member : members)
        walkers.emplace_back(member->series, member->lineage);

    SeriesBuilder means;
    means.setUnit(members.front()->series.unit());
    std::vector<double> x;
    std::vector<double> shown;
    std::vector<double> low;
    std::vector<double> high;
    std::vector<double> counts;
    std::vector<std::size_t> dropouts;
    for (const Step step : stepsOfAll(members, task)) {
        task.throwIfStopped();
        const StepTallies tallies = talliesAt(step, members, walkers);
        means.append(step, std::numeric_limits<double>::quiet_NaN(), tallies.raw.mean());
        x.push_back(tallies.x.mean());
        shown.push_back(tallies.shown.mean());
        const Interval edges = tallies.shown.band(band);
        low.push_back(edges.low);
        high.push_back(edges.high);
        if (!counts.empty() && tallies.raw.count < counts.back())
            dropouts.push_back(counts.size() - 1);
        counts.push_back(tallies.raw.count);
    }

    auto curve = std::make_shared<Curve>(means.series());
    curve->x = ColumnChain(std::move(x));
    if (!members.front()->smoothed.isEmpty())
        curve->smoothed = ColumnChain(std::move(shown));
    curve->bands.push_back({ColumnChain(std::move(low)), ColumnChain(std::move(high)), "low", "high"});
    curve->counts = ColumnChain(std::move(counts));
    curve->dropouts = std::move(dropouts);
    curve->members = std::move(members);
    return curve;
}

} // namespace tensorscope
