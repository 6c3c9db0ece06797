#pragma once

#include "model/graph/Graph.h"
#include "model/graph/KeptResults.h"

namespace tensorscope::inference {

/// The targets' nodes and those that they depend on, each after its inputs. `isGiven` says which nodes need
/// nothing. Throws if there is a loop.
std::vector<std::size_t> evaluationOrder(const Graph& graph, std::span<const Port> targets,
                                         const std::function<bool(std::size_t)>& isGiven);

/// Runs only what `target` depends on, and keeps no value longer than it is needed.
Array evaluate(const Graph& graph, Port target, const FedValues& fed, const Task& task);

/// Is told the place of a value among those asked for, and the value or why there is none.
using ValueVisitor = std::function<void(std::size_t, const Result<Array>&)>;

/// The same for many values in one pass. Each is visited as soon as it is known.
void evaluateEach(const Graph& graph, std::span<const Port> targets, const FedValues& fed, const Task& task,
                  const ValueVisitor& visit);

} // namespace tensorscope::inference
