#pragma once

#include "model/curves/ShownRuns.h"

// What runs logged at one step, for the summaries that are shown a step at a time. These read files.
namespace tensorscope {

struct LoggedValues {
    /// Bounds on what is loaded of one step.
    static constexpr std::size_t mostTensors = 256;
    static constexpr std::int64_t mostBytes = std::int64_t(256) << 20;

    ShownRun run;
    Step step = 0;
    StepUnit unit = StepUnit::Iterations;
    /// Of every point with that step, in file order: people log several texts or images without a step.
    std::vector<Tensor> tensors;
    /// What could not be read, or was left out.
    QString note;
};

/// Those that logged the tag as that kind.
ShownRuns runsWithLogged(const ShownRuns& runs, const QString& tag, SeriesKind kind);
/// For each run that has the tag, its step that is nearest, or its newest for no step.
std::vector<LoggedValues> loggedValuesAt(const ShownRuns& runs, const QString& tag, SeriesKind kind,
                                         std::optional<Step> step, const Task& task = {});

/// A string as it is, a vector a line each, and a table in aligned columns.
QString loggedText(const Tensor& strings);
/// Whether it has several strings, and all are numbers, as `tf.as_string` makes them.
bool isNumericTable(const Tensor& strings);

} // namespace tensorscope
