#include "readers/formats/huggingface/Config.h"

#include "readers/containers/json/Json.h"

namespace tensorscope::huggingface {
namespace {

/// Globs, with spaces between them.
constexpr std::array harmlessKeys{
    // Records of the writer. Values are computed in float32, whatever is stored.
    "_* architectures model_type transformers_version dtype torch_dtype use_bfloat16 torchscript "
    "name_or_path "
    "model_name unsloth_* transformers.js_config is_llama_config task_specific_params finetuning_task "
    "custom_pipelines tokenizer_class tokenizer_name processor_class image_processor_type adapters "
    "mergekit_config",
    // Training.
    "*dropout* *_pdrop initializer_* gradient_checkpointing pretraining_tp problem_type loss_type "
    "tf_legacy_loss "
    "summary_* id2label label2id num_labels",
    // Tokens and generation.
    "*_token_id *_token_ids *_token_index vocab_size use_cache cache_implementation do_sample temperature "
    "top_k top_p "
    "typical_p min_length max_length max_new_tokens num_beams num_beam_groups num_return_sequences "
    "early_stopping "
    "*_penalty *no_repeat_ngram_size bad_words_ids *suppress_tokens remove_invalid_values prefix "
    "max_sequence_length max_seq_len max_seq_length model_max_length seq_length n_ctx",
    // How it is computed and what is returned.
    "output_* return_dict* attn_implementation use_flash_attn* chunk_size_feed_forward "
    "reorder_and_upcast_attn",
    // Left by converters and earlier versions, and never read.
    "directionality pooler_fc_size pooler_num_* pooler_size_per_head pooler_type predict_special_tokens "
    "encoder_stride sliding_window_size tie_encoder_decoder full_attn_mod interpolate_factor",
};

QVariant settingOf(const Json& json)
{
    if (json.is_array()) {
        QVariantList list;
        for (const Json& item : json)
            list.append(settingOf(item));
        return list;
    }
    if (json.is_object()) {
        QVariantMap map;
        for (const auto& [name, item] : json.items())
            map.insert(QString::fromStdString(name), settingOf(item));
        return map;
    }
    if (json.is_null())
        return {};
    if (const std::optional<std::int64_t> integer = integerOf(json))
        return qlonglong(*integer);
    return std::visit([](const auto& plain) { return QVariant::fromValue(plain); }, propertyFromJson(json));
}

/// The weights are decoded where they are listed. Other methods also change what the layers compute.
void ignoreDecodedQuantization(const Arguments& config, const QString& key)
{
    const Arguments quantization(config.value(key).toMap());
    static const QStringList decoded{"gptq", "awq", "fp8", "fbgemm_fp8", "compressed-tensors"};
    const QString method = quantization.text("quant_method").toLower();
    if (config.has(key) && !decoded.contains(method))
        throw Error(Text::tr("its %1 has the quant_method \"%2\", which is not decoded").arg(key, method));
    if (!quantization.value("transform_config").toMap().isEmpty())
        throw quantization.unsupported("transform_config");
}

} // namespace

QVariantMap parseSettings(QByteArrayView json)
{
    const Json settings = parseJson(json);
    if (!settings.is_object())
        throw Error(Text::tr("it is no JSON object"));
    return settingOf(settings).toMap();
}

void ignoreHarmlessKeys(const Arguments& config)
{
    QStringList patterns;
    for (const char* group : harmlessKeys)
        patterns << QString(group).split(' ');
    for (const QString& key : config.values().keys()) {
        if (matchesAnyPattern(key, patterns))
            config.value(key);
    }

    for (const char* key : {"add_cross_attention", "is_encoder_decoder", "is_decoder", "rope_interleaved",
                            "use_mrope", "use_bidirectional_attention", "use_sliding_window",
                            "attention_bias", "mlp_bias", "lm_head_bias", "bias"})
        config.ignoreIf(key, false);
    config.ignoreIf("n_special", 0);
    config.ignoreIf("pruned_heads", QVariantMap());
    ignoreDecodedQuantization(config, "quantization_config");
    ignoreDecodedQuantization(config, "compression_config");
}

std::int64_t sizeIn(const Arguments& config, const QString& key, std::optional<std::int64_t> otherwise)
{
    constexpr std::int64_t largest = 1 << 24;
    const std::int64_t size = config.integer(key, otherwise);
    if (size < 1 || size > largest)
        throw config.unsupported(key);
    return size;
}

double positiveIn(const Arguments& config, const QString& key, std::optional<double> otherwise)
{
    const double number = config.number(key, otherwise);
    if (!std::isfinite(number) || number <= 0)
        throw config.unsupported(key);
    return number;
}

std::int64_t blockCountIn(const Arguments& config, const QString& key)
{
    constexpr std::int64_t mostBlocks = 1000;
    if (config.integer(key) > mostBlocks)
        throw Error(Text::tr("its %1 is past the limit of %2 blocks").arg(key).arg(mostBlocks));
    return sizeIn(config, key);
}

std::vector<float> numbersIn(const Arguments& config, const QString& key)
{
    std::vector<float> numbers;
    for (const QVariant& item : inference::flattened(config.value(key)))
        numbers.push_back(float(Arguments({{key, item}}).number(key)));
    return numbers;
}

std::int64_t headSizeOf(std::int64_t width, std::int64_t heads)
{
    if (width % heads != 0)
        throw Error(Text::tr("its width, %1, cannot be shared among %2 heads").arg(width).arg(heads));
    return width / heads;
}

} // namespace tensorscope::huggingface
