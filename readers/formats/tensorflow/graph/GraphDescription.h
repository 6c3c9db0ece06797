#pragma once

#include "model/core/Task.h"
#include "model/graph/Graph.h"

namespace tensorscope::tf {

namespace pb {
class GraphDef;
}

/// The nodes of the main graph in stored order, then those of its functions. None has an operation.
Graph describeGraph(const pb::GraphDef& definition, const Task& task);

} // namespace tensorscope::tf
