#include "model/inference/ShapeOperations.h"
#include "readers/formats/onnx/ops/Foresight.h"

// Branches and loops, and the sequences that loops fill.
namespace tensorscope::onnx {
namespace {

using namespace inference;

/// Of a loop's turns and of a sequence's tensors.
constexpr std::int64_t mostTurns = 65'536;

/// What is known of the outputs, whichever branch is taken.
Arrays eitherBranch(const Arrays& first, const Arrays& second)
{
    Arrays outputs;
    for (std::size_t index = 0; index < std::min(first.size(), second.size()); ++index) {
        Shape shape = first[index].shape();
        if (first[index].isSequence() || first[index].rank() != second[index].rank())
            break;
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
            shape[axis] = shape[axis] == second[index].shape()[axis] ? shape[axis] : unknownSize;
        outputs.push_back(Array::outline(shape));
    }
    return outputs;
}

Arrays ifOp(const Call& call)
{
    const std::size_t ifTrue = call.attributes.integer("then_branch");
    const std::size_t ifFalse = call.attributes.integer("else_branch");
    if (call.isAhead && call[0].isOutline())
        return eitherBranch(call.runBody(ifTrue, {}), call.runBody(ifFalse, {}));
    return call.runBody(call[0].number() != 0 ? ifTrue : ifFalse, {});
}

/// The body takes the turn's number, the condition and the carried values. It gives the condition, the
/// carried values, and those that are stacked over the turns.
Arrays loopOp(const Call& call)
{
    const std::size_t body = call.attributes.integer("body");
    Arrays values{Array(), call.optional(1).value_or(Array::scalar(1, DType::Bool))};
    for (std::size_t input = 2; input < call.op.isGiven.size(); ++input)
        values.push_back(call[input]);
    const std::size_t carried = values.size() - 2;
    std::vector<Arrays> stacked(call.op.outputCount - std::min(carried, call.op.outputCount));

    for (std::int64_t turn = 0; !call.optional(0) || turn < call[0].integer(); ++turn) {
        if (values[1].number() == 0) {
            if (call.optional(1))
                break;
            // The specification has it go on, and ONNX Runtime stops.
            throw Error(
                Text::tr("runtimes disagree on a loop that has no condition, but whose body ends it"));
        }
        if (turn == mostTurns)
            throw Error(Text::tr("it is past the limit of %1 turns").arg(mostTurns));
        values[0] = Array::scalar(turn, DType::Int64);
        const Arrays outputs = call.runBody(body, values);
        if (outputs.size() < 1 + carried + stacked.size())
            throw Error(Text::tr("its body has too few outputs"));
        std::copy_n(outputs.begin(), 1 + carried, values.begin() + 1);
        for (std::size_t index = 0; index < stacked.size(); ++index)
            stacked[index].push_back(outputs[1 + carried + index]);
    }

    Arrays outputs(values.begin() + 2, values.end());
    for (const Arrays& turns : stacked) {
        if (turns.empty())
            throw Error(Text::tr("it makes no turn, so its outputs have no shape"));
        outputs.push_back(stack(turns, 0));
    }
    return outputs;
}

/// A negative one counts from the end. `last` is the highest allowed.
std::int64_t positionIn(const Arrays& items, const Array& given, std::int64_t last)
{
    const std::int64_t position = given.integer();
    if (position < -std::ssize(items) || position > last)
        throw Error(
            Text::tr("the position %1 lies outside a sequence of %2").arg(position).arg(items.size()));
    return position < 0 ? position + std::ssize(items) : position;
}

Array sequenceOfTensors(Arrays items)
{
    if (std::ranges::any_of(items, &Array::isSequence))
        throw Error(Text::tr("a sequence of sequences is not supported"));
    if (std::ssize(items) > mostTurns)
        throw Error(Text::tr("it is past the limit of %1 tensors in a sequence").arg(mostTurns));
    return Array::sequence(std::move(items));
}

Array sequenceEmptyOp(const Call& call)
{
    call.attributes.ignore("dtype");
    return Array::sequence({});
}

Array sequenceAtOp(const Call& call)
{
    const Arrays& items = call[0].items();
    return items[positionIn(items, call[1], std::ssize(items) - 1)];
}

Array sequenceInsertOp(const Call& call)
{
    Arrays items = call[0].items();
    const std::int64_t end = std::ssize(items);
    items.insert(items.begin() + (call.optional(2) ? positionIn(items, call[2], end) : end), call[1]);
    return sequenceOfTensors(std::move(items));
}

Array sequenceEraseOp(const Call& call)
{
    Arrays items = call[0].items();
    const Array position = call.optional(1).value_or(Array::scalar(-1));
    items.erase(items.begin() + positionIn(items, position, std::ssize(items) - 1));
    return Array::sequence(std::move(items));
}

Array concatFromSequenceOp(const Call& call)
{
    const std::int64_t axis = call.attributes.integer("axis");
    return call.attributes.flag("new_axis") ? stack(call[0].items(), axis)
                                            : concatenate(call[0].items(), axis);
}

Array splitToSequenceOp(const Call& call)
{
    const Array& x = call[0];
    const std::int64_t axis = call.attributes.integer("axis", 0);
    const std::int64_t whole = x.sizeOf(axis);
    if (!call.attributes.flag("keepdims", true) && !call.optional(1))
        return Array::sequence(unstack(x, axis));
    const Array given = call.optional(1).value_or(Array::scalar(1));
    if (given.rank() > 0)
        return sequenceOfTensors(split(x, axis, sizesOf(call, given)));

    // Parts of that size, and what is left.
    const std::int64_t each = given.integer();
    if (each < 1 || whole / each > mostTurns)
        throw Error(Text::tr("an axis of size %1 cannot be split into parts of %2").arg(whole).arg(each));
    Integers sizes(whole / each, each);
    if (whole % each != 0)
        sizes.push_back(whole % each);
    return Array::sequence(split(x, axis, sizes));
}

} // namespace

Kernels controlOps()
{
    return {
        {"ConcatFromSequence", single(concatFromSequenceOp)},
        {"If", ifOp},
        {"Loop", loopOp},
        {"SequenceAt", single(sequenceAtOp)},
        {"SequenceConstruct", single([](const Call& call) { return sequenceOfTensors(call.inputs()); })},
        {"SequenceEmpty", single(sequenceEmptyOp)},
        {"SequenceErase", single(sequenceEraseOp)},
        {"SequenceInsert", single(sequenceInsertOp)},
        {"SequenceLength",
         single([](const Call& call) { return Array::scalar(call[0].items().size(), DType::Int64); })},
        {"SplitToSequence", single(splitToSequenceOp)},
    };
}

} // namespace tensorscope::onnx
