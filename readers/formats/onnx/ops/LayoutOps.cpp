#include "model/inference/ChannelsFirst.h"
#include "readers/formats/onnx/ops/Foresight.h"

#include <algorithm>

namespace tensorscope::onnx {
namespace {

using namespace inference;

Array shapeOp(const Call& call)
{
    Shape sizes = call[0].shape();
    std::ranges::replace(sizes, unknownSize, unknownEntry);
    return subscript(Array::ofIntegers(sizes), {{.start = call.attributes.integer("start", 0),
                                                 .stop = call.attributes.integer("end", call[0].rank())}});
}

Array sizeOp(const Call& call)
{
    const std::int64_t size = sizeProduct(call[0].shape());
    return size == unknownSize ? Array::outline({}) : Array::scalar(size, DType::Int64);
}

Array reshapeOp(const Call& call)
{
    const bool keepsZeros = call.attributes.flag("allowzero");
    Shape shape;
    bool isKnown = true;
    for (const std::optional<std::int64_t>& entry : entriesOf(call, call.requiredSetting(1, "shape", 5))) {
        const bool isCopied = entry == 0 && !keepsZeros;
        shape.push_back(isCopied ? call[0].sizeOf(std::ssize(shape)) : entry.value_or(unknownSize));
        isKnown = isKnown && entry;
    }
    return isKnown || std::ranges::count(shape, unknownSize) == 1 ? reshape(call[0], shape)
                                                                  : Array::outline(shape);
}

Array flattenOp(const Call& call)
{
    const Array& x = call[0];
    const std::int64_t axis = call.attributes.integer("axis", 1);
    const std::size_t first = axis == x.rank() ? x.rank() : x.axis(axis);
    const std::span sizes(x.shape());
    return x.withShape({sizeProduct(sizes.first(first)), sizeProduct(sizes.subspan(first))});
}

Array squeezeOp(const Call& call)
{
    const std::optional<Array> given = call.setting(1, "axes", 13);
    const Integers axes = given ? given->integers() : Integers();
    if (axes.empty() && std::ranges::count(call[0].shape(), unknownSize) > 0)
        throw Error(Text::tr("it depends on values that are not known"));
    return squeeze(call[0], axes);
}

Array unsqueezeOp(const Call& call)
{
    // The axes are those of the result.
    Integers axes = call.requiredSetting(1, "axes", 13).integers();
    const Array result = Array::outline(Shape(call[0].rank() + axes.size(), unknownSize));
    for (std::int64_t& axis : axes)
        axis = result.axis(axis);
    std::ranges::sort(axes);
    if (std::ranges::adjacent_find(axes) != axes.end())
        throw Error(Text::tr("it names an axis twice"));
    Array expanded = call[0];
    for (const std::int64_t axis : axes)
        expanded = expandDims(expanded, axis);
    return expanded;
}

Array transposeOp(const Call& call)
{
    Integers axes = axesInOrder(call[0].rank());
    std::ranges::reverse(axes);
    return transpose(call[0], call.attributes.has("perm") ? call.attributes.integers("perm") : axes);
}

Array expandOp(const Call& call)
{
    return broadcastTo(call[0], broadcastShape(call[0].shape(), sizesOf(call, call[1])));
}

Array concatOp(const Call& call)
{
    const auto otherwise = call.op.opset < 4 ? std::optional<std::int64_t>(1) : std::nullopt;
    return concatenate(call.inputs(), call.attributes.integer("axis", otherwise));
}

Arrays splitOp(const Call& call)
{
    const Array& x = call[0];
    const std::int64_t axis = call.attributes.integer("axis", 0);
    const auto parts = std::int64_t(call.op.outputCount);
    call.attributes.ignoreIf("num_outputs", qlonglong(parts));
    if (const std::optional<Array> given = call.setting(1, "split", 13)) {
        const Shape sizes = sizesOf(call, *given);
        requireFit(std::ssize(sizes) == parts, given->shape(), {parts});
        return split(x, axis, sizes);
    }
    if (!call.attributes.has("num_outputs") || x.sizeOf(axis) == unknownSize || parts == 0)
        return splitEvenly(x, axis, parts);
    // The last part is the smaller.
    Integers sizes(parts, (x.sizeOf(axis) + parts - 1) / parts);
    sizes.back() = -1;
    return split(x, axis, sizes);
}

Array sliceOp(const Call& call)
{
    const Array& x = call[0];
    const Entries starts = entriesOf(call, call.requiredSetting(1, "starts", 10));
    const Entries ends = entriesOf(call, call.requiredSetting(2, "ends", 10));
    const std::optional<Array> givenAxes = call.setting(3, "axes", 10);
    const Integers axes = givenAxes ? givenAxes->integers() : axesInOrder(int(starts.size()));
    const Entries steps = call.optional(4) ? entriesOf(call, call[4]) : Entries(starts.size(), 1);
    if (ends.size() != starts.size() || axes.size() != starts.size() || steps.size() != starts.size())
        throw Error(Text::tr("its starts, ends, axes and steps differ in number"));

    std::vector<Subscript> subscripts(x.rank());
    Shape known = x.shape();
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const int axis = x.axis(axes[index]);
        if (starts[index] && ends[index] && steps[index]) {
            // Unlike in NumPy, a start before the first element is the first, also when going backwards.
            const std::int64_t start = std::max(*starts[index], -std::max<std::int64_t>(known[axis], 0));
            subscripts[axis] = {.start = start, .stop = ends[index], .step = *steps[index]};
        } else {
            known[axis] = unknownSize;
        }
    }
    return subscript(known == x.shape() ? x : Array::outline(known), subscripts);
}

Array padOp(const Call& call)
{
    const Array& x = call[0];
    const auto mode = call.attributes.choice<PadMode>("mode", {{"constant", PadMode::Constant},
                                                               {"reflect", PadMode::Reflect},
                                                               {"edge", PadMode::Edge},
                                                               {"wrap", PadMode::Wrap}});
    const Array given = call.requiredSetting(1, call.op.opset == 1 ? "paddings" : "pads", 11);
    std::optional<Array> value = call.setting(2, "value", 11, x.dtype());
    if (value && sizeProduct(value->shape()) == 0)
        value.reset();
    if (given.isOutline())
        return Array::outline(Shape(x.rank(), unknownSize));

    const Integers pads = given.integers();
    const Integers axes = call.optional(3) ? call[3].integers() : axesInOrder(x.rank());
    requireFit(pads.size() == 2 * axes.size(), x.shape(), given.shape());
    std::vector<Margin> margins(x.rank());
    for (std::size_t index = 0; index < axes.size(); ++index)
        margins[x.axis(axes[index])] = {pads[index], pads[axes.size() + index]};
    return padOrCrop(x, margins, mode, value.value_or(Array()));
}

std::int64_t blockSizeOf(const Call& call)
{
    const std::int64_t block = call.attributes.integer("blocksize");
    if (block < 1 || call[0].rank() != 4)
        throw call.attributes.unsupported("blocksize");
    return block;
}

std::int64_t sizeOver(std::int64_t size, std::int64_t divisor)
{
    return size == unknownSize ? size : size / divisor;
}

Array depthToSpaceOp(const Call& call)
{
    const Array& x = call[0];
    const std::int64_t block = blockSizeOf(call);
    const bool isDepthLast = call.attributes.choice<bool>("mode", {{"DCR", true}, {"CRD", false}});
    const std::int64_t batch = x.sizeOf(0);
    const std::int64_t depth = sizeOver(x.sizeOf(1), sizeProduct(block, block));
    const std::int64_t height = x.sizeOf(2);
    const std::int64_t width = x.sizeOf(3);
    const Array moved =
        isDepthLast ? transpose(x.withShape({batch, block, block, depth, height, width}), {0, 3, 4, 1, 5, 2})
                    : transpose(x.withShape({batch, depth, block, block, height, width}), {0, 1, 4, 2, 5, 3});
    return moved.withShape({batch, depth, sizeProduct(height, block), sizeProduct(width, block)});
}

Array spaceToDepthOp(const Call& call)
{
    const Array& x = call[0];
    const std::int64_t block = blockSizeOf(call);
    const std::int64_t height = sizeOver(x.sizeOf(2), block);
    const std::int64_t width = sizeOver(x.sizeOf(3), block);
    const Array blocks = x.withShape({x.sizeOf(0), x.sizeOf(1), height, block, width, block});
    return transpose(blocks, {0, 3, 5, 1, 2, 4})
        .withShape({x.sizeOf(0), sizeProduct(x.sizeOf(1), sizeProduct(block, block)), height, width});
}

} // namespace

Kernels layoutOps()
{
    return {
        {"Concat", single(concatOp)},
        {"DepthToSpace", single(depthToSpaceOp)},
        {"Expand", single(expandOp)},
        {"Flatten", single(flattenOp)},
        {"Identity", single([](const Call& call) { return call[0]; })},
        {"Pad", single(padOp)},
        {"Reshape", single(reshapeOp)},
        {"Shape", single(shapeOp)},
        {"Size", single(sizeOp)},
        {"Slice", single(sliceOp)},
        {"SpaceToDepth", single(spaceToDepthOp)},
        {"Split", splitOp},
        {"Squeeze", single(squeezeOp)},
        {"Tile", single([](const Call& call) { return tile(call[0], call[1].integers()); })},
        {"Transpose", single(transposeOp)},
        {"Unsqueeze", single(unsqueezeOp)},
    };
}

} // namespace tensorscope::onnx
