#include "readers/formats/huggingface/Families.h"

namespace tensorscope::huggingface {
namespace {

Family decoderFamily(const QString& modelType, DecoderTraits traits, const char* defaults)
{
    QVariantMap all = parseSettings(R"({"hidden_act": "silu", "rms_norm_eps": 1e-6, "rope_theta": 10000})");
    all.insert(parseSettings(defaults));
    const auto build = [traits](ModuleGraph& graph, const Arguments& config) {
        buildDecoder(graph, config, traits);
    };
    return {modelType, "model", build, all};
}

Family::Respelling respelling(std::initializer_list<std::pair<const char*, const char*>> replacements)
{
    Family::Respelling all;
    for (const auto& [pattern, replacement] : replacements)
        all.emplace_back(QRegularExpression(pattern), replacement);
    return all;
}

std::vector<Family> decoderFamilies()
{
    using enum DecoderTraits::Sliding;
    using HeadNorm = DecoderTraits::HeadNorm;
    const Family gemma3 = decoderFamily(
        "gemma3_text",
        {.sliding = ByPattern,
         .headNorm = HeadNorm::HeadsFirst,
         .isGemma = true,
         .hasFourNorms = true,
         .hasRopeForEachKind = true,
         .mayLookAhead = true},
        R"({"hidden_size": 2304, "intermediate_size": 9216, "num_hidden_layers": 26, "num_attention_heads": 8,
            "num_key_value_heads": 4, "head_dim": 256, "max_position_embeddings": 131072, "rope_theta": 1000000,
            "sliding_window": 4096, "query_pre_attn_scalar": 256, "tie_word_embeddings": true})");
    // The larger Gemma 3 models also see pictures. Their text is run.
    Family gemma3WithVision = gemma3;
    gemma3WithVision.modelType = "gemma3";
    gemma3WithVision.respellings = {respelling({{R"(^(model|lm_head)\b)", R"(language_model.\1)"}}),
                                    respelling({{R"(^model\b)", "model.language_model"}})};
    return {
        decoderFamily("llama", {}, R"({"max_position_embeddings": 2048})"),
        decoderFamily(
            "mistral", {.sliding = Always},
            R"({"num_key_value_heads": 8, "max_position_embeddings": 131072, "sliding_window": 4096})"),
        decoderFamily("qwen2", {.sliding = FromMaxWindowLayers, .hasQueryKeyValueBias = true},
                      R"({"max_position_embeddings": 32768, "sliding_window": 4096})"),
        decoderFamily("qwen3", {.sliding = FromMaxWindowLayers, .headNorm = HeadNorm::TokensFirst},
                      R"({"head_dim": 128, "max_position_embeddings": 32768, "sliding_window": 4096})"),
        decoderFamily("phi3", {.sliding = Always, .isFused = true},
                      R"({"rms_norm_eps": 1e-5, "max_position_embeddings": 4096,
                          "original_max_position_embeddings": 4096})"),
        decoderFamily("gemma", {.isGemma = true},
                      R"({"hidden_act": "gelu", "num_key_value_heads": 16, "head_dim": 256,
                          "max_position_embeddings": 8192, "tie_word_embeddings": true})"),
        decoderFamily("gemma2",
                      {.sliding = EverySecond, .isGemma = true, .hasFourNorms = true, .capsScores = true},
                      R"({"num_key_value_heads": 4, "head_dim": 256, "max_position_embeddings": 8192,
                          "sliding_window": 4096, "query_pre_attn_scalar": 256, "attn_logit_softcapping": 50,
                          "final_logit_softcapping": 30, "tie_word_embeddings": true})"),
        gemma3,
        gemma3WithVision,
    };
}

std::vector<Family> allFamilies()
{
    const QVariantMap encoderDefaults = parseSettings(
        R"({"hidden_size": 768, "intermediate_size": 3072, "num_hidden_layers": 12, "num_attention_heads": 12,
            "hidden_act": "gelu", "layer_norm_eps": 1e-12})");
    // transformers 5 renamed the modules, and still writes the old names.
    const Family::Respelling vitOfVersion5 =
        respelling({{R"(\bencoder\.layer\b)", "layers"},
                    {R"(attention\.(q|k|v)(uery|ey|alue)\b)", R"(\1_proj)"},
                    {R"(attention\.attention:)", "attention:"},
                    {R"(attention\.output\.dense)", "attention.o_proj"},
                    {R"(intermediate\.dense)", "mlp.fc1"},
                    {R"(intermediate\.intermediate_act_fn)", "mlp.activation_fn"},
                    {R"(output\.dense)", "mlp.fc2"}});

    std::vector<Family> families = decoderFamilies();
    families.push_back(
        {"gpt2", "transformer", buildGpt2,
         parseSettings(R"({"n_embd": 768, "n_layer": 12, "n_head": 12, "layer_norm_epsilon": 1e-5,
                                          "activation_function": "gelu_new"})")});
    families.push_back({"bert", "bert", buildBert, encoderDefaults});
    families.push_back({"vit", "vit", buildVit, encoderDefaults, {vitOfVersion5}});
    return families;
}

} // namespace

QStringList Family::spellingsOf(const QString& name) const
{
    const QString prefix = body + '.';
    QStringList spellings;
    const auto add = [&](const QString& spelling) {
        spellings << spelling << spelling.mid(spelling.startsWith(prefix) ? prefix.size() : 0);
    };
    add(name);
    for (const Respelling& replacements : respellings) {
        QString spelling = name;
        for (const auto& [pattern, replacement] : replacements)
            spelling.replace(pattern, replacement);
        add(spelling);
    }
    return spellings;
}

const Family& familyOf(const QString& modelType)
{
    static const std::vector<Family> families = allFamilies();
    QStringList known;
    for (const Family& family : families) {
        if (family.modelType == modelType)
            return family;
        known << family.modelType;
    }
    known.sort();
    throw Error(Text::tr("its model_type \"%1\" is not among those that run (%2). Export the model with "
                         "torch.export.save or torch.onnx.export")
                    .arg(modelType, known.join(", ")));
}

} // namespace tensorscope::huggingface
