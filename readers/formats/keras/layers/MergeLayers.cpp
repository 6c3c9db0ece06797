#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/keras/layers/Rules.h"

namespace tensorscope::keras {
namespace {

using namespace inference;

struct MergedInput {
    Array values;
    std::optional<Array> mask;
};

using MergedInputs = std::vector<MergedInput>;

MergedInputs mergedInputs(const Invocation& call)
{
    // Keras 1 has one class for all merges, with the settings of each.
    if (call.layer().type == "Merge")
        call.options().ignore(
            "mode mode_type axis axes output_shape output_shape_type output_mask_type arguments");
    MergedInputs inputs;
    for (const QVariant& tensor : flattened(call.options().value("inputs")))
        inputs.push_back({call.arrayFrom(tensor), call.maskOn(tensor)});
    if (inputs.empty())
        throw Error(Text::tr("it has no inputs"));
    return inputs;
}

/// Before, a step was real where all masks said so, and masks did not bear on values.
bool joinsMasksByOr(const Invocation& call)
{
    return call.dialect().isSince(3, 4);
}

/// Keras lines inputs of lower rank up with the batch axis and the last axes. Their masks broadcast too.
MergedInputs alignedInputs(const Invocation& call)
{
    MergedInputs inputs = mergedInputs(call);
    int rank = 0;
    for (const MergedInput& input : inputs)
        rank = std::max(rank, input.values.rank());
    for (auto& [values, mask] : inputs) {
        const bool keepsMask = mask && values.rank() == rank && joinsMasksByOr(call);
        mask = keepsMask ? std::optional(expandDims(*mask, -1)) : std::nullopt;
        while (values.rank() < rank && values.rank() > 0)
            values = expandDims(values, 1);
    }
    return inputs;
}

Arrays valuesOf(const MergedInputs& inputs)
{
    Arrays values;
    for (const MergedInput& input : inputs)
        values.push_back(input.values);
    return values;
}

Arrays masksOf(const MergedInputs& inputs)
{
    Arrays masks;
    for (const MergedInput& input : inputs) {
        if (input.mask)
            masks.push_back(*input.mask);
    }
    return masks;
}

template <Binary function>
Arrays plainMerge(Invocation& call)
{
    return {fold(function, valuesOf(alignedInputs(call)))};
}

Arrays average(Invocation& call)
{
    const Arrays values = valuesOf(alignedInputs(call));
    return {fold(Binary::Add, values) / Array::scalar(values.size(), floatType(values.front().dtype()))};
}

Arrays product(Invocation& call)
{
    MergedInputs inputs = alignedInputs(call);
    for (auto& [values, mask] : inputs)
        values = mask ? select(*mask, values, scalarFor(values, 1)) : values;
    const Array result = fold(Binary::Multiply, valuesOf(inputs));
    const Arrays masks = masksOf(inputs);
    return {masks.size() < inputs.size() ? result
                                         : select(fold(Binary::Or, masks), result, scalarFor(result, 0))};
}

/// Where one of two is masked, the other stands in for it.
template <Binary function>
Arrays extremeMerge(Invocation& call)
{
    const MergedInputs inputs = alignedInputs(call);
    auto [result, resultMask] = inputs.front();
    for (const auto& [values, mask] : std::span(inputs).subspan(1)) {
        const Array next = mask ? select(*mask, values, result) : values;
        result = apply(function, resultMask ? select(*resultMask, result, next) : result, next);
        resultMask = mask && resultMask ? std::optional(apply(Binary::Or, *resultMask, *mask)) : std::nullopt;
    }
    return {result};
}

Arrays mergedMask(Invocation& call)
{
    const MergedInputs inputs = mergedInputs(call);
    const Arrays masks = masksOf(inputs);
    if (masks.empty() || (joinsMasksByOr(call) && masks.size() < inputs.size()))
        return {};
    return {fold(joinsMasksByOr(call) ? Binary::Or : Binary::And, masks)};
}

Arrays concatenation(Invocation& call)
{
    return {concatenate(valuesOf(mergedInputs(call)), call.options().integer("axis", -1))};
}

/// Each value gets its step's mask, and these are joined as the values are.
Arrays concatenatedMask(Invocation& call)
{
    const MergedInputs inputs = mergedInputs(call);
    if (masksOf(inputs).empty())
        return {};
    Arrays masks;
    for (const auto& [values, mask] : inputs) {
        const Array each = mask ? cast(*mask, DType::Bool) : Array::scalar(1, DType::Bool);
        masks.push_back(
            broadcastTo(each.rank() < values.rank() ? expandDims(each, -1) : each, values.shape()));
    }
    return {reduce(joinsMasksByOr(call) ? Reduction::Any : Reduction::All,
                   concatenate(masks, call.options().integer("axis", -1)), {-1})};
}

Arrays dot(Invocation& call)
{
    Arrays inputs = valuesOf(mergedInputs(call));
    if (inputs.size() != 2)
        throw Error(Text::tr("it needs %1 inputs, but has %2").arg(2).arg(inputs.size()));
    const Integers axes = call.options().integers("axes", 2);
    const double epsilon = call.dialect().isSince(3) ? 1e-14 : 1e-12;
    Shape shape{inputs[0].sizeOf(0)};
    for (std::size_t side = 0; side < 2; ++side) {
        Array x = moveAxis(inputs[side], axes[side], -1);
        const Shape free(x.shape().begin() + x.axis(1), x.shape().end() - 1);
        shape.insert(shape.end(), free.begin(), free.end());
        x = x.withShape({x.sizeOf(0), sizeProduct(free), x.sizeOf(-1)});
        inputs[side] = call.options().flag("normalize") ? l2Normalize(x, {-1}, epsilon) : x;
    }
    if (shape.size() == 1)
        shape.push_back(1);
    return {matMul(inputs[0], moveAxis(inputs[1], -1, -2), call.task()).withShape(shape)};
}

} // namespace

Rules mergeRules()
{
    return {
        {"Add", {.function = plainMerge<Binary::Add>, .masks = mergedMask}},
        {"Average", {.function = average, .masks = mergedMask}},
        {"Concatenate", {.function = concatenation, .masks = concatenatedMask}},
        {"Dot", {dot}},
        {"Maximum", {.function = extremeMerge<Binary::Maximum>, .masks = mergedMask, .readsMask = true}},
        {"Minimum", {.function = extremeMerge<Binary::Minimum>, .masks = mergedMask, .readsMask = true}},
        {"Multiply", {.function = product, .masks = mergedMask, .readsMask = true}},
        {"Subtract", {.function = plainMerge<Binary::Subtract>, .masks = mergedMask}},
    };
}

} // namespace tensorscope::keras
