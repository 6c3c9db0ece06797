#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/huggingface/Modules.h"
#include "readers/formats/huggingface/Rope.h"

#include <cmath>

namespace tensorscope::huggingface {
namespace {

using inference::Array;
using inference::Operands;

std::optional<double> optionalPositiveIn(const Arguments& config, const QString& key)
{
    return config.has(key) ? std::optional(positiveIn(config, key)) : std::nullopt;
}

QString activationIn(const Arguments& config, const DecoderTraits& traits)
{
    QString named = config.text("hidden_act");
    if (!traits.isGemma)
        return named;
    // The first Gemma's files say "gelu", though it was trained with the approximation.
    const bool isMeant = !traits.hasFourNorms && named != u"gelu";
    return config.text("hidden_activation", isMeant ? named : "gelu_pytorch_tanh");
}

/// For each block, whether it is of the sliding kind.
std::vector<bool> slidingBlocksIn(const Arguments& config, DecoderTraits::Sliding sliding)
{
    using enum DecoderTraits::Sliding;
    const std::int64_t count = blockCountIn(config, "num_hidden_layers");
    const std::int64_t first = sliding == FromMaxWindowLayers ? config.integer("max_window_layers", 28) : 0;
    const std::int64_t period = sliding == ByPattern ? sizeIn(config, "sliding_window_pattern", 6) : 2;
    const bool alternates = sliding == EverySecond || sliding == ByPattern;
    const QStringList types = config.value("layer_types").toStringList();
    const bool isListed = config.has("layer_types");
    if (isListed && types.size() != count)
        throw Error(Text::tr("its layer_types are not one for each of %1 blocks").arg(count));

    std::vector<bool> slides;
    for (std::int64_t block = 0; block < count; ++block) {
        if (isListed && types[block] != u"sliding_attention" && types[block] != u"full_attention")
            throw Error(Text::tr("the layer type \"%1\" is not supported").arg(types[block]));
        if (isListed)
            slides.push_back(types[block] == u"sliding_attention");
        else
            slides.push_back(alternates ? (block + 1) % period != 0 : block >= first);
    }
    return slides;
}

std::optional<std::int64_t> windowIn(const Arguments& config, DecoderTraits::Sliding sliding)
{
    using enum DecoderTraits::Sliding;
    config.ignore("sliding_window");
    const bool isUsed = sliding == FromMaxWindowLayers ? config.flag("use_sliding_window") : sliding != Never;
    return isUsed && config.has("sliding_window") ? std::optional(sizeIn(config, "sliding_window"))
                                                  : std::nullopt;
}

/// Llama, and the families that differ from it by their traits.
class Decoder {
public:
    Decoder(ModuleGraph& graph, const Arguments& config, const DecoderTraits& traits)
        : m_graph(graph)
        , m_config(config)
        , m_traits(traits)
        , m_width(sizeIn(config, "hidden_size"))
        , m_heads(sizeIn(config, "num_attention_heads"))
        , m_keyHeads(sizeIn(config, "num_key_value_heads", m_heads))
        , m_headSize(sizeIn(config, "head_dim", m_width / m_heads))
        , m_epsilon(config.number("rms_norm_eps"))
        , m_isCausal(!traits.mayLookAhead || !config.flag("use_bidirectional_attention"))
        , m_ids(tokenInput(graph))
    {
        if (m_heads % m_keyHeads != 0)
            throw config.unsupported("num_key_value_heads");
        // Phi-3's files name the code that transformers has since taken in. In others, it is another model's.
        if (traits.isFused)
            config.ignore("auto_map");
        config.ignoreIf("is_causal", true);
    }

    void build()
    {
        const bool isTied = m_config.flag("tie_word_embeddings");
        Port x = embedding(m_graph, "model.embed_tokens", m_ids, m_width, isTied ? "lm_head.weight" : "",
                           m_traits.isGemma ? std::sqrt(double(m_width)) : 1);
        const std::vector<bool> slides = slidingBlocksIn(m_config, m_traits.sliding);
        for (std::size_t index = 0; index < slides.size(); ++index)
            x = block("model.layers." + QString::number(index), x, slides[index]);
        m_graph.alias(x, {"model.layers"});
        x = m_graph.alias(norm("model.norm", x), {"model"});

        const bool isCapped = m_traits.hasFourNorms && m_config.has("final_logit_softcapping");
        const double cap = isCapped ? positiveIn(m_config, "final_logit_softcapping") : 0;
        std::optional<Port> logits =
            decoderHeads(m_graph, m_config, x, isTied ? "model.embed_tokens.weight" : "");
        if (logits && isCapped) {
            logits = m_graph.add(
                {.name = "lm_head:capped",
                 .type = "Softcap",
                 .inputs = {*logits},
                 .attributes = {{"softcap", cap}}},
                [cap](const Operands& in) { return apply(inference::Unary::Tanh, in[0] / cap) * cap; });
        }
        if (logits)
            m_graph.markLogits(*logits, m_isCausal);
    }

private:
    /// Over the last axis of `shape`, once `arrange` has given that to the input.
    Port norm(const QString& name, Port x, const Shape& shape,
              const std::function<Array(const Array&)>& arrange)
    {
        const auto compute = [arrange, epsilon = m_epsilon, isOffset = m_traits.isGemma](const Operands& in) {
            return rmsNormalize(arrange(in[0]), 1, isOffset ? in[1] + 1 : in[1], epsilon);
        };
        return m_graph.add({.name = name,
                            .type = "RMSNorm",
                            .inputs = {x},
                            .weights = {m_graph.weights().take(name + ".weight", {shape.back()})},
                            .shape = shape,
                            .attributes = {{"eps", m_epsilon}}},
                           compute);
    }

    Port norm(const QString& name, Port x) { return norm(name, x, m_graph.shapeOf(x), std::identity()); }

    Port block(const QString& name, Port x, bool isSliding)
    {
        const bool hasFour = m_traits.hasFourNorms;
        Port y = selfAttention(name + ".self_attn", norm(name + ".input_layernorm", x), isSliding);
        if (m_traits.isFused)
            m_graph.alias(y, {name + ".resid_attn_dropout"});
        x = sum(m_graph, name + ":residual", {x, hasFour ? norm(name + ".post_attention_layernorm", y) : y});

        y = mlp(name + ".mlp",
                norm(name + (hasFour ? ".pre_feedforward_layernorm" : ".post_attention_layernorm"), x));
        if (m_traits.isFused)
            m_graph.alias(y, {name + ".resid_mlp_dropout"});
        x = sum(m_graph, name, {x, hasFour ? norm(name + ".post_feedforward_layernorm", y) : y});
        m_graph.markBlock(name, name + ".self_attn");
        return x;
    }

    Rotation rotationFor(bool isSliding)
    {
        const bool isLocal = isSliding && m_traits.hasRopeForEachKind;
        std::optional<Rotation>& rotation = isLocal ? m_localRotation : m_rotation;
        if (!rotation) {
            rotation = rotaryEmbedding(m_graph, isLocal ? "model.rotary_emb_local" : "model.rotary_emb",
                                       m_ids, m_headSize, m_config, m_traits, isLocal);
        }
        return *rotation;
    }

    /// `letter` is `q` or `k`.
    Projection rotated(const QString& attention, const QString& letter, Projection heads,
                       const Rotation& rotation)
    {
        const inference::HeadLayout layout = heads.layout;
        const bool isHeadsFirst = m_traits.headNorm == DecoderTraits::HeadNorm::HeadsFirst;
        if (m_traits.headNorm != DecoderTraits::HeadNorm::None) {
            Shape shape{unknownSize, unknownSize, unknownSize, layout.size};
            shape[isHeadsFirst ? 1 : 2] = layout.count;
            heads.value = norm(attention + '.' + letter + "_norm", heads.value, shape, [=](const Array& x) {
                const Array split = x.withShape({x.sizeOf(0), x.sizeOf(1), layout.count, layout.size});
                return isHeadsFirst ? moveAxis(split, 2, 1) : split;
            });
        }
        const Port value = m_graph.add(
            {.name = attention + ":rotated_" + letter,
             .type = "Rotate",
             .inputs = {heads.value, rotation.cosines, rotation.sines},
             .shape = Shape{unknownSize, unknownSize, layout.count * layout.size}},
            [=](const Operands& in) {
                return rotatedHeads({isHeadsFirst ? moveAxis(in[0], 1, 2) : in[0], layout}, in[1], in[2]);
            });
        return {value, {layout.count, layout.size}};
    }

    Port selfAttention(const QString& name, Port x, bool isSliding)
    {
        const bool hasBias = m_config.flag("attention_bias");
        const LinearOptions options{.needsBias = hasBias || m_traits.hasQueryKeyValueBias};
        const std::optional<Port> fused =
            m_traits.isFused ? std::optional(
                linear(m_graph, name + ".qkv_proj", x, (m_heads + 2 * m_keyHeads) * m_headSize, options))
                             : std::nullopt;
        const auto project = [&](const char* module, std::int64_t heads, std::int64_t headsBefore) {
            if (fused)
                return Projection{*fused, {heads, m_headSize, headsBefore * m_headSize}};
            return Projection{linear(m_graph, name + module, x, heads * m_headSize, options),
                              {heads, m_headSize}};
        };
        const Rotation rotation = rotationFor(isSliding);
        const Projection queries = rotated(name, "q", project(".q_proj", m_heads, 0), rotation);
        const Projection keys = rotated(name, "k", project(".k_proj", m_keyHeads, m_heads), rotation);
        const Projection values = project(".v_proj", m_keyHeads, m_heads + m_keyHeads);

        std::optional<std::int64_t> window = windowIn(m_config, m_traits.sliding);
        // The window then lies around the query.
        if (window && !m_isCausal)
            window = *window / 2 + 1;
        const inference::AttentionRule rule{
            .scale = 1
                   / std::sqrt(m_traits.hasFourNorms ? positiveIn(m_config, "query_pre_attn_scalar")
                                                     : double(m_headSize)),
            .isCausal = m_isCausal,
            .window = isSliding ? window : std::nullopt,
            .cap =
                m_traits.capsScores ? optionalPositiveIn(m_config, "attn_logit_softcapping") : std::nullopt};
        const Port context = attention(m_graph, name, queries, keys, values, rule);
        return m_graph.alias(linear(m_graph, name + ".o_proj", context, m_width, {.needsBias = hasBias}),
                             {name});
    }

    Port mlp(const QString& name, Port x)
    {
        const std::int64_t inner = sizeIn(m_config, "intermediate_size");
        const LinearOptions options{.needsBias = m_config.flag("mlp_bias")};
        const std::optional<Port> fused =
            m_traits.isFused ? std::optional(linear(m_graph, name + ".gate_up_proj", x, 2 * inner, options))
                             : std::nullopt;
        const auto project = [&](const QString& role, std::int64_t first) {
            if (!fused)
                return linear(m_graph, name + '.' + role + "_proj", x, inner, options);
            return m_graph.add(
                {name + ':' + role, "Slice", {*fused}, {}, Shape{unknownSize, unknownSize, inner}},
                [=](const Operands& in) { return slice(in[0], -1, first, inner); });
        };
        const Port gate = activation(m_graph, name + (fused ? ".activation_fn" : ".act_fn"),
                                     project("gate", 0), activationIn(m_config, m_traits));
        const Port gated = m_graph.add({name + ":gated", "Multiply", {gate, project("up", inner)}},
                                       [](const Operands& in) { return in[0] * in[1]; });
        return m_graph.alias(linear(m_graph, name + ".down_proj", gated, m_width, options), {name});
    }

    ModuleGraph& m_graph;
    const Arguments& m_config;
    DecoderTraits m_traits;
    std::int64_t m_width;
    std::int64_t m_heads;
    std::int64_t m_keyHeads;
    std::int64_t m_headSize;
    double m_epsilon;
    bool m_isCausal;
    Port m_ids;
    std::optional<Rotation> m_rotation;
    std::optional<Rotation> m_localRotation;
};

} // namespace

void buildDecoder(ModuleGraph& graph, const Arguments& config, const DecoderTraits& traits)
{
    Decoder(graph, config, traits).build();
}

} // namespace tensorscope::huggingface
