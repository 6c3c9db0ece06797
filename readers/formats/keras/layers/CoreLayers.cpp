#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/keras/layers/Rules.h"

// Dense layers, normalisations, merges, and the layers that only reshape.
namespace tensorscope::keras {
namespace {

using namespace inference;

Arrays unchanged(Invocation& call)
{
    return {call.input()};
}

Arrays dense(Invocation& call)
{
    return {biasAndActivate(call, contract(call.input(), call.takeWeight(), call.task()))};
}

Arrays embedding(Invocation& call)
{
    return {take(call.takeWeight(), call.input(), 0)};
}

Arrays maskingLayer(Invocation& call)
{
    const Array x = call.input();
    const Array differs = apply(Binary::NotEqual, x, Array::scalar(call.options().number("mask_value", 0)));
    return {x * reduce(Reduction::Any, differs, {-1}, true)};
}

Arrays rescaling(Invocation& call)
{
    const Options& options = call.options();
    const Array scaled = cast(call.input(), DType::Float32) * call.array(options.value("scale"));
    return {options.has("offset") ? scaled + call.array(options.value("offset")) : scaled};
}

Arrays lambdaShape(Invocation& call)
{
    std::optional<Shape> shape = shapeFrom(call.options().value("output_shape"));
    if (!shape)
        return {};
    shape->insert(shape->begin(), call.input().sizeOf(0));
    return {Array::outline(*shape)};
}

Integers axesSetting(const Invocation& call)
{
    return call.options().has("axis") ? call.integers(call.options().value("axis")) : Integers{-1};
}

/// A normalisation's learned scale and offset, which are its first weights.
struct Affine {
    explicit Affine(Invocation& call)
        : gamma(call.takeWeightIf("scale"))
        , beta(call.takeWeightIf("center"))
    {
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

Arrays batchNormalization(Invocation& call)
{
    const Array x = call.input();
    if (call.isOutline())
        return {x};
    const Integers axes = axesSetting(call);
    const Affine affine(call);
    Moments moments{alongAxes(call.takeWeight(), x, axes), alongAxes(call.takeWeight(), x, axes)};
    // A model may ask for the batch's own statistics even in inference, which Keras 3's predict() overrules.
    if (call.dialect().kerasVersion < 3 && call.options().flag("training")
        && call.options().flag("trainable", true)) {
        Integers others;
        for (int axis = 0; axis < x.rank(); ++axis) {
            if (std::ranges::none_of(axes, [&](std::int64_t kept) { return x.axis(kept) == axis; }))
                others.push_back(axis);
        }
        moments = momentsOf(x, others);
    }
    return {affine.appliedTo(standardize(x, moments, call.options().number("epsilon", 1e-3F)), axes)};
}

Arrays layerNormalization(Invocation& call)
{
    const Array x = call.input();
    if (call.options().flag("rms_scaling") && !call.isOutline())
        throw unsupportedUse("rms_scaling");
    const Integers axes = axesSetting(call);
    return {Affine(call).appliedTo(
        standardize(x, momentsOf(x, axes), call.options().number("epsilon", 1e-3F)), axes)};
}

Arrays groupNormalization(Invocation& call)
{
    if (call.isOutline())
        return {call.input()};
    if (call.maskOf(call.argument(0)))
        throw unsupportedUse(Text::tr("a masked input"));
    const std::int64_t axis = call.options().integer("axis", -1);
    const Array x = moveAxis(call.input(), axis, 1);
    const std::int64_t groups = call.options().integer("groups");
    const Array grouped = reshapeItems(x, {groups == -1 ? x.sizeOf(1) : groups, -1});
    const Array normal =
        standardize(grouped, momentsOf(grouped, {-1}), call.options().number("epsilon", 1e-3F));
    return {moveAxis(Affine(call).appliedTo(normal.withShape(x.shape()), {1}), 1, axis)};
}

Arrays featureNormalization(Invocation& call)
{
    const Array x = cast(call.input(), DType::Float32);
    if (call.isOutline())
        return {x};
    const Options& options = call.options();
    const bool isAdapted = !options.has("mean");
    const auto statistic = [&](const char* name) {
        const Array values = isAdapted ? call.takeWeight() : call.array(options.value(name));
        return values.values().size() == 1 ? values.withShape({})
                                           : alongAxes(values, x, call.integers(options.value("axis")));
    };
    const Array mean = statistic("mean");
    const Array deviation =
        apply(Binary::Maximum, apply(Unary::Sqrt, statistic("variance")), Array::scalar(1e-7F));
    // The third weight counts the examples that it has seen.
    if (isAdapted)
        call.takeWeight();
    return {options.flag("invert") ? mean + x * deviation : (x - mean) / deviation};
}

/// Keras lines inputs of lower rank up with the batch axis and the last axes.
Array merged(const Invocation& call, Binary function)
{
    Arrays inputs = call.inputs();
    const int rank = std::ranges::max(inputs, {}, &Array::rank).rank();
    for (Array& input : inputs) {
        while (input.rank() < rank && input.rank() > 0)
            input = expandDims(input, 1);
    }
    const bool masksValues =
        call.dialect().kerasVersion >= 3 && function != Binary::Add && function != Binary::Subtract;
    for (const QVariant& tensor : flattened(call.argument(0))) {
        if (masksValues && !call.isOutline() && call.maskOf(tensor))
            throw unsupportedUse(Text::tr("a masked input"));
    }
    return fold(function, inputs);
}

Arrays average(Invocation& call)
{
    return {merged(call, Binary::Add) / Array::scalar(float(call.inputs().size()))};
}

Arrays dot(Invocation& call)
{
    Arrays inputs = call.inputs();
    if (inputs.size() != 2)
        throw Error(Text::tr("it needs %1 inputs, but has %2").arg(2).arg(inputs.size()));
    const Integers axes = call.options().integers("axes", 2);
    Shape shape{inputs[0].sizeOf(0)};
    for (std::size_t side = 0; side < 2; ++side) {
        Array x = moveAxis(inputs[side], axes[side], -1);
        const Shape free(x.shape().begin() + x.axis(1), x.shape().end() - 1);
        shape.insert(shape.end(), free.begin(), free.end());
        x = x.withShape({x.sizeOf(0), sizeProduct(free), x.sizeOf(-1)});
        inputs[side] = call.options().flag("normalize") ? l2Normalize(x, {-1}) : x;
    }
    if (shape.size() == 1)
        shape.push_back(1);
    return {matMul(inputs[0], moveAxis(inputs[1], -1, -2), call.task()).withShape(shape)};
}

Arrays flatten(Invocation& call)
{
    const Array x = call.input();
    const bool movesChannels = call.options().text("data_format") == "channels_first" && x.rank() > 1;
    return {reshapeItems(movesChannels ? moveAxis(x, 1, -1) : x, {-1})};
}

Arrays permute(Invocation& call)
{
    Integers axes = call.integers(call.options().value("dims"));
    axes.insert(axes.begin(), 0);
    return {transpose(call.input(), axes)};
}

} // namespace

Rules coreRules()
{
    const auto weighted = [](Arrays (*function)(Invocation&)) {
        return Rule{.function = function, .masking = Masking::Keeps, .hasWeights = true};
    };
    const auto merge = [](Binary function) {
        return Rule{[function](Invocation& call) { return Arrays{merged(call, function)}; }, Masking::Merges,
                    true};
    };
    Rules rules{
        {"Dense", weighted(dense)},
        {"Embedding", {.function = embedding, .hasWeights = true}},
        {"Masking", {maskingLayer}},
        {"Rescaling", {rescaling, Masking::Keeps}},
        {"Lambda", {.function = lambdaShape, .refusal = Text::tr("a Lambda's code is never run")}},
        {"BatchNormalization", weighted(batchNormalization)},
        {"LayerNormalization", weighted(layerNormalization)},
        {"GroupNormalization", {groupNormalization, Masking::Keeps, true, true}},
        {"Normalization", weighted(featureNormalization)},
        {"UnitNormalization",
         {[](Invocation& call) { return Arrays{l2Normalize(call.input(), axesSetting(call))}; },
          Masking::Keeps}},
        {"Add", merge(Binary::Add)},
        {"Subtract", merge(Binary::Subtract)},
        {"Multiply", merge(Binary::Multiply)},
        {"Maximum", merge(Binary::Maximum)},
        {"Minimum", merge(Binary::Minimum)},
        {"Average", {average, Masking::Merges}},
        {"Concatenate",
         {[](Invocation& call) {
              return Arrays{concatenate(call.inputs(), call.options().integer("axis", -1))};
          },
          Masking::Merges}},
        {"Dot", {dot}},
        {"Flatten", {flatten}},
        {"Permute", {permute}},
        {"Reshape", {[](Invocation& call) {
             return Arrays{reshapeItems(call.input(), call.integers(call.options().value("target_shape")))};
         }}},
        {"RepeatVector", {[](Invocation& call) {
             return Arrays{tile(expandDims(call.input(), 1), {1, call.options().integer("n"), 1})};
         }}},
    };
    // These act only in training.
    for (const char* const type :
         {"ActivityRegularization", "AlphaDropout", "Dropout", "GaussianDropout", "GaussianNoise", "Identity",
          "RandomBrightness", "RandomContrast", "RandomFlip", "RandomRotation", "RandomTranslation",
          "RandomZoom", "SpatialDropout1D", "SpatialDropout2D", "SpatialDropout3D"})
        rules[type] = {unchanged, Masking::Keeps};
    return rules;
}

} // namespace tensorscope::keras
