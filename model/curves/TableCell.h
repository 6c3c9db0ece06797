#pragma once

#include "model/run/Run.h"

#include <span>

namespace tensorscope {

/// A hyperparameter or a result, of a run or of a group. All empty where there is none.
struct TableCell {
    /// Exact.
    QString text;
    std::optional<double> number;
    /// Of one run's result.
    std::optional<Step> step;
    /// How many runs a result is of, and for several, their sample standard deviation.
    int count = 0;
    std::optional<double> deviation;
    /// What `step` counts.
    StepUnit unit = StepUnit::Iterations;

    /// A number if the text is one.
    static TableCell of(const QString& text);
    static TableCell ofHparam(const Run& run, const QString& name);
};

/// The sample standard deviation, which is NaN for one value.
std::pair<double, double> meanAndDeviation(std::span<const double> values);

/// Numbers by value, then texts, then NaN and what is missing. Those two stay last when `isDescending`.
bool comesBefore(const TableCell& left, const TableCell& right, bool isDescending = false);

} // namespace tensorscope
