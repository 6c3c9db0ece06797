#pragma once

#include "model/compare/Comparison.h"
#include "model/diagram/Flow.h"
#include "model/diagram/GraphSpec.h"
#include "model/graph/GraphSearch.h"
#include "model/spec/Workspace.h"

namespace tensorscope {

/// All that decides a drawing of a graph, for the page and for the command. Making one reads nothing.
struct GraphChoice {
    Snapshot snapshot;
    /// One part, at a step that it has.
    Side shown;
    GraphSpec spec;
    NodeFilter search;
    /// What `GraphColor::Difference` is from.
    Side against;
    PairingRules pairing;

    const Checkpoint& checkpoint() const;
    /// The checkpoint's own graph, else one of its run's. Throws if there is none.
    ModelGraph load(const Task& task) const;
    /// What the colours measure the weights against; unset if there is nothing, or they measure something
    /// else.
    Side baseline() const;
    /// The words after `tensorscope` that draw the same.
    QStringList command() const;
};

/// For that part at the cursor, with Compare's other side to measure against.
GraphChoice chosenGraph(const Snapshot& snapshot, const Workspace& workspace, const TensorAddress& part);

} // namespace tensorscope
