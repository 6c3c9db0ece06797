#pragma once

#include "model/run/RunState.h"
#include "model/tensor/Statistics.h"

namespace tensorscope {

struct ListedTensor {
    QString run;
    QString name;
    std::optional<Step> step;
    TensorEntry entry;
    /// Absent for strings, and for a tensor that could not be read.
    std::optional<Statistics> statistics;
};

struct ListedSeries {
    QString run;
    QString tag;
    SeriesKind kind;
    std::int64_t count;
    /// Exact texts, for a scalar series with statistics. All but `last` are empty if no value is finite.
    QString min;
    QString max;
    QString last;
    QString best;
};

/// All that some runs hold at one step: what `ls` prints.
struct Listing {
    std::vector<RunEntry> runs;
    std::vector<ListedSeries> series;
    std::vector<ListedTensor> tensors;
    /// By run and part.
    std::vector<std::pair<QString, ScannedPart>> scanned;
    /// Damage that did not keep anything from being listed.
    std::vector<Error> warnings;
    /// Files and tensors that could not be read.
    std::vector<Error> failures;
};

/// Without statistics it reads no tensor data.
Listing listRuns(std::vector<RunEntry> runs, std::optional<Step> step, bool withStatistics, const Task& task);

} // namespace tensorscope
