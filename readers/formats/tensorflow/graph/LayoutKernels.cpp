#include "model/core/Limits.h"
#include "model/inference/Elementwise.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/tensorflow/graph/Nodes.h"
#include "readers/formats/tensorflow/graph/Operations.h"
#include "readers/formats/tensorflow/proto/graph.pb.h"

#include <cmath>

namespace tensorscope::tf {
namespace {

using namespace inference;
using pb::NodeDef;

/// The axis is the first input of Concat, and the last of ConcatV2.
Array concatOp(const NodeDef& node, const Operands& in)
{
    const std::size_t axisInput = node.op() == "Concat" ? 0 : in.size() - 1;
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

Array padOp(const NodeDef& node, const Operands& in)
{
    const std::string& name = attribute(node, "mode").s();
    const PadMode mirror = name == "REFLECT" ? PadMode::Reflect : PadMode::Symmetric;
    const float value = in.size() > 2 && !in[0].isOutline() ? in[2].number() : 0;
    return pad(in[0], marginsOf(in[1]), name.empty() ? PadMode::Constant : mirror, value);
}

Array sliceOp(const NodeDef&, const Operands& in)
{
    const Integers starts = in[1].integers();
    const Integers counts = in[2].integers();
    requireFit(starts.size() == counts.size(), in[1].shape(), in[2].shape());
    Array result = in[0];
    for (std::size_t axis = 0; axis < starts.size(); ++axis)
        result = slice(result, std::int64_t(axis), starts[axis], counts[axis]);
    return result;
}

Array stridedSliceOp(const NodeDef& node, const Operands& in)
{
    const Integers starts = in[1].integers();
    const Integers stops = in[2].integers();
    const Integers steps = in[3].integers();
    requireFit(starts.size() == stops.size() && starts.size() == steps.size()
                   && starts.size() <= limits::rank,
               in[1].shape(), in[2].shape());
    std::vector<Subscript> subscripts(starts.size());
    for (std::size_t index = 0; index < starts.size(); ++index) {
        const auto isSet = [&](const char* mask) { return (attribute(node, mask).i() >> index & 1) != 0; };
        Subscript& item = subscripts[index];
        if (isSet("ellipsis_mask")) {
            item.kind = Subscript::Kind::Ellipsis;
        } else if (isSet("new_axis_mask")) {
            item.kind = Subscript::Kind::NewAxis;
        } else if (isSet("shrink_axis_mask")) {
            item = {Subscript::Kind::Single, starts[index]};
        } else {
            item.start = isSet("begin_mask") ? std::nullopt : std::optional(starts[index]);
            item.stop = isSet("end_mask") ? std::nullopt : std::optional(stops[index]);
            item.step = steps[index];
        }
    }
    return subscript(in[0], subscripts);
}

Array reverseOp(const NodeDef&, const Operands& in)
{
    std::vector<Subscript> subscripts(in[0].rank());
    for (const std::int64_t axis : in[1].integers())
        subscripts[in[0].axis(axis)].step = -1;
    return subscript(in[0], subscripts);
}

Array gatherOp(const NodeDef& node, const Operands& in)
{
    if (attribute(node, "batch_dims").i() != 0)
        throw Error(Text::tr("batch_dims is not supported"));
    return take(in[0], in[1], in.size() > 2 ? in[2].integer() : 0);
}

Array steppedValues(float start, float step, double count, DType dtype)
{
    if (std::isnan(count) || count < 0 || count > double(limits::elements))
        throw Error(Text::tr("the range never ends"));
    std::vector<float> values = valuesFor({std::int64_t(count)});
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = start + float(index) * step;
    return {{std::int64_t(count)}, std::move(values), dtype};
}

Array rangeOp(const NodeDef&, const Operands& in)
{
    const float start = in[0].number();
    const float step = in[2].number();
    return steppedValues(start, step, std::ceil((in[1].number() - start) / step), in[0].dtype());
}

Array oneHotOp(const NodeDef& node, const Operands& in)
{
    const Array classes = steppedValues(0, 1, in[1].number(), in[0].dtype());
    const Array hot = select(apply(Binary::Equal, expandDims(in[0], -1), classes), in[2], in[3]);
    return moveAxis(hot, -1, hasAttribute(node, "axis") ? attribute(node, "axis").i() : -1);
}

Array filledLike(const Array& x, float value)
{
    return x.isOutline() ? x : broadcastTo(Array::scalar(value, x.dtype()), x.shape());
}

/// DepthToSpace and SpaceToDepth.
Array pixelShuffleOp(const NodeDef& node, const Operands& in)
{
    const bool isChannelsFirst = attribute(node, "data_format").s() == "NCHW";
    const Array x = isChannelsFirst ? moveAxis(in[0], 1, -1) : in[0];
    const std::int64_t block = attribute(node, "block_size").i();
    if (x.rank() != 4 || block < 1 || block > (1 << 16))
        throw Error(Text::tr("the shape %1 has no blocks of %2").arg(shapeText(x.shape())).arg(block));
    const auto part = [&](int axis, std::int64_t parts) {
        return x.sizeOf(axis) < 0 ? unknownSize : x.sizeOf(axis) / parts;
    };
    const auto times = [&](int axis, std::int64_t factor) { return sizeProduct(x.sizeOf(axis), factor); };
    const std::int64_t batch = x.sizeOf(0);
    const std::int64_t area = block * block;

    const bool spreads = node.op() == "DepthToSpace";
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

Array spaceToBatchOp(const NodeDef&, const Operands& in)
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

Array batchToSpaceOp(const NodeDef&, const Operands& in)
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

Array firstInput(const NodeDef&, const Operands& in)
{
    return in[0];
}

} // namespace

Kernels layoutKernels()
{
    using N = const NodeDef&;
    using In = const Operands&;
    return {
        {"BatchToSpaceND", single(batchToSpaceOp)},
        {"BroadcastTo", single([](N, In in) { return broadcastTo(in[0], in[1].integers()); })},
        {"CheckNumerics", single(firstInput)},
        {"Concat", single(concatOp)},
        {"ConcatV2", single(concatOp)},
        {"DepthToSpace", single(pixelShuffleOp)},
        {"EnsureShape", single(firstInput)},
        {"ExpandDims", single([](N, In in) { return expandDims(in[0], in[1].integer()); })},
        {"Fill", single([](N, In in) { return broadcastTo(in[1], in[0].integers()); })},
        {"Gather", single(gatherOp)},
        {"GatherV2", single(gatherOp)},
        {"Identity", single(firstInput)},
        {"IdentityN", [](N, In in) { return in.arrays; }},
        {"MirrorPad", single(padOp)},
        {"OneHot", single(oneHotOp)},
        {"OnesLike", single([](N, In in) { return filledLike(in[0], 1); })},
        {"Pack", single([](N node, In in) { return stack(in.arrays, attribute(node, "axis").i()); })},
        {"Pad", single(padOp)},
        {"PadV2", single(padOp)},
        {"PreventGradient", single(firstInput)},
        {"Print", single(firstInput)},
        {"Range", single(rangeOp)},
        {"Rank", single([](N, In in) { return Array::scalar(float(in[0].rank()), DType::Int32); })},
        {"ReadVariableOp", single(firstInput)},
        {"Reshape", single([](N, In in) { return reshape(in[0], in[1].integers()); })},
        {"ResourceGather", single(gatherOp)},
        {"ReverseV2", single(reverseOp)},
        {"Shape", single([](N, In in) { return shapeAsArray(in[0]); })},
        {"Size", single([](N, In in) { return squeeze(shapeAsArray(reshape(in[0], {-1})), {}); })},
        {"Slice", single(sliceOp)},
        {"Snapshot", single(firstInput)},
        {"SpaceToBatchND", single(spaceToBatchOp)},
        {"SpaceToDepth", single(pixelShuffleOp)},
        {"Split",
         [](N node, In in) { return splitEvenly(in[1], in[0].integer(), attribute(node, "num_split").i()); }},
        {"SplitV", [](N, In in) { return split(in[0], in[2].integer(), in[1].integers()); }},
        {"Squeeze", single([](N node, In in) { return squeeze(in[0], integersOf(node, "squeeze_dims")); })},
        {"StopGradient", single(firstInput)},
        {"StridedSlice", single(stridedSliceOp)},
        {"Tile", single([](N, In in) { return tile(in[0], in[1].integers()); })},
        {"Transpose", single([](N, In in) { return transpose(in[0], in[1].integers()); })},
        {"Unpack", [](N node, In in) { return unstack(in[0], attribute(node, "axis").i()); }},
        {"ZerosLike", single([](N, In in) { return filledLike(in[0], 0); })},
    };
}

} // namespace tensorscope::tf
