#include "model/inference/ChannelsFirst.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "readers/formats/onnx/ops/Types.h"

namespace tensorscope::onnx {
namespace {

using namespace inference;

double epsilonOf(const Call& call)
{
    return call.attributes.number("epsilon", 1e-5);
}

/// The type that statistics are kept in. They are always computed in full precision.
DType stashTypeOf(const Call& call)
{
    return typeAttribute(call.attributes, "stash_type").value_or(DType::Float32);
}

Arrays batchNormalizationOp(const Call& call)
{
    call.attributes.ignore("is_test");
    call.attributes.ignoreIf("spatial", 1LL);
    const double momentum = call.attributes.number("momentum", 0.9);
    const Array x = call[0].rank() == 1 ? expandDims(call[0], 1) : call[0];
    const auto normalizedBy = [&](const Array& mean, const Array& variance) {
        return batchNormalize(x, mean, variance, call[1], call[2], epsilonOf(call))
            .withShape(call[0].shape());
    };
    if (call.op.opset < 14 && call.op.outputCount > 1)
        throw Error(Text::tr("training mode is not supported before opset 14"));
    if (!call.attributes.flag("training_mode"))
        return {normalizedBy(call[3], call[4])};

    Integers axes = axesInOrder(x.rank());
    std::erase(axes, 1);
    const Moments moments = momentsOf(x, axes);
    const Array mean = reshape(moments.mean, {-1});
    const Array variance = reshape(moments.variance, {-1});
    const auto updated = [&](const Array& running, const Array& current) {
        return cast(running * momentum + current * (1 - momentum), running.dtype());
    };
    return {normalizedBy(mean, variance), updated(call[3], mean), updated(call[4], variance)};
}

Array instanceNormalizationOp(const Call& call)
{
    return groupNormalize(call[0], call[0].sizeOf(1), call[1], call[2], epsilonOf(call));
}

Array groupNormalizationOp(const Call& call)
{
    stashTypeOf(call);
    const std::int64_t groups = call.attributes.integer("num_groups");
    // Before opset 21, the scale and the bias have a value for each group.
    const auto byChannel = [&](const Array& parameter) {
        if (call[0].isOutline() || call.op.opset >= 21 || groups < 1 || parameter.shape() != Shape{groups})
            return parameter;
        return broadcastTo(expandDims(parameter, 1), {groups, call[0].sizeOf(1) / groups});
    };
    return groupNormalize(call[0], groups, byChannel(call[1]), byChannel(call[2]), epsilonOf(call));
}

Integers normalizedAxes(const Call& call)
{
    Integers axes = axesInOrder(call[0].rank());
    axes.erase(axes.begin(), axes.begin() + call[0].axis(call.attributes.integer("axis", -1)));
    return axes;
}

/// As it has in all but hand-made models. Otherwise it broadcasts.
bool hasNormalizedShape(const std::optional<Array>& parameter, const Array& x, int axes)
{
    return !parameter || parameter->shape() == Shape(x.shape().end() - axes, x.shape().end());
}

Arrays layerNormalizationOp(const Call& call)
{
    const Array& x = call[0];
    const Integers axes = normalizedAxes(call);
    const int count = int(axes.size());
    const double epsilon = epsilonOf(call);
    const DType stashed = stashTypeOf(call);
    const std::optional<Array> bias = call.optional(2);
    Arrays outputs;
    if (hasNormalizedShape(call[1], x, count) && hasNormalizedShape(bias, x, count))
        outputs = {layerNormalize(x, count, call[1], bias, epsilon)};
    else
        outputs = {layerNormalize(x, count, {}, {}, epsilon) * call[1] + bias.value_or(scalarFor(x, 0))};
    if (call.op.outputCount > 1) {
        const Moments moments = momentsOf(x, axes);
        outputs.push_back(cast(moments.mean, stashed));
        outputs.push_back(cast(apply(Unary::Rsqrt, moments.variance + epsilon), stashed));
    }
    return outputs;
}

Array rmsNormalizationOp(const Call& call)
{
    stashTypeOf(call);
    const int count = int(normalizedAxes(call).size());
    const Array result = hasNormalizedShape(call[1], call[0], count)
                           ? rmsNormalize(call[0], count, call[1], epsilonOf(call))
                           : rmsNormalize(call[0], count, {}, epsilonOf(call)) * call[1];
    return cast(result, call[1].dtype());
}

Array lpNormalizationOp(const Call& call)
{
    const std::int64_t order = call.attributes.integer("p", 2);
    if (order != 1 && order != 2)
        throw call.attributes.unsupported("p");
    const Array x = cast(call[0], fullPrecision(call[0].dtype()));
    const Array sum = reduce(Reduction::Sum, apply(order == 1 ? Unary::Abs : Unary::Square, x),
                             {call.attributes.integer("axis", -1)}, true);
    return cast(apply(Binary::DivideOrZero, x, order == 1 ? sum : apply(Unary::Sqrt, sum)), call[0].dtype());
}

Array meanVarianceNormalizationOp(const Call& call)
{
    const Integers axes = call.attributes.has("axes") ? call.attributes.integers("axes") : Integers{0, 2, 3};
    const Moments moments = momentsOf(call[0], axes);
    return cast((call[0] - moments.mean) / (apply(Unary::Sqrt, moments.variance) + 1e-9), call[0].dtype());
}

Array lrnOp(const Call& call)
{
    const std::int64_t size = call.attributes.integer("size");
    if (size % 2 != 1)
        throw call.attributes.unsupported("size");
    const Array normal = localResponseNormalize(
        moveAxis(call[0], 1, -1), size / 2, call.attributes.number("bias", 1),
        call.attributes.number("alpha", 1e-4) / double(size), call.attributes.number("beta", 0.75));
    return moveAxis(normal, -1, 1);
}

Arrays dropoutOp(const Call& call)
{
    call.attributes.ignore("is_test ratio seed");
    const bool isTraining = !call[0].isOutline() && call.optional(2) && call[2].number() != 0;
    if (isTraining && (!call.optional(1) || call[1].number() != 0))
        throw Error(Text::tr("in training mode its result is random"));
    if (call.op.outputCount < 2)
        return {call[0]};
    return {call[0], filledLike(call[0], 1, call.op.opset < 10 ? call[0].dtype() : DType::Bool)};
}

} // namespace

Kernels normalizationOps()
{
    return {
        {"BatchNormalization", batchNormalizationOp},
        {"Dropout", dropoutOp},
        {"GroupNormalization", single(groupNormalizationOp)},
        {"InstanceNormalization", single(instanceNormalizationOp)},
        {"LRN", single(lrnOp)},
        {"LayerNormalization", layerNormalizationOp},
        {"LpNormalization", single(lpNormalizationOp)},
        {"MeanVarianceNormalization", single(meanVarianceNormalizationOp)},
        {"RMSNormalization", single(rmsNormalizationOp)},
    };
}

} // namespace tensorscope::onnx
