#pragma once

#include "model/tensor/Shape.h"

#include <QHash>

#include <optional>
#include <span>
#include <string_view>

// Reading a graph's nodes: their attributes, and what their inputs point at.
namespace tensorscope::tf {

namespace pb {
class AttrValue;
class NodeDef;
} // namespace pb

/// An attribute that is absent reads as an empty one.
const pb::AttrValue& attribute(const pb::NodeDef& node, std::string_view name);
bool hasAttribute(const pb::NodeDef& node, std::string_view name);
/// A list of integers, such as strides.
Shape integersOf(const pb::NodeDef& node, std::string_view name);
/// The values of a Const that holds a few integers, such as a shape or axes.
std::optional<Shape> smallConstant(const pb::NodeDef& node);
bool isVariable(const pb::NodeDef& node);

/// `node`, `node:1`, `^node`, or inside a function, `node:output:1`.
struct Endpoint {
    QString node;
    int output = 0;
    bool isControl = false;
};

Endpoint endpointOf(std::string_view input);

/// Indexes into a list of nodes, each after those that it lists in `producers`. A loop is cut somewhere.
std::vector<std::size_t> producersFirst(std::span<const std::vector<std::size_t>> producers);

} // namespace tensorscope::tf
