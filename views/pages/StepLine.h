#pragma once

#include "model/spec/Workspace.h"

// One run may count in three ways: Keras logs epochs from 0, saves them from 1, and is captured by iteration.
// The cursor is a plain number, in the count of whatever is on show.
namespace tensorscope {

/// How the steps of a curve or a part count.
struct StepLine {
    /// For a curve, the part that goes with it.
    TensorAddress part;
    StepUnit unit = StepUnit::Iterations;
    Step first = 0;
    Step last = 0;
    /// What to add to a step, for the number of epochs or iterations that were done by then.
    Step offset = 0;
};

/// That of the saved files on the workspace's page. Nothing for curves, and for files without steps.
std::optional<StepLine> savedLineOf(const Snapshot& snapshot, const Workspace& workspace);

/// Lets `turn` choose another page or selection, and moves the cursor to the same moment in its count.
void keepingMoment(Workspace& workspace, const Snapshot& snapshot, const std::function<void()>& turn);

} // namespace tensorscope
