#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/keras/layers/Rules.h"

#include <cmath>
#include <numeric>

namespace tensorscope::keras {
namespace {

using namespace inference;

Array projection(Invocation& call, const Array& x, int axes = 1)
{
    const Array product = contract(x, call.takeWeight(), call.task(), axes);
    const std::optional<Array> bias = call.takeWeightIf("use_bias");
    return bias ? product + *bias : product;
}

/// [batch, steps, features] to [batch, heads, steps, size].
Array headsOf(Invocation& call, const QVariant& argument)
{
    const Array x = call.array(argument);
    if (x.rank() != 3)
        throw unsupportedUse(Text::tr("attention over more than one axis"));
    return moveAxis(projection(call, x), 2, 1);
}

Array countingUpTo(std::int64_t count)
{
    Integers numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return Array::ofIntegers(numbers);
}

Arrays multiHeadAttention(Invocation& call)
{
    const QVariant query = call.argument(0, {"query"});
    const QVariant value = call.argument(1, {"value"});
    const QVariant key = call.argument(2, {"key"}).isValid() ? call.argument(2, {"key"}) : value;
    const Array queries = headsOf(call, query);
    const Array keys = headsOf(call, key);
    const Array values = headsOf(call, value);
    const Array scale = Array::scalar(1 / std::sqrt(float(queries.sizeOf(-1))));
    const Array scores = matMul(queries * scale, moveAxis(keys, -1, -2), call.task());

    // Which query may see which key, as [batch, query, key].
    Arrays allowed{broadcastTo(Array::scalar(1), {1, 1, 1})};
    const std::optional<Array> queryMask = call.maskOf(query, "query_mask");
    if (queryMask)
        allowed.push_back(expandDims(*queryMask, 2));
    for (const std::optional<Array>& mask :
         {call.maskOf(value, "value_mask"), call.maskOf(key, "key_mask")}) {
        if (mask)
            allowed.push_back(expandDims(*mask, 1));
    }
    if (call.options().flag("use_causal_mask") && !call.isOutline())
        allowed.push_back(apply(Binary::GreaterEqual, expandDims(countingUpTo(scores.sizeOf(2)), 1),
                                countingUpTo(scores.sizeOf(3))));
    for (Array& mask : allowed)
        mask = mask.rank() == 3 ? expandDims(mask, 1) : mask;
    if (call.options().has("attention_mask")) {
        const Array mask = call.array(call.options().value("attention_mask"));
        allowed.push_back(mask.rank() == 3 ? expandDims(mask, 1) : mask);
    }

    const Array isAllowed = fold(Binary::And, allowed);
    Array weights = softmax(select(isAllowed, scores, Array::scalar(-1e9F)));
    // Where a query may see no key, Keras 3 gives zeros, unless it takes its fused path.
    const bool givesScores = call.options().flag("return_attention_scores");
    if (call.dialect().kerasVersion >= 3 && (givesScores || call.options().number("dropout", 0) > 0))
        weights = weights * isAllowed;
    const Array output = projection(call, moveAxis(matMul(weights, values, call.task()), 1, 2), 2);
    return givesScores ? Arrays{output, weights} : Arrays{output};
}

Arrays attentionShape(Invocation& call)
{
    const Arrays inputs = call.inputs();
    const Array& query = inputs.front();
    const Array& value = inputs.at(1);
    const Array scores = Array::outline({query.sizeOf(0), query.sizeOf(1), value.sizeOf(1)});
    const Array output = matMul(scores, value);
    return call.options().flag("return_attention_scores") ? Arrays{output, scores} : Arrays{output};
}

} // namespace

Rules attentionRules()
{
    const Rule shapeOnly{.function = attentionShape, .refusal = Text::tr("this type is not supported")};
    return {
        {"MultiHeadAttention",
         {.function = multiHeadAttention, .masking = Masking::Keeps, .readsMask = true, .hasWeights = true}},
        {"Attention", shapeOnly},
        {"AdditiveAttention", shapeOnly},
    };
}

} // namespace tensorscope::keras
