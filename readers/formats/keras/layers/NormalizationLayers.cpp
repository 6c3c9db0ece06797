#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/keras/layers/Rules.h"

// Under a policy of half precision, these layers keep their weights and their statistics in float32.
namespace tensorscope::keras {
namespace {

using namespace inference;

Integers axesSetting(const Invocation& call)
{
    return call.options().has("axis") ? call.integers("axis") : Integers{-1};
}

Array inFullPrecision(const Array& x)
{
    return cast(x, fullPrecision(x.dtype()));
}

/// Keras 3 does not round the input of those that take their statistics from it.
Array measuredInput(const Invocation& call)
{
    return inFullPrecision(call.dialect().isSince(3) ? call.uncastArray("inputs") : call.input());
}

/// Since `minor`, Keras 3 passes their result through the dtype of the input, even if that is of integers.
Array measuredOutput(const Invocation& call, const Array& result, int minor)
{
    const bool passes = call.dialect().isSince(3, minor);
    return call.asComputed(passes ? cast(result, call.uncastArray("inputs").dtype()) : result);
}

double epsilonOf(const Invocation& call)
{
    return call.options().number("epsilon", 1e-3);
}

/// A normalisation's learned scale and offset, which are its first weights.
struct Affine {
    explicit Affine(Invocation& call, bool isScaleOnly = false)
    {
        if (call.options().flag("scale", true) || isScaleOnly)
            gamma = call.takeUncastWeight();
        if (call.options().flag("center", true) && !isScaleOnly)
            beta = call.takeUncastWeight();
    }

    Array appliedTo(Array x, const Integers& axes) const
    {
        if (gamma)
            x = x * alongAxes(*gamma, x, axes);
        return beta ? x + alongAxes(*beta, x, axes) : x;
    }

    std::optional<Array> gamma;
    std::optional<Array> beta;
};

Moments momentsOfBatch(const Invocation& call, const Array& x, const Integers& axes)
{
    if (call.mask() || call.options().flag("renorm") || call.options().has("adjustment"))
        throw unsupportedUse(Text::tr("training=True with a mask, renorm or adjustment"));
    Integers others = axesInOrder(x.rank());
    for (const std::int64_t axis : axes)
        std::erase(others, x.axis(axis));
    return momentsOf(x, others);
}

Arrays batchNormalization(Invocation& call)
{
    const Arguments& options = call.options();
    options.ignore("momentum renorm_clipping renorm_momentum synchronized fused adjustment mask");
    options.ignoreIf("mode", 0);
    const Array x = inFullPrecision(call.input());
    const Integers axes = axesSetting(call);
    const Affine affine(call);
    Moments moments{alongAxes(call.takeUncastWeight(), x, axes), alongAxes(call.takeUncastWeight(), x, axes)};
    if (options.flag("renorm"))
        call.skipOtherWeights();
    // A model may ask for the batch's own statistics even in inference, which Keras 3's predict() overrules.
    if (options.flag("training") && options.flag("trainable", true) && !call.dialect().isSince(3))
        moments = momentsOfBatch(call, x, axes);
    return {call.asComputed(affine.appliedTo(standardize(x, moments, epsilonOf(call)), axes))};
}

Arrays layerNormalization(Invocation& call)
{
    const Array x = measuredInput(call);
    const Integers axes = axesSetting(call);
    const bool isScaleOnly = call.options().flag("rms_scaling");
    Moments moments = momentsOf(x, axes);
    if (isScaleOnly)
        moments.mean = scalarFor(x, 0);
    const Array result = Affine(call, isScaleOnly).appliedTo(standardize(x, moments, epsilonOf(call)), axes);
    return {measuredOutput(call, result, 11)};
}

Arrays groupNormalization(Invocation& call)
{
    if (!call.dialect().isSince(3) && call.mask())
        throw unsupportedUse(Text::tr("a masked input"));
    const std::int64_t axis = call.options().integer("axis", -1);
    const Array x = moveAxis(measuredInput(call), axis, 1);
    const std::int64_t groups = call.options().integer("groups");
    const Array grouped = reshapeItems(x, {groups == -1 ? x.sizeOf(1) : groups, -1});
    const Array normal = standardize(grouped, momentsOf(grouped, {-1}), epsilonOf(call));
    const Array result = moveAxis(Affine(call).appliedTo(normal.withShape(x.shape()), {1}), 1, axis);
    return {measuredOutput(call, result, 7)};
}

Arrays featureNormalization(Invocation& call)
{
    const Arguments& options = call.options();
    const Array x = call.asComputed(call.input());
    Integers axes = call.integers("axis");
    for (std::int64_t& axis : axes)
        axis = x.axis(axis);
    std::ranges::sort(axes);
    Shape kept;
    for (const std::int64_t axis : axes)
        kept.push_back(x.sizeOf(axis));

    const bool isAdapted = !options.has("mean");
    const auto statistic = [&](const char* name) {
        const Array values = isAdapted ? call.takeWeight() : arrayOf(options.value(name), x.dtype());
        if (elementCount(values.shape()) == elementCount(kept))
            return alongAxes(values, x, axes);
        return elementCount(values.shape()) == 1 ? values.withShape({})
                                                 : alongAxes(broadcastTo(values, kept), x, axes);
    };
    const Array mean = statistic("mean");
    const Array deviation =
        apply(Binary::Maximum, apply(Unary::Sqrt, statistic("variance")), scalarFor(x, 1e-7));
    // The third weight counts the examples that it has seen.
    if (isAdapted)
        call.takeUncastWeight();
    return {options.flag("invert") ? mean + x * deviation : (x - mean) / deviation};
}

Arrays unitNormalization(Invocation& call)
{
    // Keras 3 bounds the norm, and Keras 2 its square.
    const Array x = call.asComputed(call.input());
    const bool isOverAll = call.options().values().contains("axis") && !call.options().has("axis");
    return {l2Normalize(x, isOverAll ? axesInOrder(x.rank()) : axesSetting(call),
                        call.dialect().isSince(3) ? 1e-24 : 1e-12)};
}

Rule keepingShape(Arrays (*function)(Invocation&), const char* parameters, Masking masking = Masking::Keeps)
{
    return {
        .function =
            [function](Invocation& call) { return call.isOutline() ? Arrays{call.input()} : function(call); },
        .masking = masking,
        .parameters = parameters,
        .readsMask = QString(parameters).contains("mask"),
        .hasWeights = function != unitNormalization};
}

} // namespace

Rules normalizationRules()
{
    return {
        {"BatchNormalization", keepingShape(batchNormalization, "inputs training mask")},
        {"GroupNormalization", keepingShape(groupNormalization, "inputs mask")},
        {"LayerNormalization", keepingShape(layerNormalization, "inputs")},
        {"Normalization", keepingShape(featureNormalization, "inputs", Masking::KeepsInKeras3)},
        {"UnitNormalization", keepingShape(unitNormalization, "inputs")},
    };
}

} // namespace tensorscope::keras
