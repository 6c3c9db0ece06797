#include "model/inference/Elementwise.h"
#include "model/inference/Windows.h"
#include "readers/formats/huggingface/Modules.h"

#include <cmath>

namespace tensorscope::huggingface {
namespace {

/// A height and a width, or one number for both.
Shape sidesIn(const Arguments& config, const QString& key, std::int64_t otherwise)
{
    constexpr std::int64_t longestSide = 1 << 14;
    const Shape sides = config.integers(key, 2, otherwise);
    if (std::ranges::min(sides) < 1 || std::ranges::max(sides) > longestSide)
        throw config.unsupported(key);
    return sides;
}

Port vitEmbeddings(ModuleGraph& graph, const Arguments& config, std::int64_t width)
{
    using inference::Operands;
    const QString name = "vit.embeddings";
    const QString patches = name + ".patch_embeddings";
    const Shape picture = sidesIn(config, "image_size", 224);
    const Shape patch = sidesIn(config, "patch_size", 16);
    const std::int64_t channels = sizeIn(config, "num_channels", 3);
    const Shape grid{picture[0] / patch[0], picture[1] / patch[1]};
    const std::int64_t count = grid[0] * grid[1];
    Weights& weights = graph.weights();

    Port x = graph.addInput("pixel_values", {unknownSize, channels, picture[0], picture[1]}, DType::Float32);
    x = graph.add(
        {.name = patches + ".projection",
         .type = "Conv2d",
         .inputs = {x},
         .weights = {weights.take(patches + ".projection.weight", {width, channels, patch[0], patch[1]}),
                     weights.take(patches + ".projection.bias", {width})},
         .shape = Shape{unknownSize, width, grid[0], grid[1]},
         .attributes = {{"stride", shapeText(patch)}}},
        [patch](const Operands& in) {
            return convolveChannelsFirst(in[0], in[1], in[2], {.strides = patch, .isChannelsFirst = true},
                                         in.task);
        });
    x = graph.add({patches, "Flatten", {x}, {}, Shape{unknownSize, count, width}}, [=](const Operands& in) {
        return moveAxis(reshapeItems(in[0], {width, count}), 1, 2);
    });
    x = graph.add({.name = name,
                   .type = "ViTEmbeddings",
                   .inputs = {x},
                   .weights = {weights.take(name + ".cls_token", {1, 1, width}),
                               weights.take(name + ".position_embeddings", {1, count + 1, width})},
                   .shape = Shape{unknownSize, count + 1, width}},
                  [width](const Operands& in) {
                      return inference::concatenate({broadcastTo(in[1], {in[0].sizeOf(0), 1, width}), in[0]},
                                                    1)
                           + in[2];
                  });
    return graph.alias(x, {name + ".dropout"});
}

Port vitBlock(ModuleGraph& graph, const Arguments& config, std::int64_t index, Port x)
{
    const QString block = "vit.encoder.layer." + QString::number(index);
    const QString outer = block + ".attention";
    const QString inner = outer + ".attention";
    const std::int64_t width = graph.shapeOf(x).back();
    const std::int64_t heads = sizeIn(config, "num_attention_heads");
    const inference::HeadLayout layout{heads, config.has("head_dim") ? sizeIn(config, "head_dim")
                                                                     : headSizeOf(width, heads)};
    const double epsilon = config.number("layer_norm_eps");

    Port y = layerNorm(graph, block + ".layernorm_before", x, epsilon);
    const LinearOptions options{.needsBias = config.flag("qkv_bias", true)};
    const Projection queries{linear(graph, inner + ".query", y, heads * layout.size, options), layout};
    const Projection keys{linear(graph, inner + ".key", y, heads * layout.size, options), layout};
    const Projection values{linear(graph, inner + ".value", y, heads * layout.size, options), layout};
    y = attention(graph, inner, queries, keys, values, {.scale = 1 / std::sqrt(double(layout.size))},
                  "dropout");
    y = linear(graph, outer + ".output.dense", graph.alias(y, {inner}), width);
    x = sum(graph, block + ":residual",
            {x, graph.alias(y, {outer, outer + ".output", outer + ".output.dropout"})});

    y = layerNorm(graph, block + ".layernorm_after", x, epsilon);
    y = linear(graph, block + ".intermediate.dense", y, sizeIn(config, "intermediate_size"));
    y = activation(graph, block + ".intermediate.intermediate_act_fn", y, config.text("hidden_act"));
    y = linear(graph, block + ".output.dense", graph.alias(y, {block + ".intermediate"}), width);
    // The last two are modules of transformers 5 alone.
    graph.alias(y, {block + ".output.dropout", block + ".mlp", block + ".dropout"});
    graph.markBlock(block, inner);
    return graph.alias(sum(graph, block, {x, y}), {block + ".output"});
}

} // namespace

void buildVit(ModuleGraph& graph, const Arguments& config)
{
    Port x = vitEmbeddings(graph, config, sizeIn(config, "hidden_size"));
    for (std::int64_t index = 0; index < blockCountIn(config, "num_hidden_layers"); ++index)
        x = vitBlock(graph, config, index, x);
    graph.alias(x, {"vit.encoder.layer", "vit.encoder"});
    x = graph.alias(layerNorm(graph, "vit.layernorm", x, config.number("layer_norm_eps")), {"vit"});

    const Port first = firstToken(graph, "vit.layernorm:first_token", x);
    const QString poolerFunction = config.text("pooler_act", "tanh");
    config.ignore("pooler_output_size tie_word_embeddings");
    if (graph.weights().has("vit.pooler.dense.weight")) {
        const Port pooled = linear(graph, "vit.pooler.dense", first, unknownSize);
        graph.alias(activation(graph, "vit.pooler.activation", pooled, poolerFunction), {"vit.pooler"});
    }
    if (graph.weights().has("classifier.weight"))
        linear(graph, "classifier", first, unknownSize);
}

} // namespace tensorscope::huggingface
