#include "model/run/Listing.h"

#include "model/core/Parallel.h"
#include "model/run/TensorTrack.h"

namespace tensorscope {
namespace {

/// Where a series' smallest and largest finite values are, so that they can be spelled as they are stored.
struct Extremes {
    Interval range;
    std::size_t lowest = 0;
    std::size_t highest = 0;

    void include(double value, std::size_t position)
    {
        if (range.contains(value) || !std::isfinite(value)) [[likely]]
            return;
        lowest = value < range.low ? position : lowest;
        highest = value > range.high ? position : highest;
        range.include(value);
    }
};

Extremes extremesOf(const Series& series)
{
    Extremes extremes;
    std::array<double, 512> values{};
    for (std::size_t chunk = 0; chunk < series.chunks().size(); ++chunk) {
        const Column& column = *series.chunks()[chunk]->values;
        const std::size_t start = series.chunkStart(chunk);
        for (std::size_t first = 0; first < column.size(); first += values.size()) {
            const std::size_t count = std::min(values.size(), column.size() - first);
            column.copy(first, count, values.data());
            for (std::size_t index = 0; index < count; ++index)
                extremes.include(values[index], start + first + index);
        }
    }
    return extremes;
}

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
        if (const Extremes extremes = extremesOf(series); !extremes.range.isEmpty()) {
            row.min = series.valueTextAt(extremes.lowest);
            row.max = series.valueTextAt(extremes.highest);
        }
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
