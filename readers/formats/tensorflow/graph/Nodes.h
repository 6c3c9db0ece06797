#pragma once

#include "readers/formats/tensorflow/ops/Operations.h"

#include <optional>
#include <string_view>

// Reading a graph's nodes: their attributes, and what their inputs point at.
namespace tensorscope::tf {

namespace pb {
class AttrValue;
class NodeDef;
} // namespace pb

/// An attribute that is absent reads as an empty one.
const pb::AttrValue& attribute(const pb::NodeDef& node, std::string_view name);
/// The node's name, type and attributes, without a constant's values.
Op opOf(const pb::NodeDef& node);
/// The values of a Const that holds a few integers, such as a shape or axes.
std::optional<Shape> smallConstant(const pb::NodeDef& node);
bool isVariable(const pb::NodeDef& node);
/// The shape of its first output, where the graph records it.
std::optional<Shape> recordedShape(const pb::NodeDef& node);
/// The DataType of its first output; 0 where its attributes do not tell.
int outputType(const pb::NodeDef& node);

/// `Relu` for `Relu_1`: without the number that makes a name unique.
QStringView withoutSerial(QStringView name);

/// `node`, `node:1`, `^node`, or inside a function, `node:output:1`.
struct Endpoint {
    QString node;
    int output = 0;
    bool isControl = false;
};

Endpoint endpointOf(std::string_view input);

} // namespace tensorscope::tf
