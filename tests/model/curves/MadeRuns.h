#pragma once

#include "model/curves/chart/ChartPicture.h"
#include "model/run/SeriesBuilder.h"
#include "model/tensor/Sources.h"

// Runs made in memory, for the tests of curves.
namespace tensorscope::testing {

inline constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double firstWallTime = 1.7e9;

/// Steps `first` … `last`, two seconds apart.
template <class ValueAt>
Series seriesOver(Step first, Step last, ValueAt valueAt)
{
    SeriesBuilder builder;
    for (Step step = first; step <= last; ++step)
        builder.append(step, firstWallTime + 2 * double(step), valueAt(step));
    return builder.series();
}

/// From step 0.
inline Series seriesOf(const std::vector<double>& values)
{
    return seriesOver(0, std::ssize(values) - 1, [&](Step step) { return values[step]; });
}

inline Series joined(Series earlier, const Series& later)
{
    earlier.append(later);
    return earlier;
}

/// Values of 1, but for one. The chunks share their columns, so that any length is quick to make.
inline Series seriesWithSpike(std::size_t chunks, std::size_t chunkSize, std::size_t spike, float height)
{
    const auto flat = std::make_shared<Column>(std::vector<float>(chunkSize, 1));
    Series series;
    for (std::size_t first = 0; first < chunks * chunkSize; first += chunkSize) {
        const auto steps = std::make_shared<Column>(Column::Progression{Step(first), 1, chunkSize});
        SeriesChunk chunk{steps, steps, flat, {}};
        if (spike >= first && spike < first + chunkSize) {
            std::vector<float> values(chunkSize, 1);
            values[spike - first] = height;
            chunk.values = std::make_shared<Column>(values);
        }
        series.append(std::make_shared<SeriesChunk>(chunk));
    }
    return series;
}

/// Each step's tensors, from memory.
inline std::shared_ptr<LoggedSeries> loggedOf(SeriesKind kind,
                                              const std::map<Step, std::vector<Tensor>>& steps)
{
    struct Held : LoggedValueSource {
        std::map<Step, std::vector<Tensor>> tensors;
        std::vector<Tensor> load(const LoggedPoint& point, SeriesKind) const override
        {
            return tensors.at(point.step);
        }
    };
    const auto source = std::make_shared<Held>();
    source->tensors = steps;
    auto series = std::make_shared<LoggedSeries>();
    series->kind = kind;
    for (const auto& [step, tensors] : steps)
        series->points.push_back({step, firstWallTime + double(step), source, step});
    return series;
}

/// Ten equal buckets with ten values each.
inline Tensor evenHistogram(double low, double high)
{
    std::vector<double> rows;
    for (int bucket = 0; bucket < 10; ++bucket)
        rows.insert(rows.end(),
                    {std::lerp(low, high, bucket / 10.0), std::lerp(low, high, (bucket + 1) / 10.0), 10});
    return memoryTensor<double>({10, 3}, rows);
}

using MadeLogs = std::map<QString, Log, NaturalOrder>;

inline SourcePointer sourceOf(const MadeLogs& logs)
{
    auto source = std::make_shared<Source>();
    source->spec = {"logs", "/logs"};
    source->isFolder = true;
    for (const auto& [name, log] : logs) {
        auto run = std::make_shared<Run>();
        static_cast<Log&>(*run) = log;
        run->name = name;
        run->updateStepRange();
        source->runs.push_back(run);
    }
    return source;
}

inline ShownRuns runsOf(const MadeLogs& logs)
{
    return shownRuns(Snapshot{{sourceOf(logs)}}, ChartSpec());
}

inline Log lossLog(const Series& loss, const Properties& hparams = {})
{
    return {.scalars = {{"loss", loss}}, .hparams = hparams};
}

/// The chart of `loss`, unless the spec has other tags.
inline ChartPicture pictureOf(const MadeLogs& logs, ChartSpec spec = {}, int columns = 1000)
{
    if (spec.tags.isEmpty())
        spec.tags << "loss";
    const ShownRuns runs = runsOf(logs);
    const SeriesKind kind = resolveTags(spec, runs);
    return chartPicture(CurveSource().curves(runs, kind, spec), spec, columns);
}

inline ChartPicture pictureOf(const Series& loss, const ChartSpec& spec = {}, int columns = 1000)
{
    return pictureOf(MadeLogs{{"run", lossLog(loss)}}, spec, columns);
}

} // namespace tensorscope::testing
