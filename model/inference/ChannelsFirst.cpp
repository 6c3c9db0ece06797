#include "model/inference/ChannelsFirst.h"

#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/Sweep.h"

#include <algorithm>
#include <cmath>

namespace tensorscope::inference {
namespace {

/// With every list filled in, so that it can be indexed.
Window spelledOut(Window window, const Array& x, const Shape& size)
{
    const std::size_t axes = size.size();
    if (window.padding != Padding::Explicit)
        window.margins.assign(axes, {});
    for (Integers* list : {&window.strides, &window.dilations}) {
        if (list->empty())
            list->assign(axes, 1);
    }
    const auto fits = [&](const Integers& list) {
        return list.size() == axes && std::ranges::all_of(list, [](std::int64_t item) { return item > 0; });
    };
    if (x.shape().size() != axes + 2 || window.margins.size() != axes || !fits(size) || !fits(window.strides)
        || !fits(window.dilations))
        throw Error(Text::tr("a window of %1 cannot move over the shape %2")
                        .arg(shapeText(size), shapeText(x.shape())));
    window.padding = Padding::Explicit;
    window.isChannelsFirst = true;
    return window;
}

std::int64_t spanOfWindow(const Shape& size, const Window& window, std::size_t axis)
{
    return sizeProduct(size[axis] - 1, window.dilations[axis]) + 1;
}

/// Widens the margins at the ends by what a last window sticks out.
Window roundedUp(Window window, const Array& x, const Shape& size)
{
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
        const std::int64_t length = x.shape()[axis + 2];
        if (length == unknownSize)
            continue;
        Margin& margin = window.margins[axis];
        const std::int64_t stride = window.strides[axis];
        const std::int64_t room =
            sizeSum(sizeSum(length, margin.before), margin.after) - spanOfWindow(size, window, axis);
        const std::int64_t lacking = (stride - room % stride) % stride;
        if (room + lacking < length + margin.before)
            margin.after += lacking;
    }
    return window;
}

std::vector<Margin> afterTwoAxes(std::vector<Margin> margins)
{
    margins.insert(margins.begin(), 2, Margin());
    return margins;
}

Array scaledByChannel(const Array& x, const std::optional<Array>& scale, const std::optional<Array>& offset)
{
    const Array scaled = scale ? x * alongAxes(*scale, x, {1}) : x;
    return offset ? scaled + alongAxes(*offset, x, {1}) : scaled;
}

} // namespace

Array padOrCrop(const Array& x, std::vector<Margin> margins, PadMode mode, const Array& value)
{
    requireFit(std::ssize(margins) == x.rank(), x.shape(), {std::ssize(margins), 2});
    Array kept = x;
    for (int axis = 0; axis < x.rank(); ++axis) {
        Margin& margin = margins[axis];
        const Margin cut{std::min<std::int64_t>(margin.before, 0), std::min<std::int64_t>(margin.after, 0)};
        if (cut.before < 0 || cut.after < 0)
            kept = slice(kept, axis, -cut.before, sizeSum(x.sizeOf(axis), cut.before + cut.after));
        margin = {margin.before - cut.before, margin.after - cut.after};
    }
    return pad(kept, margins, mode, value);
}

Array poolChannelsFirst(Pooling pooling, const Array& x, const Shape& size, const Window& window,
                        PoolingRules rules, const Task& task)
{
    const Window given = spelledOut(window, x, size);
    Window whole = rules.roundsUp ? roundedUp(given, x, size) : given;
    if (pooling == Pooling::Max || !rules.countsPadding)
        return pool(pooling, x, size, whole, task);
    for (std::size_t axis = 0; axis < size.size(); ++axis)
        whole.margins[axis] = {0, whole.margins[axis].after - given.margins[axis].after};
    return pool(pooling, pad(x, afterTwoAxes(given.margins)), size, whole, task);
}

Array placesOfLargest(const Array& x, const Shape& size, const Window& window, PoolingRules rules,
                      const Task& task)
{
    // Each channel is swept as an item of its own.
    const Window given = spelledOut(window, x, size);
    Shape planes(x.shape().begin() + 1, x.shape().end());
    planes.front() = sizeProduct(std::span(x.shape()).first(2));
    planes.push_back(1);
    const Sweep sweep(planes, size, rules.roundsUp ? roundedUp(given, x, size) : given);
    Shape shape = sweep.resultShape(1);
    shape.pop_back();
    shape.front() = x.sizeOf(1);
    shape.insert(shape.begin(), x.sizeOf(0));
    if (x.isOutline())
        return Array::outline(shape);

    const std::int64_t planeSize = std::max<std::int64_t>(1, sizeProduct(std::span(planes).subspan(1)));
    auto places = valuesFor<std::int64_t>(shape);
    dispatch(x.dtype(), [&]<class T>(T) {
        const std::span<const T> pixels = x.values<T>();
        for (std::int64_t place = 0; place < std::ssize(places); ++place) {
            task.throwIfStopped();
            std::int64_t best = -1;
            sweep.forEachTap(place, [&](std::int64_t, std::int64_t pixel) {
                if (best < 0 || pixels[pixel] > pixels[best] || std::isnan(pixels[pixel]))
                    best = pixel;
            });
            places[place] = best % planeSize;
        }
    });
    return {shape, std::move(places), DType::Int64};
}

Array convolveTransposedChannelsFirst(const Array& x, const Array& kernel, const std::optional<Array>& bias,
                                      const Window& window, const Integers& outputPadding,
                                      std::int64_t groups, const Task& task)
{
    const Shape size(kernel.shape().begin() + kernel.axis(2), kernel.shape().end());
    const Window given = spelledOut(window, x, size);
    requireFit(outputPadding.empty() || outputPadding.size() == size.size(), outputPadding, size);
    Shape uncut;
    std::vector<Margin> margins;
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
        const std::int64_t steps = sizeSum(x.shape()[axis + 2], x.shape()[axis + 2] == 0 ? 0 : -1);
        uncut.push_back(sizeSum(sizeProduct(steps, given.strides[axis]), spanOfWindow(size, given, axis)));
        const std::int64_t added = outputPadding.empty() ? 0 : outputPadding[axis];
        margins.push_back({-given.margins[axis].before, added - given.margins[axis].after});
    }

    const Window unpadded{.strides = given.strides, .dilations = given.dilations, .isChannelsFirst = true};
    const Arrays inputs = splitEvenly(x, 1, groups);
    const Arrays kernels = splitEvenly(moveAxis(moveAxis(kernel, 1, -1), 0, -1), -1, groups);
    Arrays parts;
    for (std::int64_t group = 0; group < groups; ++group)
        parts.push_back(convolveTransposed(inputs[group], kernels[group], unpadded, uncut, task));
    return scaledByChannel(padOrCrop(concatenate(parts, 1), afterTwoAxes(margins)), {}, bias);
}

Array batchNormalize(const Array& x, const Array& mean, const Array& variance,
                     const std::optional<Array>& scale, const std::optional<Array>& offset, double epsilon)
{
    // The four become one factor and one shift, so that `x` is gone over only twice.
    const DType wide = fullPrecision(x.dtype());
    const Array unit = apply(Unary::Rsqrt, cast(variance, wide) + epsilon);
    const Array factor = scale ? unit * *scale : unit;
    const Array shift = offset.value_or(Array()) - mean * factor;
    return cast(scaledByChannel(x, factor, shift), floatType(x.dtype()));
}

Array groupNormalize(const Array& x, std::int64_t groups, const std::optional<Array>& scale,
                     const std::optional<Array>& offset, double epsilon)
{
    if (x.isOutline())
        return x;
    if (groups < 1 || x.sizeOf(1) % groups != 0)
        throw Error(Text::tr("%1 channels do not make %2 groups").arg(x.sizeOf(1)).arg(groups));
    const Shape grouped{x.sizeOf(0), groups, sizeProduct(std::span(x.shape()).subspan(1)) / groups};
    const Array wide = cast(x, fullPrecision(x.dtype())).withShape(grouped);
    const Array normal = layerNormalize(wide, 1, {}, {}, epsilon).withShape(x.shape());
    return cast(scaledByChannel(normal, scale, offset), floatType(x.dtype()));
}

} // namespace tensorscope::inference
