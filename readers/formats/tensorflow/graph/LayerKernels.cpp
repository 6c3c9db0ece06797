#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/Resize.h"
#include "model/inference/Windows.h"
#include "readers/formats/tensorflow/graph/Nodes.h"
#include "readers/formats/tensorflow/graph/Operations.h"
#include "readers/formats/tensorflow/proto/graph.pb.h"

namespace tensorscope::tf {
namespace {

using namespace inference;
using pb::NodeDef;

bool hasChannelsFirst(const NodeDef& node)
{
    return attribute(node, "data_format").s().starts_with("NC");
}

/// A list has `each` items for every axis. This drops those of the batch and the channels.
Integers spatialItems(const NodeDef& node, const Integers& list, std::ptrdiff_t each = 1)
{
    if (std::ssize(list) < 2 * each)
        return {};
    const std::ptrdiff_t first = hasChannelsFirst(node) ? 2 * each : each;
    return {list.begin() + first, list.end() - (2 * each - first)};
}

/// Strides or sizes, which must be 1 along the batch and the channels.
Integers spatialFactors(const NodeDef& node, const Integers& list)
{
    if (list.size() >= 2 && (list.front() != 1 || (hasChannelsFirst(node) ? list[1] : list.back()) != 1))
        throw Error(Text::tr("a window over the batch or the channels is not supported"));
    return spatialItems(node, list);
}

Window windowOf(const NodeDef& node, const Integers& strides)
{
    Window window{.strides = spatialFactors(node, strides),
                  .dilations = spatialFactors(node, integersOf(node, "dilations")),
                  .isChannelsFirst = hasChannelsFirst(node)};
    const std::string& padding = attribute(node, "padding").s();
    if (padding == "SAME")
        window.padding = Padding::Same;
    if (padding == "EXPLICIT") {
        window.padding = Padding::Explicit;
        const Integers margins = spatialItems(node, integersOf(node, "explicit_paddings"), 2);
        for (std::size_t index = 0; index + 1 < margins.size(); index += 2)
            window.margins.push_back({margins[index], margins[index + 1]});
    }
    return window;
}

Window windowOf(const NodeDef& node)
{
    return windowOf(node, integersOf(node, "strides"));
}

Array convolutionOp(const NodeDef& node, const Operands& in)
{
    return convolve(in[0], in[1], windowOf(node), in.task);
}

Array depthwiseOp(const NodeDef& node, const Operands& in)
{
    return convolveDepthwise(in[0], in[1], windowOf(node), in.task);
}

Array transposedConvolutionOp(const NodeDef& node, const Operands& in)
{
    const Integers sizes = in[0].integers();
    const bool areSpatial = std::ssize(sizes) == in[2].rank() - 2;
    return convolveTransposed(in[2], in[1], windowOf(node), areSpatial ? sizes : spatialItems(node, sizes),
                              in.task);
}

/// MaxPoolV2 takes as inputs what the others have as attributes.
Array poolOp(const NodeDef& node, const Operands& in)
{
    const Integers size = in.size() > 1 ? in[1].integers() : integersOf(node, "ksize");
    const Window window = in.size() > 1 ? windowOf(node, in[2].integers()) : windowOf(node);
    const Pooling pooling = node.op().starts_with("Max") ? Pooling::Max : Pooling::Average;
    return pool(pooling, in[0], spatialFactors(node, size), window, in.task);
}

Array perChannel(const NodeDef& node, const Array& parameter, const Array& x)
{
    return alongAxes(parameter, x, {hasChannelsFirst(node) ? 1 : -1});
}

Array biasOp(const NodeDef& node, const Operands& in)
{
    return in[0] + perChannel(node, in[1], in[0]);
}

/// A graph that was built for training normalises by the batch's own moments, as it does in TensorFlow.
Array batchNormOp(const NodeDef& node, const Operands& in)
{
    const Array& x = in[0];
    const auto moments = [&]() -> Moments {
        if (hasAttribute(node, "is_training") && !attribute(node, "is_training").b())
            return {perChannel(node, in[3], x), perChannel(node, in[4], x)};
        Integers axes;
        for (int axis = 0; axis < x.rank(); ++axis) {
            if (axis != x.axis(hasChannelsFirst(node) ? 1 : -1))
                axes.push_back(axis);
        }
        return momentsOf(x, axes);
    };
    return standardize(x, moments(), numberOr(node, "epsilon", 1e-4F)) * perChannel(node, in[1], x)
         + perChannel(node, in[2], x);
}

/// The op of the earliest graphs, such as the frozen Inception.
Array globalBatchNormOp(const NodeDef& node, const Operands& in)
{
    const Array standard = standardize(in[0], {in[1], in[2]}, attribute(node, "variance_epsilon").f());
    return (attribute(node, "scale_after_normalization").b() ? standard * in[4] : standard) + in[3];
}

Array responseNormOp(const NodeDef& node, const Operands& in)
{
    const std::int64_t radius = hasAttribute(node, "depth_radius") ? attribute(node, "depth_radius").i() : 5;
    return localResponseNormalize(in[0], radius, numberOr(node, "bias", 1), numberOr(node, "alpha", 1),
                                  numberOr(node, "beta", 0.5F));
}

Array resizeOp(const NodeDef& node, const Operands& in)
{
    const Integers sizes = in[1].integers();
    requireFit(sizes.size() == 2 && sizes[0] > 0 && sizes[1] > 0, in[0].shape(), sizes);
    const Sampling sampling = node.op() == "ResizeBilinear" ? Sampling::Linear : Sampling::Nearest;
    Alignment alignment = attribute(node, "half_pixel_centers").b() ? Alignment::Edges : Alignment::Origin;
    if (attribute(node, "align_corners").b())
        alignment = Alignment::Corners;
    return resize(resize(in[0], 1, sizes[0], sampling, alignment), 2, sizes[1], sampling, alignment);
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
