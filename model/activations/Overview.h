#pragma once

#include "model/activations/ModelRun.h"
#include "model/tensor/Statistics.h"

namespace tensorscope {

/// One layer's output in a few numbers.
struct LayerSummary {
    QString name;
    QString type;
    Shape shape;
    Statistics statistics;
    /// Why it has no output.
    std::optional<Error> problem;

    /// Over the finite values; nothing if there are none.
    std::optional<double> rms() const;
    std::optional<double> largest() const;
    std::optional<double> zeroShare() const;
};

/// All layers of a model for one input, in the order in which they run.
struct Overview {
    std::vector<LayerSummary> layers;

    std::optional<std::size_t> firstNan() const;
    std::optional<std::size_t> firstInf() const;
};

/// Runs the model once. Throws only if it has no layer that runs.
Overview overviewOf(const RunRequest& request, const Task& task);

/// Leaves it with the problem, where there is no value.
void summarise(LayerSummary& summary, const Result<Tensor>& value, const Task& task);

} // namespace tensorscope
