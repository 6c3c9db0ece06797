#include "readers/formats/huggingface/Rope.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tensorscope::huggingface {
namespace {

struct Rope {
    /// How many values of a head turn.
    std::int64_t turned = 0;
    double theta = 0;
    /// The frequency of one pair of values, in a text of that length.
    std::function<double(std::int64_t pair, std::int64_t length)> frequency;
    double magnitude = 1;
};

/// In float, as transformers has it: far into a text, its rounding shows.
double plainFrequency(double theta, std::int64_t pair, std::int64_t turned)
{
    return 1 / std::pow(float(theta), float(2 * pair) / float(turned));
}

double mixedFrequency(double frequency, double factor, double shareDivided)
{
    return std::lerp(frequency, frequency / factor, std::clamp(shareDivided, 0.0, 1.0));
}

/// Its settings as version 5 has them, with what the top of the config says.
QVariantMap ropeSettings(const Arguments& config, const DecoderTraits& traits, bool isSliding)
{
    QVariantMap settings;
    for (const char* key : {"rope_theta", "partial_rotary_factor", "max_position_embeddings"})
        settings.insert(key, config.value(key));
    const auto mapAt = [&](const char* key) {
        if (config.has(key) && !inference::isMap(config.value(key)))
            throw config.unsupported(key);
        return config.value(key).toMap();
    };
    QVariantMap own = mapAt("rope_parameters");
    const QVariantMap scaling = mapAt("rope_scaling");
    if (traits.hasRopeForEachKind) {
        const double localTheta = config.number("rope_local_base_freq", 10'000);
        if (!own.isEmpty() && !own.contains("sliding_attention") && !own.contains("full_attention"))
            throw config.unsupported("rope_parameters");
        own = own.value(isSliding ? "sliding_attention" : "full_attention").toMap();
        own.insert(isSliding ? QVariantMap{{"rope_theta", own.value("rope_theta", localTheta)}} : scaling);
    } else if (!scaling.isEmpty()) {
        own = scaling;
    }
    settings.insert(own);
    if (config.has("original_max_position_embeddings"))
        settings.insert("original_max_position_embeddings", config.value("original_max_position_embeddings"));
    return settings;
}

void scaleAsLlama3(Rope& rope, const Arguments& settings, double original)
{
    const double factor = positiveIn(settings, "factor");
    const double low = positiveIn(settings, "low_freq_factor");
    const double high = positiveIn(settings, "high_freq_factor");
    rope.frequency = [=, plain = rope.frequency](std::int64_t pair, std::int64_t length) {
        const double frequency = plain(pair, length);
        const double turns = original * frequency / (2 * std::numbers::pi);
        return mixedFrequency(frequency, factor, (high - turns) / (high - low));
    };
}

void scaleAsLongRope(Rope& rope, const Arguments& settings, double original, double stretch)
{
    const std::vector<float> shortFactors = numbersIn(settings, "short_factor");
    const std::vector<float> longFactors = numbersIn(settings, "long_factor");
    if (std::ssize(shortFactors) != rope.turned / 2 || std::ssize(longFactors) != rope.turned / 2)
        throw Error(
            Text::tr("its short_factor and long_factor must hold %1 numbers each").arg(rope.turned / 2));
    const double factor = positiveIn(settings, "factor", stretch);
    rope.magnitude = settings.number("attention_factor",
                                     factor > 1 ? std::sqrt(1 + std::log(factor) / std::log(original)) : 1);
    rope.frequency = [=, plain = rope.frequency](std::int64_t pair, std::int64_t length) {
        return plain(pair, length) / (double(length) > original ? longFactors : shortFactors)[pair];
    };
}

void scaleAsYarn(Rope& rope, const Arguments& settings, double original, double stretch)
{
    const double factor = positiveIn(settings, "factor", stretch);
    const auto magnitudeFor = [&](double weight) {
        return factor > 1 ? 1 + 0.1 * weight * std::log(factor) : 1;
    };
    const double above = settings.number("mscale", 0);
    const double below = settings.number("mscale_all_dim", 0);
    const double magnitude =
        above != 0 && below != 0 ? magnitudeFor(above) / magnitudeFor(below) : magnitudeFor(1);
    rope.magnitude = settings.number("attention_factor", magnitude);
    settings.ignore("finetuned");

    const auto pairThatTurns = [&](double times) {
        return double(rope.turned) * std::log(original / (2 * std::numbers::pi * times))
             / (2 * std::log(rope.theta));
    };
    double low = pairThatTurns(positiveIn(settings, "beta_fast", 32));
    double high = pairThatTurns(positiveIn(settings, "beta_slow", 1));
    const bool truncates = settings.flag("truncate", true);
    low = std::max(truncates ? std::floor(low) : low, 0.0);
    high = std::min(truncates ? std::ceil(high) : high, double(rope.turned - 1));
    const double span = high == low ? 0.001 : high - low;
    rope.frequency = [=, plain = rope.frequency](std::int64_t pair, std::int64_t length) {
        return mixedFrequency(plain(pair, length), factor, (double(pair) - low) / span);
    };
}

Rope ropeOf(const Arguments& settings, std::int64_t headSize, const DecoderTraits& traits)
{
    QString type = settings.text("rope_type", settings.text("type", "default"));
    if (traits.isFused && (type == u"su" || type == u"yarn"))
        type = "longrope";
    const bool isProportional = type == u"proportional";
    const double share = positiveIn(settings, "partial_rotary_factor", 1);
    // In the other families transformers fails on it, or passes over it.
    if (share > 1 || (share < 1 && !traits.isFused && !isProportional))
        throw settings.unsupported("partial_rotary_factor");
    const auto moving = std::int64_t(double(headSize) * share);
    const std::int64_t turned = isProportional ? headSize : moving;
    if (turned % 2 != 0)
        throw Error(Text::tr("an odd number of values, %1, cannot turn in pairs").arg(turned));

    const double theta = positiveIn(settings, "rope_theta");
    const double longest = positiveIn(settings, "max_position_embeddings");
    const double original = positiveIn(settings, "original_max_position_embeddings", longest);
    Rope rope{turned, theta,
              [=](std::int64_t pair, std::int64_t) { return plainFrequency(theta, pair, turned); }};
    if (type == u"linear" || isProportional) {
        rope.frequency = [=, factor = positiveIn(settings, "factor", 1)](std::int64_t pair, std::int64_t) {
            return pair < moving / 2 ? plainFrequency(theta, pair, turned) / factor : 0;
        };
    } else if (type == u"dynamic") {
        rope.frequency = [=, factor = positiveIn(settings, "factor")](std::int64_t pair,
                                                                      std::int64_t length) {
            const double growth = factor * std::max(double(length) / longest, 1.0) - (factor - 1);
            return plainFrequency(theta * std::pow(growth, double(turned) / double(turned - 2)), pair,
                                  turned);
        };
    } else if (type == u"llama3") {
        scaleAsLlama3(rope, settings, original);
    } else if (type == u"longrope") {
        scaleAsLongRope(rope, settings, original, longest / original);
    } else if (type == u"yarn") {
        scaleAsYarn(rope, settings, original, longest / original);
    } else if (type != u"default") {
        throw Error(Text::tr("the rope type \"%1\" is not supported").arg(type));
    }
    settings.requireAllConsumed();
    return rope;
}

inference::Array waveTable(const Rope& rope, std::int64_t length, bool isSine)
{
    const Shape shape{1, length, rope.turned};
    std::vector<float> values = inference::valuesFor<float>(shape);
    const std::int64_t pairs = rope.turned / 2;
    for (std::int64_t pair = 0; pair < pairs; ++pair) {
        const auto frequency = float(rope.frequency(pair, length));
        for (std::int64_t position = 0; position < length; ++position) {
            const float angle = float(position) * frequency;
            float* const row = &values[position * rope.turned];
            row[pair] = row[pair + pairs] =
                float(rope.magnitude) * (isSine ? std::sin(angle) : std::cos(angle));
        }
    }
    return {shape, std::move(values)};
}

} // namespace

Rotation rotaryEmbedding(ModuleGraph& graph, const QString& name, Port ids, std::int64_t headSize,
                         const Arguments& config, const DecoderTraits& traits, bool isSliding)
{
    const Arguments settings = Arguments(ropeSettings(config, traits, isSliding)).tracked();
    const Result<Rope> rope = attempt([&] { return ropeOf(settings, headSize, traits); });
    const auto addTable = [&](const QString& tableName, bool isSine) {
        return graph.add({.name = tableName,
                          .type = "RotaryEmbedding",
                          .inputs = {ids},
                          .shape = Shape{1, unknownSize, rope ? rope->turned : unknownSize},
                          .attributes = inference::propertiesOf(settings),
                          .refusal = rope ? QString() : rope.error().cause()},
                         [rope, isSine](const inference::Operands& in) {
                             return waveTable(*rope, in[0].sizeOf(1), isSine);
                         });
    };
    return {addTable(name, false), addTable(name + ":sin", true)};
}

} // namespace tensorscope::huggingface
