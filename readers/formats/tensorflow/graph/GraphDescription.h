#pragma once

#include "model/catalog/Graph.h"
#include "model/core/Task.h"

namespace tensorscope::tf {

namespace pb {
class GraphDef;
}

/// The nodes of the main graph in stored order, then those of its functions. It has no fetch script.
Graph describeGraph(const pb::GraphDef& definition, const Task& task);

} // namespace tensorscope::tf
