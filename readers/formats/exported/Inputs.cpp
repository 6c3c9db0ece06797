#include "readers/formats/exported/Inputs.h"

#include "readers/formats/exported/ops/Call.h"

namespace tensorscope::exported {
namespace {

using inference::Arrays;
using inference::Operands;

/// The export takes every symbol to be at least 2, but PyTorch runs smaller sizes all the same.
constexpr std::int64_t usualLowestSize = 2;

/// By axis.
using SizeRanges = std::map<int, SizeRange>;

void requireWithin(const SizeRanges& ranges, const QString& name, const inference::Array& value)
{
    for (const auto& [axis, range] : ranges) {
        const std::int64_t size = value.sizeOf(axis);
        const bool isTooSmall = range.lowest > usualLowestSize && size < range.lowest;
        if (size == unknownSize || (!isTooSmall && size <= range.highest.value_or(size)))
            continue;
        const QString bound = isTooSmall ? Text::tr("at least %1").arg(range.lowest)
                                         : Text::tr("at most %1").arg(*range.highest);
        throw Error(Text::tr("the model was exported for %1 on axis %2 of \"%3\", but was given the shape %4")
                        .arg(bound, QString::number(axis), name, shapeText(value.shape())));
    }
}

} // namespace

Node storedInput(const QString& name, const QString& storedName, const TensorEntry* entry)
{
    Node node{.type = "Weight", .outputNames = {name}, .isAuxiliary = true};
    if (!entry) {
        node.refusal = Text::tr("\"%1\" is not among the file's tensors").arg(storedName);
        return node;
    }
    node.shape = entry->tensor.shape();
    node.dtype = workingTypeOf(entry->tensor.dtype());
    node.operation = [tensor = entry->tensor](const Operands& in) {
        const inference::Array stored = inference::Array::stored(tensor, in.task);
        return Arrays{inference::cast(stored, *workingTypeOf(stored.dtype()))};
    };
    return node;
}

Port addUserInput(Graph& graph, const QString& name, const Program& program)
{
    // One that is no tensor is a size.
    const ValueMeta meta = program.main.tensors.value(name, {.dtype = DType::Int64});
    const Port given = graph.add({.type = "Input",
                                  .kind = Node::Kind::Placeholder,
                                  .shape = meta.shape,
                                  .dtype = workingTypeOf(meta.dtype),
                                  .outputNames = {name}});
    SizeRanges ranges;
    for (int axis = 0; axis < meta.symbols.size(); ++axis) {
        const SizeRange range = program.ranges.value(meta.symbols[axis]);
        if (range.lowest > usualLowestSize || range.highest)
            ranges[axis] = range;
    }
    if (ranges.empty())
        return given;
    const auto check = [ranges, name](const Operands& in) {
        requireWithin(ranges, name, in[0]);
        return in.arrays;
    };
    return graph.add({.inputs = {given}, .operation = check, .shape = meta.shape});
}

} // namespace tensorscope::exported
