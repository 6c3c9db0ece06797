#include "readers/formats/huggingface/Modules.h"

#include "model/catalog/Adapter.h"
#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"

namespace tensorscope::huggingface {
namespace {

using inference::Array;
using inference::Operands;
using inference::Unary;

std::optional<Array> optionalOperand(const Operands& in, std::size_t index)
{
    return index < in.size() ? std::optional(in[index]) : std::nullopt;
}

Weight weightOrTied(Weights& weights, const QString& name, const QString& tied, const Shape& shape)
{
    const bool isTied = !tied.isEmpty() && !weights.has(name) && weights.has(tied);
    return isTied ? weights.takeOriginal(tied, shape) : weights.take(name, shape);
}

std::int64_t sizeOfWeight(const Weight& weight, int axis)
{
    return weight.problem.isEmpty() ? weight.tensor.shape()[axis] : unknownSize;
}

/// `weights` is the prefix of their names, and `name` the node's.
Port plainLinear(ModuleGraph& graph, const QString& name, const QString& weights, Port x,
                 std::int64_t outputs, const LinearOptions& options)
{
    Shape shape = graph.shapeOf(x);
    const Shape stored = options.isConv1D ? Shape{shape.back(), outputs} : Shape{outputs, shape.back()};
    std::vector used{weightOrTied(graph.weights(), weights + ".weight", options.tiedWeight, stored)};
    shape.back() = outputs == unknownSize ? sizeOfWeight(used.front(), options.isConv1D ? 1 : 0) : outputs;
    if (options.needsBias || graph.weights().has(weights + ".bias"))
        used.push_back(weightOrTied(graph.weights(), weights + ".bias", options.tiedBias, {shape.back()}));

    if (!options.isConv1D) {
        return graph.add({name, "Linear", {x}, used, shape}, [](const Operands& in) {
            return inference::linear(in[0], in[1], optionalOperand(in, 2), in.task);
        });
    }
    return graph.add({name, "Conv1D", {x}, used, shape},
                     [](const Operands& in) { return contract(in[0], in[1], in.task) + in[2]; });
}

/// `base + scale × change`, where the adapter gives the scale for the matrix called `down`.
Port withChange(ModuleGraph& graph, const QString& name, const QString& down, std::int64_t rank, Port base,
                Port change)
{
    const QString stored = graph.weights().nameInAdapter(name + down);
    const double scale = graph.adapter()->scaleOf(stored.chopped(down.size()), rank);
    return graph.add({.name = name,
                      .type = "LoRA",
                      .inputs = {base, change},
                      .attributes = {{"r", rank}, {"scaling", scale}}},
                     [scale](const Operands& in) { return in[0] + in[1] * scale; });
}

std::function<Array(const Array&)> activationNamed(const QString& function)
{
    static const QHash<QString, Unary> plain{{"gelu", Unary::Gelu},
                                             {"gelu_python", Unary::Gelu},
                                             {"gelu_new", Unary::GeluTanh},
                                             {"gelu_fast", Unary::GeluTanh},
                                             {"gelu_accurate", Unary::GeluTanh},
                                             {"gelu_pytorch_tanh", Unary::GeluTanh},
                                             {"gelu_python_tanh", Unary::GeluTanh},
                                             {"silu", Unary::Silu},
                                             {"swish", Unary::Silu},
                                             {"relu", Unary::Relu},
                                             {"relu6", Unary::Relu6},
                                             {"mish", Unary::Mish},
                                             {"sigmoid", Unary::Sigmoid},
                                             {"tanh", Unary::Tanh}};
    if (plain.contains(function))
        return [unary = plain[function]](const Array& x) { return apply(unary, x); };
    if (function == u"quick_gelu")
        return [](const Array& x) { return x * apply(Unary::Sigmoid, x * 1.702); };
    if (function == u"relu2")
        return [](const Array& x) { return apply(Unary::Square, apply(Unary::Relu, x)); };
    if (function == u"linear")
        return [](const Array& x) { return x; };
    return {};
}

} // namespace

Port linear(ModuleGraph& graph, const QString& name, Port x, std::int64_t outputs,
            const LinearOptions& options)
{
    if (graph.weights().nameInAdapter(name + ".lora_A.weight").isEmpty())
        return plainLinear(graph, name, name, x, outputs, options);
    const Port base = plainLinear(graph, name + ".base_layer", name, x, outputs, options);
    const QString a = name + ".lora_A";
    const QString b = name + ".lora_B";
    const Port down = plainLinear(graph, a, a, x, unknownSize, {.needsBias = false});
    const Port up = plainLinear(graph, b, b, down, graph.shapeOf(base).back(), {.needsBias = false});
    graph.alias(x, {name + ".lora_dropout", name + ".lora_dropout.default"});
    graph.alias(down, {a + ".default"});
    graph.alias(up, {b + ".default"});
    return withChange(graph, name, ".lora_A.weight", graph.shapeOf(down).back(), base, up);
}

Port embedding(ModuleGraph& graph, const QString& name, Port ids, std::int64_t width,
               const QString& tiedWeight, double factor)
{
    Weights& weights = graph.weights();
    Shape shape = graph.shapeOf(ids);
    shape.push_back(width);
    const auto scaled = [factor](const Array& x) { return factor == 1 ? x : x * factor; };
    const bool isAdapted = !weights.nameInAdapter(name + ".lora_embedding_A").isEmpty();
    const Weight table = weightOrTied(weights, name + ".weight", tiedWeight, {unknownSize, width});
    const Port base = graph.add({isAdapted ? name + ".base_layer" : name, "Embedding", {ids}, {table}, shape},
                                [scaled](const Operands& in) { return scaled(take(in[1], in[0], 0)); });
    if (!isAdapted)
        return base;

    const Weight down = weights.take(name + ".lora_embedding_A", {unknownSize, sizeOfWeight(table, 0)});
    const Weight up = weights.take(name + ".lora_embedding_B", {width, sizeOfWeight(down, 0)});
    const Port change =
        graph.add({name + ":lora", "Embedding", {ids}, {down, up}, shape}, [scaled](const Operands& in) {
            return scaled(inference::linear(moveAxis(take(in[1], in[0], 1), 0, -1), in[2], {}, in.task));
        });
    return withChange(graph, name, ".lora_embedding_A", sizeOfWeight(down, 0), base, change);
}

Port positionEmbedding(ModuleGraph& graph, const QString& name, Port ids, std::int64_t width)
{
    const std::int64_t most = sizeOfWeight(graph.weights().take(name + ".weight", {unknownSize, width}), 0);
    const Port positions = graph.add(
        {.inputs = {ids}, .shape = Shape{1, unknownSize}, .dtype = DType::Int64}, [most](const Operands& in) {
            const std::int64_t length = in[0].sizeOf(1);
            if (most != unknownSize && length > most)
                throw Error(Text::tr("the input has %1 tokens, and the model has positions for %2")
                                .arg(length)
                                .arg(most));
            return inference::countingUpTo(length).withShape({1, length});
        });
    return embedding(graph, name, positions, width);
}

Port tokenInput(ModuleGraph& graph)
{
    return graph.addInput("input_ids", {unknownSize, unknownSize}, DType::Int64);
}

Port layerNorm(ModuleGraph& graph, const QString& name, Port x, double epsilon)
{
    const Shape shape{graph.shapeOf(x).back()};
    return graph.add(
        {.name = name,
         .type = "LayerNorm",
         .inputs = {x},
         .weights = {graph.weights().take(name + ".weight", shape),
                     graph.weights().take(name + ".bias", shape)},
         .attributes = {{"eps", epsilon}}},
        [epsilon](const Operands& in) { return layerNormalize(in[0], 1, in[1], in[2], epsilon); });
}

Port activation(ModuleGraph& graph, const QString& name, Port x, const QString& function)
{
    const std::function<Array(const Array&)> compute = activationNamed(function);
    const QString refusal =
        compute ? QString() : Text::tr("the activation \"%1\" is not supported").arg(function);
    return graph.add({.name = name,
                      .type = "Activation",
                      .inputs = {x},
                      .attributes = {{"function", function}},
                      .refusal = refusal},
                     [compute](const Operands& in) { return compute(in[0]); });
}

Port sum(ModuleGraph& graph, const QString& name, const std::vector<Port>& terms)
{
    return graph.add({name, "Add", terms},
                     [](const Operands& in) { return fold(inference::Binary::Add, in.arrays); });
}

Port firstToken(ModuleGraph& graph, const QString& name, Port x)
{
    return graph.add({name, "Select", {x}, {}, Shape{unknownSize, graph.shapeOf(x).back()}},
                     [](const Operands& in) { return squeeze(slice(in[0], 1, 0, 1), {1}); });
}

Port attention(ModuleGraph& graph, const QString& name, const Projection& queries, const Projection& keys,
               const Projection& values, const inference::AttentionRule& rule, const QString& dropout)
{
    const inference::HeadLayout q = queries.layout;
    const inference::HeadLayout k = keys.layout;
    const inference::HeadLayout v = values.layout;
    Properties attributes{{"heads", q.count},
                          {"key_value_heads", k.count},
                          {"head_dim", q.size},
                          {"scale", rule.scale},
                          {"causal", rule.isCausal}};
    if (rule.window)
        attributes["sliding_window"] = *rule.window;
    if (rule.cap)
        attributes["softcap"] = *rule.cap;

    // The model does not go through the probabilities, whose size is the square of the text's.
    const Port probabilities =
        graph.add({.name = name + ":attention_probs",
                   .type = "AttentionProbabilities",
                   .inputs = {queries.value, keys.value},
                   .shape = Shape{unknownSize, q.count, unknownSize, unknownSize},
                   .attributes = attributes},
                  [=](const Operands& in) {
                      return inference::attentionProbabilities({in[0], q}, {in[1], k}, rule, in.task);
                  });
    if (!dropout.isEmpty())
        graph.alias(probabilities, {name + '.' + dropout});
    return graph.add({.name = name + ":context",
                      .type = "Attention",
                      .inputs = {queries.value, keys.value, values.value},
                      .shape = Shape{unknownSize, unknownSize, q.count * q.size},
                      .attributes = attributes},
                     [=](const Operands& in) {
                         return inference::attendedValues({in[0], q}, {in[1], k}, {in[2], v}, rule, in.task);
                     });
}

std::optional<Port> decoderHeads(ModuleGraph& graph, const Arguments& config, Port x,
                                 const QString& tiedWeight)
{
    bool hasOtherHead = false;
    for (const QString name : {"score", "classifier", "qa_outputs"}) {
        if (graph.weights().has(name + ".weight")) {
            linear(graph, name, graph.alias(x, {"dropout"}), unknownSize, {.needsBias = false});
            hasOtherHead = true;
        }
    }
    const QString architecture = config.value("architectures").toStringList().value(0);
    const bool isExpected = !tiedWeight.isEmpty() || architecture.endsWith(u"ForCausalLM")
                         || architecture.endsWith(u"LMHeadModel");
    if (!graph.weights().has("lm_head.weight") && (hasOtherHead || !isExpected))
        return std::nullopt;
    return linear(graph, "lm_head", x, unknownSize,
                  {.needsBias = config.flag("lm_head_bias"), .tiedWeight = tiedWeight});
}

} // namespace tensorscope::huggingface
