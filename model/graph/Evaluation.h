#pragma once

#include "model/graph/Graph.h"

#include <map>

namespace tensorscope::inference {

/// Values that stand in for nodes, by the nodes' indexes.
using FedValues = std::map<std::size_t, Array>;

/// The nodes that `target` depends on, each after its inputs, and `target` last. What only a fed node needs
/// is left out. Throws if there is a loop.
std::vector<std::size_t> evaluationOrder(const Graph& graph, std::size_t target, const FedValues& fed);

/// Runs only what `target` depends on, and keeps no value longer than it is needed.
Array evaluate(const Graph& graph, Port target, const FedValues& fed, const Task& task);

} // namespace tensorscope::inference
