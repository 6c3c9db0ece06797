#pragma once

#include "model/graph/Evaluation.h"

// Running a graph ahead of any input, on outlines and on the few values that shapes are computed from.
namespace tensorscope::inference {

/// What a node gives for operands that are outlines or a few values each. It must cost next to nothing. Where
/// it cannot know, it gives nothing or throws.
using Foresight = std::function<Arrays(std::size_t node, const Operands&)>;

/// Whether an array of this shape is small enough to keep its values while running ahead.
bool isFewValues(const Shape& shape);

/// For each node of the main graph, what is known of its outputs: perhaps nothing, or only the first few.
/// Without a Foresight, a node's operation is run if its first operand is an outline.
std::vector<Arrays> valuesAhead(const Graph& graph, const FedValues& fed, const Foresight& foresight,
                                const Task& task);

/// Gives a shape to the nodes that have none, starting from those that have.
void inferShapes(Graph& graph, const Task& task, const Foresight& foresight = {});

} // namespace tensorscope::inference
