#include "model/core/Limits.h"
#include "model/inference/Elementwise.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/tensorflow/ops/Operations.h"

#include <cmath>

namespace tensorscope::tf {
namespace {

using namespace inference;

/// The axis is the first input of Concat, and the last of ConcatV2.
Array concatOp(const Op& op, const Operands& in)
{
    const std::size_t axisInput = op.type == "Concat" ? 0 : in.size() - 1;
    const std::int64_t axis = in[axisInput].integer();
    Arrays parts = in.arrays;
    parts.erase(parts.begin() + std::ptrdiff_t(axisInput));
    return concatenate(parts, axis);
}

/// From rows of [before, after].
std::vector<Margin> marginsOf(const Array& rows)
{
    const Integers sizes = rows.integers();
    std::vector<Margin> margins;
    for (std::size_t index = 0; index + 1 < sizes.size(); index += 2)
        margins.push_back({sizes[index], sizes[index + 1]});
    return margins;
}

Array padOp(const Op& op, const Operands& in)
{
    const PadMode mode = op.type == "MirrorPad" ? op.attributes.choice<PadMode>(
                             "mode", {{"REFLECT", PadMode::Reflect}, {"SYMMETRIC", PadMode::Symmetric}})
                                                : PadMode::Constant;
    return pad(in[0], marginsOf(in[1]), mode, in.size() > 2 ? in[2] : Array());
}

Array sliceOp(const Op&, const Operands& in)
{
    const Integers starts = in[1].integers();
    const Integers counts = in[2].integers();
    requireFit(starts.size() == counts.size(), in[1].shape(), in[2].shape());
    Array result = in[0];
    for (std::size_t axis = 0; axis < starts.size(); ++axis)
        result = slice(result, std::int64_t(axis), starts[axis], counts[axis]);
    return result;
}

Array stridedSliceOp(const Op& op, const Operands& in)
{
    const Integers starts = in[1].integers();
    const Integers stops = in[2].integers();
    const Integers steps = in[3].integers();
    requireFit(starts.size() == stops.size() && starts.size() == steps.size()
                   && starts.size() <= limits::rank,
               in[1].shape(), in[2].shape());
    const auto maskNamed = [&](const char* name) { return op.attributes.integer(name, 0); };
    const std::int64_t ellipses = maskNamed("ellipsis_mask");
    const std::int64_t newAxes = maskNamed("new_axis_mask");
    const std::int64_t singles = maskNamed("shrink_axis_mask");
    const std::int64_t openStarts = maskNamed("begin_mask");
    const std::int64_t openStops = maskNamed("end_mask");
    std::vector<Subscript> subscripts(starts.size());
    for (std::size_t index = 0; index < starts.size(); ++index) {
        const auto isSet = [&](std::int64_t mask) { return (mask >> index & 1) != 0; };
        Subscript& item = subscripts[index];
        if (isSet(ellipses)) {
            item.kind = Subscript::Kind::Ellipsis;
        } else if (isSet(newAxes)) {
            item.kind = Subscript::Kind::NewAxis;
        } else if (isSet(singles)) {
            item = {Subscript::Kind::Single, starts[index]};
        } else {
            item.start = isSet(openStarts) ? std::nullopt : std::optional(starts[index]);
            item.stop = isSet(openStops) ? std::nullopt : std::optional(stops[index]);
            item.step = steps[index];
        }
    }
    return subscript(in[0], subscripts);
}

Array reverseOp(const Op&, const Operands& in)
{
    std::vector<Subscript> subscripts(in[0].rank());
    for (const std::int64_t axis : in[1].integers())
        subscripts[in[0].axis(axis)].step = -1;
    return subscript(in[0], subscripts);
}

Array gatherOp(const Op& op, const Operands& in)
{
    op.attributes.ignore("dtype validate_indices");
    if (op.attributes.integer("batch_dims", 0) != 0)
        throw op.attributes.unsupported("batch_dims");
    return take(in[0], in[1], in.size() > 2 ? in[2].integer() : 0);
}

Array rangeOp(const Op&, const Operands& in)
{
    const DType dtype = in[0].dtype();
    const long double count = std::ceil(isInteger(dtype) ? (in[1].number() - in[0].number()) / in[2].number()
                                                         : ((in[1] - in[0]) / in[2]).number());
    if (std::isnan(count) || count < 0 || count > limits::elements)
        throw Error(Text::tr("the range never ends"));
    return cast(countingUpTo(std::int64_t(count)), dtype) * in[2] + in[0];
}

Array oneHotOp(const Op& op, const Operands& in)
{
    const Array isHot = apply(Binary::Equal, expandDims(in[0], -1), countingUpTo(in[1].integer()));
    return moveAxis(select(isHot, in[2], in[3]), -1, op.attributes.integer("axis", -1));
}

Array shapeOp(const Op& op, const Operands& in)
{
    const Array sizes =
        op.type == "Size" ? squeeze(shapeAsArray(reshape(in[0], {-1})), {}) : shapeAsArray(in[0]);
    return cast(sizes, op.attributes.dtype("out_type").value_or(DType::Int32));
}

Arrays splitOp(const Op& op, const Operands& in)
{
    const std::int64_t parts = op.attributes.integer("num_split");
    return op.type == "Split" ? splitEvenly(in[1], in[0].integer(), parts)
                              : split(in[0], in[2].integer(), in[1].integers());
}

Arrays unpackOp(const Op& op, const Operands& in)
{
    op.attributes.ignore("num");
    return unstack(in[0], op.attributes.integer("axis", 0));
}

/// DepthToSpace and SpaceToDepth.
Array pixelShuffleOp(const Op& op, const Operands& in)
{
    const bool isChannelsFirst = op.attributes.choice<bool>("data_format", {{"NHWC", false}, {"NCHW", true}});
    const Array x = isChannelsFirst ? moveAxis(in[0], 1, -1) : in[0];
    const std::int64_t block = op.attributes.integer("block_size", 0);
    if (x.rank() != 4 || block < 1 || block > (1 << 16))
        throw Error(Text::tr("the shape %1 has no blocks of %2").arg(shapeText(x.shape())).arg(block));
    const auto part = [&](int axis, std::int64_t parts) {
        return x.sizeOf(axis) < 0 ? unknownSize : x.sizeOf(axis) / parts;
    };
    const auto times = [&](int axis, std::int64_t factor) { return sizeProduct(x.sizeOf(axis), factor); };
    const std::int64_t batch = x.sizeOf(0);
    const std::int64_t area = block * block;

    const bool spreads = op.type == "DepthToSpace";
    const Shape blocks = spreads ? Shape{batch, x.sizeOf(1), x.sizeOf(2), block, block, part(3, area)}
                                 : Shape{batch, part(1, block), block, part(2, block), block, x.sizeOf(3)};
    const Shape shape = spreads ? Shape{batch, times(1, block), times(2, block), part(3, area)}
                                : Shape{batch, part(1, block), part(2, block), times(3, area)};
    const Array result = moveAxis(x.withShape(blocks), 2, 3).withShape(shape);
    return isChannelsFirst ? moveAxis(result, -1, 1) : result;
}

/// The factors of SpaceToBatchND and BatchToSpaceND, between which TensorFlow 1 puts a dilated convolution.
Integers blockFactors(const Operands& in)
{
    Integers factors = in[1].integers();
    const bool arePositive = std::ranges::all_of(factors, [](std::int64_t factor) { return factor > 0; });
    requireFit(arePositive && std::ssize(factors) < in[0].rank() && marginsOf(in[2]).size() == factors.size(),
               in[0].shape(), in[1].shape());
    return factors;
}

Array spaceToBatchOp(const Op&, const Operands& in)
{
    const Integers factors = blockFactors(in);
    std::vector<Margin> margins = marginsOf(in[2]);
    margins.insert(margins.begin(), Margin());
    margins.resize(in[0].rank());
    Array x = pad(in[0], margins);
    // The last axis goes first, so that its offset within a block varies fastest in the batch.
    for (std::size_t axis = factors.size(); axis > 0; --axis) {
        const std::int64_t factor = factors[axis - 1];
        Shape shape = x.shape();
        shape[axis] = shape[axis] < 0 ? unknownSize : shape[axis] / factor;
        Shape blocks = shape;
        blocks.insert(blocks.begin() + std::ptrdiff_t(axis) + 1, factor);
        shape[0] = sizeProduct(shape[0], factor);
        x = moveAxis(x.withShape(blocks), std::int64_t(axis) + 1, 0).withShape(shape);
    }
    return x;
}

Array batchToSpaceOp(const Op&, const Operands& in)
{
    const Integers factors = blockFactors(in);
    const std::vector<Margin> crops = marginsOf(in[2]);
    Array x = in[0];
    for (std::int64_t axis = 1; axis <= std::ssize(factors); ++axis) {
        const std::int64_t factor = factors[axis - 1];
        const Margin crop = crops[axis - 1];
        Shape shape = x.shape();
        shape[0] = shape[0] < 0 ? unknownSize : shape[0] / factor;
        Shape blocks = shape;
        blocks.insert(blocks.begin(), factor);
        shape[axis] = sizeProduct(shape[axis], factor);
        x = moveAxis(x.withShape(blocks), 0, axis + 1).withShape(shape);
        if (shape[axis] != unknownSize)
            x = slice(x, axis, crop.before, shape[axis] - crop.before - crop.after);
    }
    return x;
}

Array firstInput(const Op&, const Operands& in)
{
    return in[0];
}

} // namespace

Kernels layoutKernels()
{
    using N = const Op&;
    using In = const Operands&;
    return {
        {"BatchToSpaceND", single(batchToSpaceOp)},
        {"BroadcastTo", single([](N, In in) { return broadcastTo(in[0], in[1].integers()); })},
        {"CheckNumerics", single(firstInput, "message")},
        {"Concat", single(concatOp)},
        {"ConcatV2", single(concatOp)},
        {"DepthToSpace", single(pixelShuffleOp)},
        {"EnsureShape", single(firstInput, "shape")},
        {"ExpandDims", single([](N, In in) { return expandDims(in[0], in[1].integer()); })},
        {"Fill", single([](N, In in) { return broadcastTo(in[1], in[0].integers()); })},
        {"Gather", single(gatherOp)},
        {"GatherV2", single(gatherOp)},
        {"Identity", single(firstInput)},
        {"IdentityN", [](N, In in) { return in.arrays; }},
        {"MirrorPad", single(padOp)},
        {"OneHot", single(oneHotOp)},
        {"OnesLike", single([](N, In in) { return filledLike(in[0], 1, in[0].dtype()); })},
        {"Pack", single([](N op, In in) { return stack(in.arrays, op.attributes.integer("axis", 0)); })},
        {"Pad", single(padOp)},
        {"PadV2", single(padOp)},
        {"PreventGradient", single(firstInput, "message")},
        {"Print", single(firstInput, "message first_n summarize")},
        {"Range", single(rangeOp)},
        {"Rank", single([](N, In in) { return Array::scalar(in[0].rank(), DType::Int32); })},
        {"ReadVariableOp", single(firstInput, "dtype")},
        {"Reshape", single([](N, In in) { return reshape(in[0], in[1].integers()); })},
        {"ResourceGather", single(gatherOp)},
        {"ReverseV2", single(reverseOp)},
        {"Shape", single(shapeOp)},
        {"Size", single(shapeOp)},
        {"Slice", single(sliceOp)},
        {"Snapshot", single(firstInput)},
        {"SpaceToBatchND", single(spaceToBatchOp)},
        {"SpaceToDepth", single(pixelShuffleOp)},
        {"Split", splitOp},
        {"SplitV", splitOp},
        {"Squeeze",
         single([](N op, In in) { return squeeze(in[0], op.attributes.integers("squeeze_dims")); })},
        {"StopGradient", single(firstInput)},
        {"StridedSlice", single(stridedSliceOp)},
        {"Tile", single([](N, In in) { return tile(in[0], in[1].integers()); })},
        {"Transpose", single([](N, In in) { return transpose(in[0], in[1].integers()); })},
        {"Unpack", unpackOp},
        {"ZerosLike", single([](N, In in) { return filledLike(in[0], 0, in[0].dtype()); })},
    };
}

} // namespace tensorscope::tf
