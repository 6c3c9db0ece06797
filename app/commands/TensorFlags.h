#pragma once

#include "model/heatmap/TensorStep.h"
#include "model/run/RunState.h"

namespace tensorscope {

/// The flags that, with `PATH NAME`, find a tensor at one step.
struct TensorFlags {
    QString run;
    std::optional<Step> step;
    QString slice;

    Fields fields()
    {
        return {field("run", run, "R", Text::tr("The run, where several have that name")),
                field("step", step, "N", Text::tr("The step; the latest by default")),
                field("slice", slice, "S", Text::tr("A NumPy index, such as 0,:,:,3; applied first"))};
    }

    /// In the snapshot's first source.
    TensorStep find(const Snapshot& snapshot, const QString& name, const Task& task) const
    {
        return TensorStep::of(snapshot, findTensor({{snapshot.sources.front()}}, name, run, step, task), step,
                              slice);
    }
};

} // namespace tensorscope
