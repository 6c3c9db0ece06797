#include "model/inference/ChannelsFirst.h"
#include "model/inference/Reductions.h"
#include "model/inference/Resample.h"
#include "readers/formats/exported/ops/Call.h"

#include <cmath>

// Convolutions, poolings, padding and resizing, over the last one, two or three axes.
namespace tensorscope::exported {
namespace {

using namespace inference;

/// Runs `work` on a batch, as a tensor may come without that axis.
Array onBatch(const Array& x, int axes, const std::function<Array(const Array&)>& work)
{
    return x.rank() == axes + 1 ? squeeze(work(expandDims(x, 0)), {0}) : work(x);
}

Window windowOf(const Call& call, int axes, const Integers& usualStrides)
{
    call.ignore("stride");
    Window window{.strides = call.integers("stride").empty() ? usualStrides : call.integers("stride", axes),
                  .dilations = call.integers("dilation", axes, 1),
                  .padding = Padding::Explicit,
                  .isChannelsFirst = true};
    if (isText(call.value("padding"))) {
        window.padding =
            call.choice<Padding>("padding", {{"valid", Padding::Valid}, {"same", Padding::Same}});
        return window;
    }
    for (const std::int64_t margin : call.integers("padding", axes, 0))
        window.margins.push_back({margin, margin});
    return window;
}

Array convolutionOf(const Call& call, bool isTransposed)
{
    const Array kernel = call.tensor("weight");
    const int axes = kernel.rank() - 2;
    requireFit(axes > 0, call.self().shape(), kernel.shape());
    const Window window = windowOf(call, axes, Integers(axes, 1));
    const std::optional<Array> bias = call.optionalTensor("bias");
    const std::int64_t groups = call.integer("groups", 1);
    const Integers outputPadding = call.integers("output_padding", axes, 0);
    return onBatch(call.self(), axes, [&](const Array& x) {
        if (isTransposed)
            return convolveTransposedChannelsFirst(x, kernel, bias, window, outputPadding, groups,
                                                   call.task());
        requireFit(x.sizeOf(1) == sizeProduct(kernel.sizeOf(1), groups), x.shape(), kernel.shape());
        return convolveChannelsFirst(x, kernel, bias, window, call.task());
    });
}

Kernel poolingOp(Pooling pooling, int axes)
{
    return single([=](const Call& call) {
        const Shape size = call.integers("kernel_size", axes);
        const PoolingRules rules{.roundsUp = call.flag("ceil_mode"),
                                 .countsPadding = call.flag("count_include_pad", true)};
        return onBatch(call.self(), axes, [&](const Array& x) {
            return poolChannelsFirst(pooling, x, size, windowOf(call, axes, size), rules, call.task());
        });
    });
}

/// Neighbouring windows overlap where the sizes do not divide.
Array adaptedAxis(Reduction reduction, const Array& x, int axis, std::int64_t count)
{
    constexpr std::int64_t mostWindows = 1 << 14;
    const std::int64_t size = x.sizeOf(axis);
    requireFit(count > 0 && count <= mostWindows && size > 0, x.shape(), {count});
    if (count == size)
        return x;
    Arrays windows;
    for (std::int64_t index = 0; index < count; ++index) {
        const std::int64_t start = index * size / count;
        const std::int64_t end = ((index + 1) * size + count - 1) / count;
        windows.push_back(reduce(reduction, slice(x, axis, start, end - start), {axis}, true));
    }
    return concatenate(windows, axis);
}

Kernel adaptivePoolingOp(Reduction reduction, int axes)
{
    return single([=](const Call& call) {
        const Integers sizes = call.integers("output_size", axes);
        Array x = call.self();
        for (int axis = axes - 1; axis >= 0; --axis)
            x = adaptedAxis(reduction, x, axis - axes, sizes[axis]);
        return x;
    });
}

/// The margins are listed from the last axis back.
Array paddedBy(const Call& call, const char* argument, PadMode mode)
{
    const Array x = call.self();
    const Integers sizes = call.integers(argument);
    if (sizes.size() % 2 != 0 || std::ssize(sizes) / 2 > x.rank())
        throw call.unsupported(argument);
    std::vector<Margin> margins(x.rank());
    for (std::size_t pair = 0; pair < sizes.size() / 2; ++pair)
        margins[margins.size() - 1 - pair] = {sizes[2 * pair], sizes[2 * pair + 1]};
    return padOrCrop(x, margins, mode, call.optionalTensor("value").value_or(Array()));
}

Array padOp(const Call& call)
{
    return paddedBy(call, "pad",
                    call.choice<PadMode>("mode", {{"constant", PadMode::Constant},
                                                  {"reflect", PadMode::Reflect},
                                                  {"replicate", PadMode::Edge},
                                                  {"circular", PadMode::Wrap}}));
}

/// A factor for each axis, or 0 where only the size is given. The overloads list them, or name each.
std::vector<double> scaleFactorsOf(const Call& call, int axes)
{
    std::vector<double> factors;
    for (const QVariant& factor : call.value("scale_factors").toList())
        factors.push_back(factor.toDouble());
    const QStringList names =
        axes == 1 ? QStringList{"scales"} : QStringList{"scales_d", "scales_h", "scales_w"}.last(axes);
    for (const QString& name : factors.empty() ? names : QStringList())
        factors.push_back(call.number(name, 0));
    if (std::ssize(factors) != axes)
        throw call.unsupported("scale_factors");
    return factors;
}

/// PyTorch multiplies by the step, in float, and which neighbour is the nearest depends on that rounding.
std::vector<float> nearestPlaces(std::int64_t from, std::int64_t to, double factor, float shift)
{
    const float step = factor > 0 ? float(1 / factor) : float(from) / float(to);
    std::vector<float> places(valuesFor<float>({to}).size());
    for (std::int64_t index = 0; index < to; ++index)
        places[index] = (float(index) + shift) * step;
    return places;
}

/// `shift` is where in its cell a nearest sample lies.
Kernel upsamplingOp(int axes, Filter filter, float shift = 0)
{
    return single([=](const Call& call) {
        const bool joinsCorners = call.flag("align_corners");
        const bool isAntialiased = filter.excludesOutside;
        if (joinsCorners && isAntialiased)
            throw call.unsupported("align_corners");
        const std::vector<double> factors = scaleFactorsOf(call, axes);
        Array x = call.self();
        for (int axis = axes - 1; axis >= 0; --axis) {
            const std::int64_t from = x.sizeOf(axis - axes);
            const std::int64_t to =
                call.has("output_size")
                    ? call.integers("output_size", axes)[axis]
                    : Array::scalar(std::floor(double(from) * factors[axis]), DType::Float64).integer();
            requireFit(from > 0 && to > 0, x.shape(), {to});
            if (to == from && filter.kind != Filter::Kind::Cubic && !isAntialiased)
                continue;
            const double scale = factors[axis] > 0 ? factors[axis] : double(to) / double(from);
            Filter widened = filter;
            widened.width = isAntialiased ? 1 / scale : 1;
            const std::vector<float> places =
                filter.kind == Filter::Kind::Nearest
                    ? nearestPlaces(from, to, factors[axis], shift)
                    : samplePlaces(from, to, float(scale),
                                   joinsCorners ? Alignment::Corners : Alignment::Edges);
            x = resample(x, axis - axes, places, widened);
        }
        return x;
    });
}

} // namespace

Kernels spatialOperators()
{
    using Kind = Filter::Kind;
    Kernels kernels{
        {"_upsample_bicubic2d_aa",
         upsamplingOp(2, {.kind = Kind::Cubic, .cubicCoefficient = -0.5, .excludesOutside = true})},
        {"_upsample_bilinear2d_aa", upsamplingOp(2, {.excludesOutside = true})},
        {"constant_pad_nd", single(padOp)},
        {"convolution", single([](const Call& c) { return convolutionOf(c, c.flag("transposed")); })},
        {"pad", single(padOp)},
        {"upsample_bicubic2d", upsamplingOp(2, {Kind::Cubic})},
        {"upsample_bilinear2d", upsamplingOp(2, {Kind::Linear})},
        {"upsample_linear1d", upsamplingOp(1, {Kind::Linear})},
        {"upsample_trilinear3d", upsamplingOp(3, {Kind::Linear})},
    };
    for (const int axes : {1, 2, 3}) {
        const auto add = [&](const char* name, const Kernel& kernel) {
            kernels[QString(name).arg(axes)] = kernel;
        };
        add("_adaptive_avg_pool%1d", adaptivePoolingOp(Reduction::Mean, axes));
        add("_upsample_nearest_exact%1d", upsamplingOp(axes, {Kind::Nearest}, 0.5F));
        add("adaptive_avg_pool%1d", adaptivePoolingOp(Reduction::Mean, axes));
        add("adaptive_max_pool%1d", adaptivePoolingOp(Reduction::Max, axes));
        add("avg_pool%1d", poolingOp(Pooling::Average, axes));
        add("conv%1d", single([](const Call& c) { return convolutionOf(c, false); }));
        add("conv_transpose%1d", single([](const Call& c) { return convolutionOf(c, true); }));
        add("max_pool%1d", poolingOp(Pooling::Max, axes));
        add("max_pool%1d_with_indices", poolingOp(Pooling::Max, axes));
        add("reflection_pad%1d",
            single([](const Call& c) { return paddedBy(c, "padding", PadMode::Reflect); }));
        add("replication_pad%1d",
            single([](const Call& c) { return paddedBy(c, "padding", PadMode::Edge); }));
        add("upsample_nearest%1d", upsamplingOp(axes, {Kind::Nearest}));
    }
    return kernels;
}

} // namespace tensorscope::exported
