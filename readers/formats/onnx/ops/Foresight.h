#pragma once

#include "model/graph/Evaluation.h"
#include "model/graph/ShapeInference.h"
#include "readers/formats/onnx/ops/Op.h"

// Running operators ahead of any input, to learn their shapes. Only the arithmetic on sizes runs on values.
namespace tensorscope::onnx {

/// Stands for a size that is not known, among others that are: the batch in what Shape gives. It is only
/// ever moved, or read by entriesOf().
inline constexpr std::int64_t unknownEntry = -(std::int64_t(1) << 47) - 1;

using Entries = std::vector<std::optional<std::int64_t>>;

/// The integers of a list, of which some or all may be unknown while running ahead.
Entries entriesOf(const Call& call, const Array& list);
/// The same as a shape. Throws for a negative size.
Shape sizesOf(const Call& call, const Array& list);
bool hasUnknownEntry(const Array& array);

/// For a graph that these are the ops of. Both must outlive it.
inference::Foresight foresightOf(const Graph& graph, const Ops& ops);
/// Throws if they cannot be known.
Arrays outputsAhead(const Body& body, const inference::FedValues& fed, const Task& task);

} // namespace tensorscope::onnx
