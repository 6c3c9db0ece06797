#pragma once

#include "model/core/Step.h"

// The steps in the names of files and folders.
namespace tensorscope {

struct StepName {
    enum class Evidence {
        Possible, ///< `act_3`: a step only if other files differ from it in that number alone.
        Likely, ///< `model_fine_000600`
        Marked, ///< `epoch=2-step=30`, `checkpoint-500`
    };

    /// What stays the same from one step to the next. It may be empty.
    QString base;
    Step step = 0;
    StepUnit unit = StepUnit::Iterations;
    Evidence evidence = Evidence::Marked;
};

/// A file's name without its extensions: `model` of `model.pth.tar`, but all of `model.ckpt-100`.
QString stemOf(const QString& fileName);

/// Nothing where the numbers are plainly no steps: `layer2`, `resnet50`, `version_0`, `sigma=25`, a shard, a
/// date or a hash.
std::optional<StepName> stepInName(const QString& stem);

/// Of a folder that holds one step, such as `checkpoint-500` or `step_100`; but not of `resnet_90epochs`.
std::optional<StepName> stepOfFolder(const QString& name);

} // namespace tensorscope
