#include "readers/formats/huggingface/Modules.h"

#include <cmath>

namespace tensorscope::huggingface {

void buildGpt2(ModuleGraph& graph, const Arguments& config)
{
    // transformers takes the other families' keys too, and prefers them.
    const std::int64_t width = sizeIn(config, "hidden_size", sizeIn(config, "n_embd"));
    const std::int64_t heads = sizeIn(config, "num_attention_heads", sizeIn(config, "n_head"));
    const std::int64_t blocks =
        blockCountIn(config, config.has("num_hidden_layers") ? "num_hidden_layers" : "n_layer");
    const std::int64_t headSize = headSizeOf(width, heads);
    const std::int64_t inner = sizeIn(config, "n_inner", 4 * width);
    const double epsilon = config.number("layer_norm_epsilon");
    const double scale = config.flag("scale_attn_weights", true) ? 1 / std::sqrt(double(headSize)) : 1;
    const bool scalesByDepth = config.flag("scale_attn_by_inverse_layer_idx");
    const bool isTied = config.flag("tie_word_embeddings", true);
    config.ignore("n_layer n_positions max_position_embeddings");

    const Port ids = tokenInput(graph);
    Port x = sum(graph, "transformer.drop",
                 {embedding(graph, "transformer.wte", ids, width, isTied ? "lm_head.weight" : ""),
                  positionEmbedding(graph, "transformer.wpe", ids, width)});
    for (std::int64_t index = 0; index < blocks; ++index) {
        const QString block = "transformer.h." + QString::number(index);
        const QString attn = block + ".attn";
        const QString mlp = block + ".mlp";
        const LinearOptions conv1D{.isConv1D = true};

        Port y =
            linear(graph, attn + ".c_attn", layerNorm(graph, block + ".ln_1", x, epsilon), 3 * width, conv1D);
        y = attention(graph, attn, {y, {heads, headSize}}, {y, {heads, headSize, width}},
                      {y, {heads, headSize, 2 * width}},
                      {.scale = scalesByDepth ? scale / double(index + 1) : scale, .isCausal = true},
                      "attn_dropout");
        y = graph.alias(linear(graph, attn + ".c_proj", y, width, conv1D), {attn, attn + ".resid_dropout"});
        x = sum(graph, block + ":residual", {x, y});

        y = linear(graph, mlp + ".c_fc", layerNorm(graph, block + ".ln_2", x, epsilon), inner, conv1D);
        y = activation(graph, mlp + ".act", y, config.text("activation_function"));
        y = graph.alias(linear(graph, mlp + ".c_proj", y, width, conv1D), {mlp, mlp + ".dropout"});
        x = sum(graph, block, {x, y});
        graph.markBlock(block, attn);
    }
    graph.alias(x, {"transformer.h"});
    x = graph.alias(layerNorm(graph, "transformer.ln_f", x, epsilon), {"transformer"});
    if (const auto logits = decoderHeads(graph, config, x, isTied ? "transformer.wte.weight" : ""))
        graph.markLogits(*logits, true);
}

} // namespace tensorscope::huggingface
