#pragma once

#include "model/graph/Graph.h"
#include "model/inference/Arguments.h"

#include <functional>

// What the messages say about one node or value.
namespace tensorscope::onnx {

class Attribute;
class NodeMessage;
class TensorMessage;
class ValueInfo;

/// Its own, else its first output's.
QString nameOf(const NodeMessage& node);
/// With its name, its type and the names of its inputs and outputs.
Node nodeNamedAs(const NodeMessage& message);
/// The modules that it lies in, as either of PyTorch's exporters records them.
QString scopeOf(const NodeMessage& node);

std::optional<Shape> recordedShape(const ValueInfo* value);
std::optional<DType> recordedType(const ValueInfo* value);

using TensorFinder = std::function<Tensor(const TensorMessage&)>;

/// For one of a kind that we do not read, such as a graph, this gives a value that nothing accepts.
QVariant valueOf(const Attribute& attribute, const TensorFinder& findTensor);

} // namespace tensorscope::onnx
