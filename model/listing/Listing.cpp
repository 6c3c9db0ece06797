#include "model/listing/Listing.h"

#include "model/core/Parallel.h"
#include "model/curves/Curve.h"
#include "model/run/TensorTrack.h"

namespace tensorscope {
namespace {

void listSeries(Listing& listing, bool withStatistics, const Task& task)
{
    std::vector<std::pair<std::size_t, const Series*>> scalars;
    for (const RunEntry& entry : listing.runs) {
        for (const auto& [tag, series] : entry.run->scalars) {
            scalars.emplace_back(listing.series.size(), &series);
            listing.series.push_back({entry.name, tag, SeriesKind::Scalar, std::int64_t(series.size())});
        }
        for (const auto& [tag, series] : entry.run->logged)
            listing.series.push_back({entry.name, tag, series->kind, std::ssize(series->points)});
    }
    parallelFor(withStatistics ? std::ssize(scalars) : 0, task, [&](std::int64_t index) {
        ListedSeries& row = listing.series[scalars[index].first];
        const Series& series = *scalars[index].second;
        row.last = series.valueTextAt(series.size() - 1);
        const Curve curve(series);
        const auto textAt = [&](std::optional<std::size_t> position) {
            return position ? series.valueTextAt(*position) : QString();
        };
        // Unlike the best, the extremes count the points that a resumed run left behind.
        const auto [lowest, highest] = curve.lineage.superseded.empty()
                                         ? std::pair(curve.lowest, curve.highest)
                                         : positionsOfExtremes(curve.values, {{0, series.size()}});
        row.min = textAt(lowest);
        row.max = textAt(highest);
        row.best = textAt(curve.best(isHigherBetter(row.tag, curve.trend)));
    });
}

void listTensors(Listing& listing, std::optional<Step> step, const Task& task)
{
    std::vector<Step> knownSteps;
    for (const RunEntry& entry : listing.runs) {
        const std::vector<Step> steps = entry.run->checkpointSteps();
        knownSteps.insert(knownSteps.end(), steps.begin(), steps.end());
        if (entry.run->parts.empty() || (step && std::ranges::count(steps, *step) == 0))
            continue;

        const RunState state = runStateAt(*entry.run, step, task);
        for (const NamedTensor& tensor : state.tensors)
            listing.tensors.push_back(
                {entry.name, tensor.name, state.parts[tensor.part].checkpoint.step, state.entry(tensor)});
        for (const ScannedPart& part : state.parts) {
            listing.scanned.emplace_back(entry.name, part);
            for (const Error& problem : part.catalog->problems)
                listing.warnings.push_back(problem.naming(part.checkpoint.path));
        }
        listing.failures.insert(listing.failures.end(), state.failures.begin(), state.failures.end());
    }
    if (step && std::ranges::count(knownSteps, *step) == 0)
        throw unknownStep(*step, knownSteps);
}

void addStatistics(Listing& listing, const Task& task)
{
    std::vector<Result<void>> results(listing.tensors.size());
    parallelFor(std::ssize(results), task, [&](std::int64_t index) {
        ListedTensor& row = listing.tensors[index];
        results[index] = attempt([&] {
            if (row.entry.tensor.isNumeric())
                row.statistics = statisticsOf(row.entry.tensor, task.quiet());
            else
                row.entry.tensor.readStrings();
        });
    });
    for (std::size_t index = 0; index < results.size(); ++index) {
        if (results[index])
            continue;
        const Error& error = results[index].error();
        const QString cause = Text::tr("tensor \"%1\": %2").arg(listing.tensors[index].name, error.cause());
        listing.failures.emplace_back(cause, error.path(), error.kind());
    }
}

} // namespace

Listing listRuns(std::vector<RunEntry> runs, std::optional<Step> step, bool withStatistics, const Task& task)
{
    Listing listing{.runs = std::move(runs)};
    listSeries(listing, withStatistics, task);
    listTensors(listing, step, task);
    if (withStatistics)
        addStatistics(listing, task);
    return listing;
}

} // namespace tensorscope
