#include "model/inference/ChannelsFirst.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "readers/formats/onnx/ops/Op.h"

#include <algorithm>

namespace tensorscope::onnx {
namespace {

using namespace inference;

enum class AutoPad { NotSet, Valid, SameUpper, SameLower };

AutoPad autoPadOf(const Call& call)
{
    return call.attributes.choice<AutoPad>("auto_pad", {{"NOTSET", AutoPad::NotSet},
                                                        {"", AutoPad::NotSet},
                                                        {"VALID", AutoPad::Valid},
                                                        {"SAME_UPPER", AutoPad::SameUpper},
                                                        {"SAME_LOWER", AutoPad::SameLower}});
}

bool isSamePadding(AutoPad mode)
{
    return mode == AutoPad::SameUpper || mode == AutoPad::SameLower;
}

/// The odd element goes to the end only for SAME_UPPER.
Margin halvedPadding(std::int64_t total, AutoPad mode)
{
    const std::int64_t half = total / 2;
    return mode == AutoPad::SameUpper ? Margin{half, total - half} : Margin{total - half, half};
}

Integers positiveList(const Call& call, const QString& name, std::size_t axes)
{
    Integers list = call.attributes.integers(name);
    if (list.empty())
        list.assign(axes, 1);
    if (list.size() != axes || std::ranges::any_of(list, [](std::int64_t item) { return item < 1; }))
        throw call.attributes.unsupported(name);
    return list;
}

/// With the margins that `pads` lists: all beginnings, then all ends.
Window listedWindow(const Call& call, const Array& x, const Shape& size)
{
    const std::size_t axes = size.size();
    requireFit(x.shape().size() == axes + 2 && axes > 0 && std::ranges::min(size) > 0, x.shape(), size);
    Window window{.strides = positiveList(call, "strides", axes),
                  .dilations = positiveList(call, "dilations", axes),
                  .padding = Padding::Explicit,
                  .margins = std::vector<Margin>(axes),
                  .isChannelsFirst = true};
    const Integers pads = call.attributes.integers("pads");
    if (pads.empty())
        return window;
    const bool contradicts = autoPadOf(call) != AutoPad::NotSet && std::ranges::max(pads) > 0;
    if (pads.size() != 2 * axes || std::ranges::min(pads) < 0 || contradicts)
        throw call.attributes.unsupported("pads");
    for (std::size_t axis = 0; axis < axes; ++axis)
        window.margins[axis] = {pads[axis], pads[axes + axis]};
    return window;
}

/// What `places` windows in a row cover on an axis.
std::int64_t coveredBy(std::int64_t places, const Shape& size, const Window& window, std::size_t axis)
{
    return sizeProduct(std::max<std::int64_t>(places - 1, 0), window.strides[axis])
         + sizeProduct(size[axis] - 1, window.dilations[axis]) + 1;
}

Window paddedWindow(const Call& call, const Array& x, const Shape& size)
{
    Window window = listedWindow(call, x, size);
    const AutoPad mode = autoPadOf(call);
    for (std::size_t axis = 0; axis < size.size() && isSamePadding(mode); ++axis) {
        const std::int64_t length = x.shape()[axis + 2];
        const std::int64_t places = (length + window.strides[axis] - 1) / window.strides[axis];
        const std::int64_t total = coveredBy(places, size, window, axis) - length;
        window.margins[axis] = halvedPadding(std::max<std::int64_t>(total, 0), mode);
    }
    return window;
}

Shape kernelSizeOf(const Call& call, const Array& kernel)
{
    Shape size(kernel.shape().begin() + kernel.axis(2), kernel.shape().end());
    const Integers stated = call.attributes.integers("kernel_shape");
    requireFit(stated.empty() || shapesAgree(stated, size), stated, kernel.shape());
    return stated.empty() ? size : stated;
}

Array convTransposeOp(const Call& call)
{
    const Array& x = call[0];
    const Shape size = kernelSizeOf(call, call[1]);
    Window window = listedWindow(call, x, size);
    const AutoPad mode = autoPadOf(call);
    const Integers added = call.attributes.integers("output_padding", int(size.size()), 0);
    Shape wanted = call.attributes.integers("output_shape");
    if (wanted.size() == size.size() + 2)
        wanted.erase(wanted.begin(), wanted.begin() + 2);
    if (!wanted.empty() && wanted.size() != size.size())
        throw call.attributes.unsupported("output_shape");

    for (std::size_t axis = 0; axis < size.size() && (isSamePadding(mode) || !wanted.empty()); ++axis) {
        const std::int64_t length = x.shape()[axis + 2];
        const std::int64_t result = wanted.empty() ? sizeProduct(length, window.strides[axis]) : wanted[axis];
        const std::int64_t total = coveredBy(length, size, window, axis) + added[axis] - result;
        // A result that is wanted larger grows at its end.
        window.margins[axis] = total < 0 ? Margin{0, total} : halvedPadding(total, mode);
    }
    return convolveTransposedChannelsFirst(x, call[1], call.optional(2), window, added,
                                           call.attributes.integer("group", 1), call.task);
}

/// MaxPool's second output counts through the whole input, and each channel by rows or by columns.
Array offsetsInWhole(const Call& call, const Array& places)
{
    const Array& x = call[0];
    const Shape plane(x.shape().begin() + 2, x.shape().end());
    Array offsets = places;
    if (call.attributes.flag("storage_order")) {
        Integers axes = axesInOrder(int(plane.size()));
        std::ranges::reverse(axes);
        const Array byColumns = countingUpTo(elementCount(plane)).withShape({plane.rbegin(), plane.rend()});
        offsets = take(reshape(transpose(byColumns, axes), {-1}), places, 0);
    }
    const Array channels = alongAxes(countingUpTo(x.sizeOf(0) * x.sizeOf(1)), places, {0, 1});
    return channels * double(elementCount(plane)) + offsets;
}

Arrays maxPoolOp(const Call& call)
{
    call.attributes.ignore("storage_order");
    const Shape size = call.attributes.integers("kernel_shape");
    const Window window = paddedWindow(call, call[0], size);
    const PoolingRules rules{.roundsUp = call.attributes.flag("ceil_mode")};
    const Array largest = poolChannelsFirst(Pooling::Max, call[0], size, window, rules, call.task);
    if (call.op.outputCount < 2 || largest.isOutline())
        return {largest, largest};
    return {largest, offsetsInWhole(call, placesOfLargest(call[0], size, window, rules, call.task))};
}

Array averagePoolOp(const Call& call)
{
    const Shape size = call.attributes.integers("kernel_shape");
    const PoolingRules rules{.roundsUp = call.attributes.flag("ceil_mode"),
                             .countsPadding = call.attributes.flag("count_include_pad")};
    return poolChannelsFirst(Pooling::Average, call[0], size, paddedWindow(call, call[0], size), rules,
                             call.task);
}

Kernel globalPool(Reduction reduction)
{
    return single([=](const Call& call) {
        Integers axes = axesInOrder(call[0].rank());
        std::erase_if(axes, [](std::int64_t axis) { return axis < 2; });
        return reduce(reduction, call[0], axes, true);
    });
}

} // namespace

Array convolved(const Call& call, const Array& x, const Array& kernel, const std::optional<Array>& bias)
{
    const Window window = paddedWindow(call, x, kernelSizeOf(call, kernel));
    const std::int64_t channels = sizeProduct(kernel.sizeOf(1), call.attributes.integer("group", 1));
    requireFit(sizesAgree(x.sizeOf(1), channels), x.shape(), kernel.shape());
    return convolveChannelsFirst(x, kernel, bias, window, call.task);
}

Kernels windowOps()
{
    return {
        {"AveragePool", single(averagePoolOp)},
        {"Conv",
         single([](const Call& call) { return convolved(call, call[0], call[1], call.optional(2)); })},
        {"ConvTranspose", single(convTransposeOp)},
        {"GlobalAveragePool", globalPool(Reduction::Mean)},
        {"GlobalMaxPool", globalPool(Reduction::Max)},
        {"MaxPool", maxPoolOp},
    };
}

} // namespace tensorscope::onnx
