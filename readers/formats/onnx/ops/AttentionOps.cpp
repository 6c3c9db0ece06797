#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Ordering.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/onnx/ops/Types.h"

#include <cmath>

namespace tensorscope::onnx {
namespace {

using namespace inference;

/// [batch, heads, length, size], from that or from [batch, length, heads × size].
Array withHeadsApart(const Array& x, std::int64_t heads)
{
    if (x.rank() == 4)
        return x;
    requireFit(x.rank() == 3 && heads > 0, x.shape(), {heads});
    const std::int64_t size = x.sizeOf(2) == unknownSize ? unknownSize : x.sizeOf(2) / heads;
    return moveAxis(x.withShape({x.sizeOf(0), x.sizeOf(1), heads, size}), 2, 1);
}

Array withHeadsLike(const Array& x, const Array& original)
{
    if (original.rank() == 4)
        return x;
    return moveAxis(x, 1, 2).withShape(
        {x.sizeOf(0), x.sizeOf(2), sizeProduct(Shape{x.sizeOf(1), x.sizeOf(3)})});
}

/// Gives each query head its own copy of the key or value head that it shares.
Array repeatedHeads(const Array& x, std::int64_t heads)
{
    const std::int64_t own = x.sizeOf(1);
    if (own == heads)
        return x;
    requireFit(own > 0 && heads % own == 0, x.shape(), {heads});
    const Array copies = tile(expandDims(x, 2), {1, 1, heads / own, 1, 1});
    return copies.withShape({x.sizeOf(0), heads, x.sizeOf(2), x.sizeOf(3)});
}

Array hiddenUnless(const Array& isSeen)
{
    return select(isSeen, Array(), Array::scalar(-HUGE_VAL));
}

/// Adds the mask, and hides the future and the padding.
Array maskedScores(const Call& call, Array scores)
{
    const std::int64_t keyCount = scores.sizeOf(-1);
    if (const std::optional<Array> mask = call.optional(3)) {
        // Keys past a mask's end are hidden.
        std::vector<Margin> margins(mask->rank());
        margins.at(mask->axis(-1)).after = keyCount - mask->sizeOf(-1);
        const Array bias = mask->dtype() == DType::Bool ? hiddenUnless(*mask) : cast(*mask, scores.dtype());
        scores = scores + pad(bias, margins, PadMode::Constant, Array::scalar(-HUGE_VAL));
    }
    if (call.attributes.flag("is_causal")) {
        const Array all = broadcastTo(Array::scalar(1, DType::Bool), {scores.sizeOf(-2), keyCount});
        scores =
            scores + hiddenUnless(triangle(Triangle::Lower, all, call.optional(4) ? call[4].sizeOf(2) : 0));
    }
    if (const std::optional<Array> lengths = call.optional(6))
        scores = scores
               + hiddenUnless(apply(Binary::Less, countingUpTo(keyCount), reshape(*lengths, {-1, 1, 1, 1})));
    return scores;
}

Arrays attentionOp(const Call& call)
{
    const Arguments& attributes = call.attributes;
    attributes.ignore("is_causal scale");
    const double cap = attributes.number("softcap", 0);
    const std::int64_t shownStage = attributes.integer("qk_matmul_output_mode", 0);
    if (shownStage < 0 || shownStage > 3)
        throw attributes.unsupported("qk_matmul_output_mode");
    const DType dtype = call[0].dtype();
    const DType softmaxType = typeAttribute(attributes, "softmax_precision").value_or(fullPrecision(dtype));

    const Array queries = withHeadsApart(call[0], attributes.integer("q_num_heads", 0));
    const auto afterPast = [&](std::size_t input, std::size_t past) {
        const Array own = withHeadsApart(call[input], attributes.integer("kv_num_heads", 0));
        return call.optional(past) ? concatenate({call[past], own}, 2) : own;
    };
    const Array keys = afterPast(1, 4);
    const Array values = afterPast(2, 5);
    const std::int64_t heads = queries.sizeOf(1);
    if (queries.isOutline()) {
        const Array mixed = Array::outline({queries.sizeOf(0), heads, queries.sizeOf(2), values.sizeOf(3)});
        return {withHeadsLike(mixed, call[0]), keys, values};
    }

    if (cap > 0 && (call.optional(3) || call.optional(6) || attributes.flag("is_causal")))
        throw Error(
            Text::tr("it has both a mask and a softcap, and releases of ONNX disagree on which comes first"));
    const double scale = attributes.number("scale", 1 / std::sqrt(double(queries.sizeOf(3))));
    Array scores =
        matMulTransposed(cast(queries, fullPrecision(dtype)) * scale, repeatedHeads(keys, heads), call.task);
    Arrays stages{scores, maskedScores(call, scores)};
    stages.push_back(cap > 0 ? apply(Unary::Tanh, stages.back() / cap) * cap : stages.back());
    stages.push_back(cast(softmax(cast(stages.back(), softmaxType)), scores.dtype()));
    const Array mixed = cast(matMul(stages.back(), repeatedHeads(values, heads), call.task), dtype);
    return {withHeadsLike(mixed, call[0]), keys, values, cast(stages[shownStage], dtype)};
}

Array rotaryEmbeddingOp(const Call& call)
{
    const bool isInterleaved = call.attributes.flag("interleaved");
    const std::int64_t stated = call.attributes.integer("rotary_embedding_dim", 0);
    const Array x = withHeadsApart(call[0], call.attributes.integer("num_heads", 0));
    if (x.isOutline())
        return call[0];

    const std::int64_t turned = stated == 0 ? x.sizeOf(3) : stated;
    const auto atPositions = [&](const Array& table) {
        const Array rows = call.optional(3) ? take(table, call[3], 0) : table;
        requireFit(rows.rank() == 3 && 2 * rows.sizeOf(2) == turned, x.shape(), table.shape());
        return expandDims(rows, 1);
    };
    const Array cosines = atPositions(call[1]);
    const Array sines = atPositions(call[2]);

    // The two values of a pair are neighbours, or lie in the two halves.
    const Arrays parts = split(x, 3, {turned, -1});
    const int pairAxis = isInterleaved ? 4 : 3;
    Shape paired = x.shape();
    paired.back() = turned / 2;
    paired.insert(paired.begin() + pairAxis, 2);
    const Arrays pair = unstack(parts[0].withShape(paired), pairAxis);
    const Array rotated =
        stack({cosines * pair[0] - sines * pair[1], sines * pair[0] + cosines * pair[1]}, pairAxis);
    return withHeadsLike(concatenate({rotated.withShape(parts[0].shape()), parts[1]}, 3), call[0]);
}

} // namespace

Kernels attentionOps()
{
    return {{"Attention", attentionOp}, {"RotaryEmbedding", single(rotaryEmbeddingOp)}};
}

} // namespace tensorscope::onnx
