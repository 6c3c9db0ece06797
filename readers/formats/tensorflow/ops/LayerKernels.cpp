#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/Resize.h"
#include "model/inference/Windows.h"
#include "readers/formats/tensorflow/ops/Operations.h"

namespace tensorscope::tf {
namespace {

using namespace inference;

bool hasChannelsFirst(const Op& op)
{
    return op.attributes.choice<bool>("data_format",
                                      {{"NHWC", false}, {"NDHWC", false}, {"NCHW", true}, {"NCDHW", true}});
}

/// A list has `each` items for every axis. This drops those of the batch and the channels.
Integers spatialItems(const Op& op, const Integers& list, std::ptrdiff_t each = 1)
{
    if (std::ssize(list) < 2 * each)
        return {};
    const std::ptrdiff_t first = hasChannelsFirst(op) ? 2 * each : each;
    return {list.begin() + first, list.end() - (2 * each - first)};
}

/// Strides or sizes, which must be 1 along the batch and the channels.
Integers spatialFactors(const Op& op, const Integers& list)
{
    if (list.size() >= 2 && (list.front() != 1 || (hasChannelsFirst(op) ? list[1] : list.back()) != 1))
        throw Error(Text::tr("a window over the batch or the channels is not supported"));
    return spatialItems(op, list);
}

Window windowOf(const Op& op, const Integers& strides)
{
    op.attributes.ignore("use_cudnn_on_gpu explicit_paddings");
    Window window{
        .strides = spatialFactors(op, strides),
        .dilations = spatialFactors(op, op.attributes.integers("dilations")),
        .padding = op.attributes.choice<Padding>(
            "padding", {{"VALID", Padding::Valid}, {"SAME", Padding::Same}, {"EXPLICIT", Padding::Explicit}}),
        .isChannelsFirst = hasChannelsFirst(op)};
    if (window.padding == Padding::Explicit) {
        const Integers margins = spatialItems(op, op.attributes.integers("explicit_paddings"), 2);
        for (std::size_t index = 0; index + 1 < margins.size(); index += 2)
            window.margins.push_back({margins[index], margins[index + 1]});
    }
    return window;
}

Window windowOf(const Op& op)
{
    return windowOf(op, op.attributes.integers("strides"));
}

Array convolutionOp(const Op& op, const Operands& in)
{
    return convolve(in[0], in[1], windowOf(op), in.task);
}

Array depthwiseOp(const Op& op, const Operands& in)
{
    return convolveDepthwise(in[0], in[1], windowOf(op), in.task);
}

Array transposedConvolutionOp(const Op& op, const Operands& in)
{
    const Integers sizes = in[0].integers();
    const bool areSpatial = std::ssize(sizes) == in[2].rank() - 2;
    return convolveTransposed(in[2], in[1], windowOf(op), areSpatial ? sizes : spatialItems(op, sizes),
                              in.task);
}

/// MaxPoolV2 takes as inputs what the others have as attributes.
Array poolOp(const Op& op, const Operands& in)
{
    const Integers size = in.size() > 1 ? in[1].integers() : op.attributes.integers("ksize");
    const Window window = in.size() > 1 ? windowOf(op, in[2].integers()) : windowOf(op);
    const Pooling pooling = op.type.startsWith("Max") ? Pooling::Max : Pooling::Average;
    return pool(pooling, in[0], spatialFactors(op, size), window, in.task);
}

Array perChannel(const Op& op, const Array& parameter, const Array& x)
{
    return alongAxes(parameter, x, {hasChannelsFirst(op) ? 1 : -1});
}

Array biasOp(const Op& op, const Operands& in)
{
    return in[0] + perChannel(op, in[1], in[0]);
}

/// A graph that was built for training normalises by the batch's own moments, as it does in TensorFlow.
Array batchNormOp(const Op& op, const Operands& in)
{
    op.attributes.ignore("exponential_avg_factor");
    const Array& x = in[0];
    const auto moments = [&]() -> Moments {
        if (!op.attributes.flag("is_training", true))
            return {perChannel(op, in[3], x), perChannel(op, in[4], x)};
        Integers axes;
        for (int axis = 0; axis < x.rank(); ++axis) {
            if (axis != x.axis(hasChannelsFirst(op) ? 1 : -1))
                axes.push_back(axis);
        }
        return momentsOf(x, axes);
    };
    const Array standard =
        standardize(cast(x, fullPrecision(x.dtype())), moments(), op.attributes.number("epsilon", 1e-4F));
    return cast(standard * perChannel(op, in[1], x) + perChannel(op, in[2], x), x.dtype());
}

/// The op of the earliest graphs, such as the frozen Inception.
Array globalBatchNormOp(const Op& op, const Operands& in)
{
    const Array standard = standardize(in[0], {in[1], in[2]}, op.attributes.number("variance_epsilon"));
    return (op.attributes.flag("scale_after_normalization") ? standard * in[4] : standard) + in[3];
}

Array responseNormOp(const Op& op, const Operands& in)
{
    const std::int64_t radius = op.attributes.integer("depth_radius", 5);
    return localResponseNormalize(in[0], radius, op.attributes.number("bias", 1),
                                  op.attributes.number("alpha", 1), op.attributes.number("beta", 0.5F));
}

Array resizeOp(const Op& op, const Operands& in)
{
    const Integers sizes = in[1].integers();
    requireFit(sizes.size() == 2 && sizes[0] > 0 && sizes[1] > 0, in[0].shape(), sizes);
    const Sampling sampling = op.type == "ResizeBilinear" ? Sampling::Linear : Sampling::Nearest;
    Alignment alignment = op.attributes.flag("half_pixel_centers") ? Alignment::Edges : Alignment::Origin;
    if (op.attributes.flag("align_corners"))
        alignment = Alignment::Corners;
    const Array x = sampling == Sampling::Linear ? cast(in[0], DType::Float32) : in[0];
    return resize(resize(x, 2, sizes[1], sampling, alignment), 1, sizes[0], sampling, alignment);
}

} // namespace

Kernels layerKernels()
{
    return {
        {"AvgPool", single(poolOp)},
        {"AvgPool3D", single(poolOp)},
        {"BatchNormWithGlobalNormalization", single(globalBatchNormOp)},
        {"BiasAdd", single(biasOp)},
        {"BiasAddV1", single(biasOp)},
        {"Conv2D", single(convolutionOp)},
        {"Conv2DBackpropInput", single(transposedConvolutionOp)},
        {"Conv3D", single(convolutionOp)},
        {"Conv3DBackpropInputV2", single(transposedConvolutionOp)},
        {"DepthwiseConv2dNative", single(depthwiseOp)},
        {"FusedBatchNorm", single(batchNormOp)},
        {"FusedBatchNormV2", single(batchNormOp)},
        {"FusedBatchNormV3", single(batchNormOp)},
        {"LRN", single(responseNormOp)},
        {"MaxPool", single(poolOp)},
        {"MaxPool3D", single(poolOp)},
        {"MaxPoolV2", single(poolOp)},
        {"ResizeBilinear", single(resizeOp)},
        {"ResizeNearestNeighbor", single(resizeOp)},
    };
}

} // namespace tensorscope::tf
