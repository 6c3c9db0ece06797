#include "readers/formats/weights/PretrainedConfig.h"

#include "model/core/Error.h"
#include "model/core/Limits.h"
#include "readers/containers/json/Json.h"

namespace tensorscope {
namespace {

/// Null if there is no such file.
Json jsonBeside(const Location& weights, const QString& name)
{
    // Settings for each layer make it long in a model with thousands of experts.
    constexpr std::int64_t mostBytes = 16 * limits::mebibyte;
    const Location file = weights.parent().child(name);
    return withErrorPath(file.path(),
                         [&] { return file.isFile() ? parseJson(file.bytes().readAll(mostBytes)) : Json(); });
}

/// Libraries and their versions differ in what they call a setting.
const Json& firstMember(const Json& object, std::initializer_list<const char*> names)
{
    for (const char* name : names) {
        if (const Json& value = member(object, name); !value.is_null())
            return value;
    }
    return member(object, *names.begin());
}

/// As Python's `if` takes it.
bool isSet(const Json& value)
{
    return !value.empty() && value != false;
}

void addBlock(QuantizationConfig& config, const Json& rows, const Json& columns)
{
    constexpr std::size_t mostBlocks = 64;
    const Shape block{integerOf(rows).value_or(0), integerOf(columns).value_or(0)};
    if (block[0] <= 0 || block[1] <= 0 || std::ranges::count(config.blocks, block) > 0)
        return;
    if (config.blocks.size() == mostBlocks)
        throw Error(Text::tr("its settings are past the limit of %1 block sizes").arg(mostBlocks));
    config.blocks.push_back(block);
}

void addBlock(QuantizationConfig& config, const Json& sizes)
{
    if (sizes.is_array() && sizes.size() == 2)
        addBlock(config, sizes[0], sizes[1]);
}

/// Empty if there is none.
QString obstacleToMerging(const Json& json)
{
    if (json.is_null())
        return Text::tr("there is no adapter_config.json beside it to give its scale");
    if (const QString type = textOf(member(json, "peft_type")); type != u"LORA")
        return Text::tr("its peft_type is \"%1\", and only LORA is supported").arg(type);
    for (const char* variant :
         {"use_dora", "use_qalora", "use_bdlora", "alora_invocation_tokens", "arrow_config",
          "layer_replication", "target_parameters", "trainable_token_indices"}) {
        if (isSet(member(json, variant)))
            return Text::tr("it has %1 set, and only a plain LoRA is supported").arg(variant);
    }
    // PiSSA, OLoRA, LoftQ and their like take the first product out of the base's weights.
    const QString start = textOf(member(json, "init_lora_weights")).toLower();
    if (!QStringList{"", "gaussian", "eva", "orthogonal"}.contains(start))
        return Text::tr("its init_lora_weights is \"%1\", which also changes the base").arg(start);
    const Json& patterns = member(json, "alpha_pattern");
    if (!member(json, "lora_alpha").is_number()
        || !std::ranges::all_of(patterns, [](const Json& alpha) { return alpha.is_number(); }))
        return Text::tr("its lora_alpha, or a value in its alpha_pattern, is no number");
    return {};
}

} // namespace

QuantizationConfig readQuantizationConfig(const Location& weights)
{
    const Json model = jsonBeside(weights, "config.json");
    Json json = firstMember(model, {"quantization_config", "compression_config"});
    if (json.is_null())
        json = member(member(model, "text_config"), "quantization_config");
    for (const char* name : {"quantize_config.json", "quant_config.json"}) {
        if (json.is_null())
            json = jsonBeside(weights, name);
    }

    QuantizationConfig config{.exists = json.is_object(),
                              .method = textOf(firstMember(json, {"quant_method", "method"})).toLower(),
                              .layout = textOf(firstMember(json, {"checkpoint_format", "format"})).toLower(),
                              .bits = integerOf(firstMember(json, {"bits", "w_bit"})),
                              .groupSize = integerOf(firstMember(json, {"group_size", "q_group_size"})),
                              .isReordered = isSet(member(json, "desc_act"))};
    // AutoAWQ's word for it. Other libraries give their release there.
    if (const QString version = textOf(member(json, "version")).toLower();
        config.layout.isEmpty() && !version.isEmpty() && version.front().isLetter())
        config.layout = version;
    if (isSet(member(json, "is_marlin_format")))
        config.layout = "marlin";

    addBlock(config, member(json, "weight_block_size"));
    for (const Json& group : member(json, "config_groups")) {
        const Json& scheme = member(group, "weights");
        addBlock(config, member(scheme, "block_structure"));
        addBlock(config, 1, member(scheme, "group_size"));
    }
    return config;
}

Adapter readAdapterConfig(const Location& weights)
{
    const Json json = jsonBeside(weights, "adapter_config.json");
    if (const QString obstacle = obstacleToMerging(json); !obstacle.isEmpty())
        throw Error(obstacle, weights.path());

    Adapter adapter{.path = weights.path(),
                    .base = textOf(member(json, "base_model_name_or_path")),
                    .revision = textOf(member(json, "revision")),
                    .task = textOf(member(json, "task_type")),
                    .alpha = member(json, "lora_alpha").get<double>(),
                    .isRankStabilized = isSet(member(json, "use_rslora")),
                    .isTransposed = isSet(member(json, "fan_in_fan_out"))};
    // PEFT saves the keys sorted, which is also the order that they come in here.
    for (const auto& [pattern, alpha] : member(json, "alpha_pattern").items()) {
        const QRegularExpression modules(R"(^(.*\.)?()" + QString::fromStdString(pattern) + ")$");
        adapter.alphaPatterns.emplace_back(modules, alpha.get<double>());
    }
    return adapter;
}

} // namespace tensorscope
