#pragma once

#include "model/spec/Workspace.h"

// The step cursor is one moment, which each thing on show reads in its own count. An address here is a part,
// a tag (a curve or a logged value), or with neither the run's main part.
namespace tensorscope {

/// Of the training that the run belongs to, with the runs that hold its curves or its checkpoints.
Timeline timelineOf(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run);

/// Nothing if it is not there, or has no steps.
std::optional<StepScale> stepScaleOf(const Snapshot& snapshot, const Workspace& workspace,
                                     const TensorAddress& address);
/// One of its steps, for the cursor.
Moment momentAt(const Snapshot& snapshot, const Workspace& workspace, const TensorAddress& address,
                Step step);
/// The cursor as it counts; nothing for the newest.
std::optional<Step> cursorStep(const Snapshot& snapshot, const Workspace& workspace,
                               const TensorAddress& address);

/// A step of a tag, as the checkpoints of `saver` count it. Nothing if the logs do not tell.
std::optional<Step> checkpointStep(const Snapshot& snapshot, const Workspace& workspace,
                                   const TensorAddress& tag, Step step, const RunAddress& saver);

} // namespace tensorscope
