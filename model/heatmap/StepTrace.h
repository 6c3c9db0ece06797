#pragma once

#include "model/heatmap/ShownTensor.h"

namespace tensorscope {

/// `cell`, then the statistics, as `--over-steps` spells them.
QStringList traceNames();

/// One number from a tensor at each of its steps.
struct StepTrace {
    QString label;
    StepUnit unit = StepUnit::Iterations;
    std::vector<Step> steps;
    std::vector<double> values;
    /// Why some steps are missing.
    std::vector<Error> problems;
};

/// The statistics are those of the whole slice. `cell` is the element that the framing marks.
StepTrace traceOverSteps(const TensorChoice& choice, const Framing& framing, const QString& what,
                         const Task& task);

} // namespace tensorscope
