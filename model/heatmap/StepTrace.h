#pragma once

#include "model/heatmap/ShownTensor.h"

namespace tensorscope {

/// `cell`, then the statistics, as `--over-steps` spells them.
QStringList traceNames();

/// One number from a tensor at each of its steps.
struct StepTrace {
    /// The tensor's, and the number's.
    QString title;
    QString label;
    StepUnit unit = StepUnit::Iterations;
    std::vector<Step> steps;
    std::vector<double> values;
    /// The same, with 64-bit integers exact.
    QStringList texts;
    /// Why some steps are missing.
    std::vector<Error> problems;
};

/// Of `spec.trace`. The statistics are those of the whole slice; `cell` is the marked element.
StepTrace traceOverSteps(const TensorChoice& choice, const TensorSpec& spec, const Task& task);

} // namespace tensorscope
