#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/keras/layers/Rules.h"

#include <cmath>

namespace tensorscope::keras {
namespace {

using namespace inference;

constexpr auto attentionParameters = "query value key query_mask value_mask key_mask attention_mask "
                                     "return_attention_scores training use_causal_mask";

Array projection(Invocation& call, const Array& x, int axes = 1)
{
    const Array product = contract(x, call.takeWeight(), call.task(), axes);
    const std::optional<Array> bias = call.takeWeightIf("use_bias");
    return bias ? product + *bias : product;
}

/// Turns a projection, [batch, …, heads, size], into matrices whose rows are all the places that are
/// attended over. The other axes, the heads among them, come first.
class AttentionAxes {
public:
    AttentionAxes(const Arguments& options, const Array& queries)
    {
        Integers attended = options.integers("attention_axes");
        for (std::int64_t& axis : attended)
            axis = queries.axis(axis);
        for (int axis = 1; axis < queries.rank() - 2 && !options.has("attention_axes"); ++axis)
            attended.push_back(axis);
        for (int axis = 0; axis < queries.rank() - 1; ++axis) {
            if (std::ranges::count(attended, axis) == 0)
                m_order.push_back(axis);
        }
        m_others = std::ssize(m_order);
        m_order.insert(m_order.end(), attended.begin(), attended.end());
        m_order.push_back(queries.rank() - 1);
    }

    std::int64_t count() const { return std::ssize(m_order) - m_others - 1; }

    Array matricesOf(const Array& x) const
    {
        const Array moved = transpose(x, m_order);
        Shape shape(moved.shape().begin(), moved.shape().begin() + m_others);
        shape.push_back(sizeProduct(std::span(moved.shape()).subspan(m_others, count())));
        shape.push_back(x.sizeOf(-1));
        return moved.withShape(shape);
    }

    /// As Keras lays scores out: the other axes, the query's places, then the key's.
    Array spread(const Array& scores, const Array& queries, const Array& keys) const
    {
        Shape shape(scores.shape().begin(), scores.shape().end() - 2);
        appendPlaces(shape, queries);
        appendPlaces(shape, keys);
        return scores.withShape(shape);
    }

    /// The reverse of matricesOf().
    Array restored(const Array& matrices, const Array& queries) const
    {
        Shape shape(matrices.shape().begin(), matrices.shape().end() - 2);
        appendPlaces(shape, queries);
        shape.push_back(matrices.sizeOf(-1));
        Integers back(m_order.size());
        for (std::size_t place = 0; place < m_order.size(); ++place)
            back[m_order[place]] = std::int64_t(place);
        return transpose(matrices.withShape(shape), back);
    }

private:
    void appendPlaces(Shape& shape, const Array& x) const
    {
        for (const std::int64_t axis : std::span(m_order).subspan(m_others, count()))
            shape.push_back(x.sizeOf(axis));
    }

    Integers m_order;
    std::int64_t m_others = 0;
};

/// Which query may see which key; nothing if all may see all.
std::optional<Array> attentionMask(const Invocation& call, const Array& query, const Array& value)
{
    const Arguments& options = call.options();
    const bool isKeras3 = call.dialect().isSince(3);
    Arrays masks;
    const std::optional<Array> passed = call.mask("query_mask", "query");
    // Keras puts the query's own mask in place of one that is passed.
    if (const auto mask = call.dialect().isSince(3, 8) ? call.maskOn(options.value("query")) : passed)
        masks.push_back(expandDims(*mask, isKeras3 ? -1 : 2));
    for (const QString tensor : {"value", "key"}) {
        if (const std::optional<Array> mask = call.mask(tensor + "_mask", tensor))
            masks.push_back(expandDims(*mask, isKeras3 ? -2 : 1));
    }

    const bool isCausal = options.flag("use_causal_mask");
    if (isCausal || options.has("sliding_window")) {
        const Array lag = reshape(countingUpTo(query.sizeOf(1)), {1, -1, 1}) - countingUpTo(value.sizeOf(1));
        if (isCausal)
            masks.push_back(apply(Binary::GreaterEqual, lag, scalarFor(lag, 0)));
        if (options.has("sliding_window"))
            masks.push_back(apply(Binary::Less, apply(Unary::Abs, lag), call.array("sliding_window")));
    }
    if (options.has("attention_mask")) {
        const Array mask = call.array("attention_mask");
        masks.push_back(isKeras3 ? cast(mask, DType::Bool) : mask);
    }
    return masks.empty() ? std::nullopt : std::optional(fold(Binary::And, masks));
}

Array attentionWeights(const Invocation& call, const Array& scores, std::optional<Array> mask,
                       std::int64_t axes)
{
    Integers keyAxes = axesInOrder(scores.rank());
    keyAxes.erase(keyAxes.begin(), keyAxes.end() - axes);
    while (mask && mask->rank() < scores.rank())
        mask = expandDims(*mask, -2 * axes - 1);
    // On Keras 3's fused path, a query that may see no key sees all alike.
    const bool hasDropout = call.options().number("dropout", 0) > 0;
    const bool isFused = call.dialect().isSince(3, 7) && !hasDropout && scores.rank() == 4
                      && !call.options().flag("return_attention_scores");
    if (!mask || !isFused)
        return maskedSoftmax(scores, keyAxes, mask, call.dialect());
    return cast(softmax(select(*mask, scores, Array::scalar(std::numeric_limits<float>::lowest()))),
                scores.dtype());
}

Arrays multiHeadAttention(Invocation& call)
{
    const Arguments& options = call.options();
    // The sizes are those of the weights.
    options.ignore("num_heads key_dim value_dim output_shape query_shape key_shape value_shape seed");
    const Array query = call.array("query");
    const Array value = call.array("value");
    const Array queries = projection(call, query);
    const Array keys = projection(call, options.has("key") ? call.array("key") : value);
    std::optional<Array> gate;
    if (options.flag("use_gate"))
        gate = apply(Unary::Sigmoid, projection(call, query));
    const Array values = projection(call, value);

    const AttentionAxes axes(options, queries);
    const Array scaled = queries * (1 / std::sqrt(double(queries.sizeOf(-1))));
    const Array scores =
        matMul(axes.matricesOf(scaled), moveAxis(axes.matricesOf(keys), -1, -2), call.task());
    Array weights = axes.spread(scores, queries, keys);
    if (!call.isOutline())
        weights = attentionWeights(call, weights, attentionMask(call, query, value), axes.count());
    const Array heads = axes.restored(
        matMul(weights.withShape(scores.shape()), axes.matricesOf(values), call.task()), queries);
    const Array output = projection(call, gate ? heads * *gate : heads, 2);
    return options.flag("return_attention_scores") ? Arrays{output, weights} : Arrays{output};
}

Arrays attentionShape(Invocation& call)
{
    const Arrays inputs = call.arrays("inputs");
    const Array& query = inputs.at(0);
    const Array& value = inputs.at(1);
    const Array scores = Array::outline({query.sizeOf(0), query.sizeOf(1), value.sizeOf(1)});
    const Array output = matMul(scores, value);
    return call.options().flag("return_attention_scores") ? Arrays{output, scores} : Arrays{output};
}

} // namespace

std::vector<TensorSlot> unmaskedBy(const LayerConfig& layer, const CallConfig& call, const Dialect& dialect)
{
    if (layer.type != "MultiHeadAttention" || layer.kind != LayerConfig::Kind::Layer
        || !dialect.isSince(3, 8))
        return {};
    const Arguments arguments = boundArguments(layer, call, attentionParameters);
    return slotsIn(QVariantList{arguments.value("query"), arguments.value("value"), arguments.value("key")});
}

Rules attentionRules()
{
    const Rule shapeOnly{.function = attentionShape, .refusal = Text::tr("this type is not supported")};
    return {
        {"MultiHeadAttention",
         {.function = multiHeadAttention,
          .masking = Masking::Keeps,
          .parameters = attentionParameters,
          .readsMask = true,
          .hasWeights = true}},
        {"Attention", shapeOnly},
        {"AdditiveAttention", shapeOnly},
    };
}

} // namespace tensorscope::keras
