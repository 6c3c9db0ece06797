#include "model/catalog/Adapter.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/huggingface/Modules.h"

#include <cmath>

namespace tensorscope::huggingface {
namespace {

Port bertEmbeddings(ModuleGraph& graph, std::int64_t width, double epsilon)
{
    const QString name = "bert.embeddings";
    const Port ids = tokenInput(graph);
    const Port zeros = graph.add({.inputs = {ids}, .dtype = DType::Int64}, [](const inference::Operands& in) {
        return filledLike(in[0], 0, DType::Int64);
    });
    const Port types = graph.addInput("token_type_ids", graph.shapeOf(ids), DType::Int64, zeros);
    const Port all = sum(graph, name + ":sum",
                         {embedding(graph, name + ".word_embeddings", ids, width),
                          embedding(graph, name + ".token_type_embeddings", types, width),
                          positionEmbedding(graph, name + ".position_embeddings", ids, width)});
    return graph.alias(layerNorm(graph, name + ".LayerNorm", all, epsilon), {name, name + ".dropout"});
}

/// What follows both attention and the MLP: a projection of `y`, added to `x` and normalised.
Port bertOutput(ModuleGraph& graph, const QString& name, Port x, Port y, double epsilon)
{
    y = graph.alias(linear(graph, name + ".dense", y, graph.shapeOf(x).back()), {name + ".dropout"});
    return graph.alias(layerNorm(graph, name + ".LayerNorm", sum(graph, name + ":residual", {x, y}), epsilon),
                       {name});
}

void bertPredictions(ModuleGraph& graph, const Arguments& config, Port x)
{
    const QString name = "cls.predictions";
    const QString transform = name + ".transform";
    x = linear(graph, transform + ".dense", x, graph.shapeOf(x).back());
    x = activation(graph, transform + ".transform_act_fn", x, config.text("hidden_act"));
    x = graph.alias(layerNorm(graph, transform + ".LayerNorm", x, config.number("layer_norm_eps")),
                    {transform});
    // The head keeps the decoder's bias too, so a file has either or both.
    graph.weights().take(name + ".bias", {unknownSize});
    const bool isTied = config.flag("tie_word_embeddings", true);
    x = linear(
        graph, name + ".decoder", x, unknownSize,
        {.tiedWeight = isTied ? "bert.embeddings.word_embeddings.weight" : "", .tiedBias = name + ".bias"});
    graph.markLogits(graph.alias(x, {name, "cls"}), config.flag("is_decoder"));
}

void bertHeads(ModuleGraph& graph, const Arguments& config, Port x)
{
    const auto isStored = [&](const QString& module) { return graph.weights().has(module + ".weight"); };
    // The same tensors classify each token or the whole text, and older files hold a pooler for both.
    const QString task =
        graph.adapter() ? graph.adapter()->task : config.value("architectures").toStringList().value(0);
    const bool isForTokens =
        task.contains(u"token", Qt::CaseInsensitive) || (task.isEmpty() && !isStored("bert.pooler.dense"));

    Port pooled = x;
    if (isStored("bert.pooler.dense") || isStored("cls.seq_relationship")
        || (isStored("classifier") && !isForTokens)) {
        pooled = linear(graph, "bert.pooler.dense", firstToken(graph, "bert.pooler:first_token", x),
                        graph.shapeOf(x).back());
        pooled = graph.alias(activation(graph, "bert.pooler.activation", pooled, "tanh"), {"bert.pooler"});
    }
    if (isStored("classifier"))
        linear(graph, "classifier", graph.alias(isForTokens ? x : pooled, {"dropout"}), unknownSize);
    if (isStored("qa_outputs"))
        linear(graph, "qa_outputs", x, unknownSize);
    if (isStored("cls.seq_relationship"))
        graph.alias(linear(graph, "cls.seq_relationship", pooled, unknownSize), {"cls"});
    if (isStored("cls.predictions.transform.dense"))
        bertPredictions(graph, config, x);
}

} // namespace

void buildBert(ModuleGraph& graph, const Arguments& config)
{
    const std::int64_t width = sizeIn(config, "hidden_size");
    const std::int64_t heads = sizeIn(config, "num_attention_heads");
    const inference::HeadLayout layout{heads, headSizeOf(width, heads)};
    const inference::AttentionRule rule{.scale = 1 / std::sqrt(double(layout.size)),
                                        .isCausal = config.flag("is_decoder")};
    const double epsilon = config.number("layer_norm_eps");
    config.ignore("max_position_embeddings type_vocab_size tie_word_embeddings");
    config.ignoreIf("position_embedding_type", "absolute");
    config.ignoreIf("embedding_size", qlonglong(width));

    Port x = bertEmbeddings(graph, width, epsilon);
    for (std::int64_t index = 0; index < blockCountIn(config, "num_hidden_layers"); ++index) {
        const QString block = "bert.encoder.layer." + QString::number(index);
        const QString self = block + ".attention.self";
        const Projection queries{linear(graph, self + ".query", x, width), layout};
        const Projection keys{linear(graph, self + ".key", x, width), layout};
        const Projection values{linear(graph, self + ".value", x, width), layout};
        Port y = graph.alias(attention(graph, self, queries, keys, values, rule, "dropout"), {self});
        x = graph.alias(bertOutput(graph, block + ".attention.output", x, y, epsilon),
                        {block + ".attention"});

        const QString intermediate = block + ".intermediate";
        y = linear(graph, intermediate + ".dense", x, sizeIn(config, "intermediate_size"));
        y = graph.alias(
            activation(graph, intermediate + ".intermediate_act_fn", y, config.text("hidden_act")),
            {intermediate});
        x = graph.alias(bertOutput(graph, block + ".output", x, y, epsilon), {block});
        graph.markBlock(block, self);
    }
    bertHeads(graph, config, graph.alias(x, {"bert.encoder.layer", "bert.encoder", "bert"}));
}

} // namespace tensorscope::huggingface
