#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/keras/layers/Rules.h"

// Dense layers, the layers that make masks, and those that only reshape or do nothing in inference.
namespace tensorscope::keras {
namespace {

using namespace inference;

/// The sizes are those of the weights, into which Keras merges a LoRA update when it saves them.
constexpr auto kernelSettings = "units lora_rank lora_alpha";

Arrays dense(Invocation& call)
{
    call.options().ignore(kernelSettings);
    return {biasAndActivate(call, contract(call.input(), call.takeWeight(), call.task()))};
}

Arrays embedding(Invocation& call)
{
    call.options().ignore(kernelSettings);
    call.options().ignore("mask_zero sparse use_one_hot_matmul dropout");
    const Array table = call.takeUncastWeight();
    Array ids = call.uncastArray("inputs");
    if (ids.dtype() != DType::Int64)
        ids = cast(ids, DType::Int32);
    if (call.dialect().isSince(3))
        ids = select(apply(Binary::Less, ids, scalarFor(ids, 0)), ids + double(table.sizeOf(0)), ids);
    return {autocast(take(table, ids, 0), call.policy())};
}

Arrays embeddingMask(Invocation& call)
{
    if (!call.options().flag("mask_zero"))
        return {};
    return {cast(call.uncastArray("inputs"), DType::Bool)};
}

Arrays realSteps(Invocation& call)
{
    const Array x = call.input();
    return {reduce(Reduction::Any,
                   apply(Binary::NotEqual, x, scalarFor(x, call.options().number("mask_value", 0))), {-1})};
}

Arrays maskingLayer(Invocation& call)
{
    const Array x = call.input();
    return {select(expandDims(realSteps(call).front(), -1), x, scalarFor(x, 0))};
}

Arrays rescaling(Invocation& call)
{
    const Array x = call.asComputed(call.input());
    const Array scaled = x * cast(call.uncastArray("scale"), x.dtype());
    return {call.options().has("offset") ? scaled + cast(call.uncastArray("offset"), x.dtype()) : scaled};
}

Arrays lambdaShape(Invocation& call)
{
    std::optional<Shape> shape = shapeFrom(call.options().value("output_shape"));
    if (!shape)
        return {};
    shape->insert(shape->begin(),
                  call.arrayFrom(flattened(call.options().value("inputs")).value(0)).sizeOf(0));
    return {Array::outline(*shape)};
}

Arrays flatten(Invocation& call)
{
    const Array x = call.input();
    const bool movesChannels = hasChannelsFirst(call.options()) && x.rank() > 1;
    return {reshapeItems(movesChannels ? moveAxis(x, 1, -1) : x, {-1})};
}

Arrays permute(Invocation& call)
{
    Integers axes = call.integers("dims");
    axes.insert(axes.begin(), 0);
    return {transpose(call.input(), axes)};
}

Arrays reshapeLayer(Invocation& call)
{
    return {reshapeItems(call.input(), call.integers("target_shape"))};
}

Arrays repeatVector(Invocation& call)
{
    return {tile(expandDims(call.input(), 1), {1, call.options().integer("n"), 1})};
}

Arrays noiseLayer(Invocation& call)
{
    call.options().ignore("rate p noise_shape seed stddev sigma data_format l1 l2");
    return {call.input()};
}

Arrays augmentation(Invocation& call)
{
    call.options().ignore("seed data_format factor height_factor width_factor value_range mode "
                          "fill_mode fill_value interpolation bounding_box_format");
    const bool changesColours =
        call.layer().type == "RandomBrightness" || call.layer().type == "RandomContrast";
    return {changesColours && call.dialect().isSince(3) ? call.input() : call.asComputed(call.input())};
}

} // namespace

Rules coreRules()
{
    Rules rules{
        {"Dense",
         {.function = dense, .masking = Masking::Keeps, .parameters = "inputs training", .hasWeights = true}},
        {"Embedding", {.function = embedding, .masks = embeddingMask, .hasWeights = true}},
        {"Flatten", {flatten}},
        {"Identity", {[](Invocation& call) { return call.arrays("inputs"); }, Masking::KeepsInKeras3}},
        {"Lambda", {.function = lambdaShape, .refusal = Text::tr("a Lambda's code is never run")}},
        {"Masking", {.function = maskingLayer, .masks = realSteps}},
        {"Permute", {permute}},
        {"RepeatVector", {repeatVector}},
        {"Rescaling", {rescaling, Masking::KeepsInKeras3}},
        {"Reshape", {reshapeLayer}},
    };
    for (const char* const type :
         {"ActivityRegularization", "AlphaDropout", "Dropout", "GaussianDropout", "GaussianNoise",
          "SpatialDropout1D", "SpatialDropout2D", "SpatialDropout3D"})
        rules[type] = {noiseLayer, Masking::Keeps, "inputs training"};
    for (const char* const type : {"RandomBrightness", "RandomContrast", "RandomFlip", "RandomRotation",
                                   "RandomTranslation", "RandomZoom"})
        rules[type] = {augmentation, Masking::KeepsInKeras2, "inputs|data training"};
    return rules;
}

} // namespace tensorscope::keras
