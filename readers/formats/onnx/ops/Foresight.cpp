#include "readers/formats/onnx/ops/Foresight.h"

#include "model/core/Limits.h"

#include <algorithm>

namespace tensorscope::onnx {
namespace {

using namespace inference;

/// These never make much more than they are given, or else see to that themselves.
bool runsOnValues(const Op& op)
{
    return !op.bodies.empty()
        || isOneOf(
            op.type,
            "Abs Add And Cast CastLike Ceil Concat ConstantOfShape Div Equal Flatten Floor Gather Greater "
            "GreaterOrEqual Identity Less LessOrEqual Max Min Mod Mul Neg Not Or Range ReduceProd "
            "Reshape Slice Split Squeeze Sub Transpose Unsqueeze Where");
}

bool passesUnknownEntries(const Op& op)
{
    return !op.bodies.empty()
        || isOneOf(op.type, "Cast Concat ConstantOfShape Expand Gather Identity Reshape Resize Slice Split "
                            "Squeeze Unsqueeze");
}

/// A size that was computed from an unknown one is an outline. Joined to known sizes, it must not hide them.
void spellOutUnknownEntries(Arrays& lists)
{
    const auto isKnownList = [](const Array& list) {
        return !list.isOutline() && list.dtype() == DType::Int64;
    };
    if (std::ranges::none_of(lists, isKnownList))
        return;
    for (Array& list : lists) {
        if (list.isOutline() && list.shape() == Shape{1})
            list = Array::ofIntegers({unknownEntry});
    }
}

Arrays opAhead(const Op& op, Operands operands)
{
    if (op.type == u"Loop" || (op.bodies.empty() && op.type.contains(u"Sequence")))
        return {};
    if (op.type == u"Concat")
        spellOutUnknownEntries(operands.arrays);
    for (Array& operand : operands.arrays) {
        const bool isData = &operand == &operands.arrays.front() && !runsOnValues(op);
        if (!operand.isOutline() && (isData || (hasUnknownEntry(operand) && !passesUnknownEntries(op))))
            operand = Array::outline(operand.shape());
    }
    return outputsOf(op, operands, true);
}

} // namespace

Entries entriesOf(const Call& call, const Array& list)
{
    if (list.isOutline()) {
        const std::int64_t count = sizeProduct(list.shape());
        if (count >= 0 && count <= 2 * limits::rank)
            return Entries(count);
    }
    Entries entries;
    for (const std::int64_t entry : list.integers())
        entries.push_back(call.isAhead && entry == unknownEntry ? std::nullopt : std::optional(entry));
    return entries;
}

Shape sizesOf(const Call& call, const Array& list)
{
    Shape shape;
    for (const std::optional<std::int64_t>& entry : entriesOf(call, list))
        shape.push_back(entry ? sizeProduct(1, *entry) : unknownSize);
    return shape;
}

bool hasUnknownEntry(const Array& array)
{
    return !array.isOutline() && array.dtype() == DType::Int64
        && std::ranges::count(array.values<std::int64_t>(), unknownEntry) > 0;
}

Foresight foresightOf(const Graph& graph, const Ops& ops)
{
    return [&graph, &ops](std::size_t index, const Operands& operands) {
        const Node& node = graph.nodes[index];
        if (ops[index])
            return opAhead(*ops[index], operands);
        // What is left with an operation is an initializer, or gathers its inputs into a sequence.
        const bool isWeight = !node.weights.empty() || (node.shape && !isFewValues(*node.shape));
        return node.operation && !isWeight ? node.operation(operands) : Arrays();
    };
}

Arrays outputsAhead(const Body& body, const FedValues& fed, const Task& task)
{
    const Arrays known =
        valuesAhead(body.graph, fed, foresightOf(body.graph, body.ops), task)[body.outputs.node];
    if (known.empty())
        throw Error(Text::tr("it depends on values that are not known"));
    return known.front().items();
}

} // namespace tensorscope::onnx
