#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/keras/layers/Rules.h"

namespace tensorscope::keras {
namespace {

using namespace inference;

Array hardSigmoid(const Array& x, const Dialect& dialect)
{
    const float slope = dialect.kerasVersion >= 3 ? 1.F / 6 : 0.2F;
    return clip(x * Array::scalar(slope) + Array::scalar(0.5F), 0, 1);
}

Array named(const QString& name, const Array& x, const Dialect& dialect)
{
    static const QHash<QString, Unary> simple{
        {"celu", Unary::Elu},    {"elu", Unary::Elu},           {"exponential", Unary::Exp},
        {"gelu", Unary::Gelu},   {"mish", Unary::Mish},         {"relu", Unary::Relu},
        {"relu6", Unary::Relu6}, {"selu", Unary::Selu},         {"sigmoid", Unary::Sigmoid},
        {"silu", Unary::Silu},   {"softplus", Unary::Softplus}, {"softsign", Unary::Softsign},
        {"swish", Unary::Silu},  {"tanh", Unary::Tanh},         {"sin", Unary::Sin},
    };
    if (name == "linear")
        return x;
    if (simple.contains(name))
        return apply(simple.value(name), x);
    if (name == "softmax" || name == "softmax_v2")
        return softmax(x);
    if (name == "log_softmax" || name == "log_softmax_v2")
        return logSoftmax(x);
    if (name == "leaky_relu")
        return leakyRelu(x, Array::scalar(0.2F));
    if (name == "hard_sigmoid")
        return hardSigmoid(x, dialect);
    if (name == "hard_silu" || name == "hard_swish")
        return x * hardSigmoid(x, {.kerasVersion = 3});
    if (name == "hard_tanh")
        return clip(x, -1, 1);
    if (name == "log_sigmoid")
        return apply(Unary::Negate, apply(Unary::Softplus, apply(Unary::Negate, x)));
    if (name == "glu") {
        const Arrays halves = splitEvenly(x, -1, 2);
        return halves[0] * apply(Unary::Sigmoid, halves[1]);
    }
    // Every other activation keeps the shape.
    if (x.isOutline())
        return x;
    throw unsupportedUse(Text::tr("the activation \"%1\"").arg(name));
}

Array reluLayer(const Options& options, const Array& x)
{
    const Array threshold = Array::scalar(options.number("threshold", 0));
    const Array slope = Array::scalar(options.number("negative_slope", 0));
    const float infinity = std::numeric_limits<float>::infinity();
    const Array above = clip(x, -infinity, options.number("max_value", infinity));
    const Array below = slope.number() == 0 ? slope : (x - threshold) * slope;
    return select(apply(Binary::LessEqual, x, threshold), below, above);
}

Array leakyReluLayer(const Options& options, const Array& x)
{
    return leakyRelu(x, Array::scalar(options.number("negative_slope", options.number("alpha", 0.3F))));
}

Array eluLayer(const Options& options, const Array& x)
{
    return leakyRelu(apply(Unary::Elu, x), Array::scalar(options.number("alpha", 1)));
}

Array thresholdedLayer(const Options& options, const Array& x)
{
    return x * apply(Binary::Greater, x, Array::scalar(options.number("theta", 1)));
}

using PlainLayer = Array (*)(const Options&, const Array&);

/// These layers can also be another's `activation`.
const QHash<QString, PlainLayer>& plainLayers()
{
    static const QHash<QString, PlainLayer> layers{{"ELU", eluLayer},
                                                   {"LeakyReLU", leakyReluLayer},
                                                   {"ReLU", reluLayer},
                                                   {"ThresholdedReLU", thresholdedLayer}};
    return layers;
}

Arrays softmaxLayer(Invocation& call)
{
    if (call.maskOf(call.argument(0)) && !call.isOutline())
        throw unsupportedUse(Text::tr("a masked input"));
    return {softmax(call.input(),
                    call.options().has("axis") ? call.integers(call.options().value("axis")) : Integers{-1})};
}

} // namespace

Array activate(const Invocation& call, const QVariant& activation, const Array& x)
{
    if (!isMap(activation))
        return activation.isValid() ? named(activation.toString(), x, call.dialect()) : x;
    const Options object(activation.toMap());
    if (const PlainLayer layer = plainLayers().value(object.text("class_name")))
        return layer(object.nested("config"), x);
    return named(object.text("config", object.text("class_name")), x, call.dialect());
}

Array biasAndActivate(Invocation& call, const Array& x, std::int64_t axis)
{
    const std::optional<Array> bias = call.takeWeightIf("use_bias");
    return activate(call, call.options().value("activation"), bias ? x + alongAxes(*bias, x, {axis}) : x);
}

Rules activationRules()
{
    Rules rules;
    for (const auto& [type, layer] : plainLayers().asKeyValueRange()) {
        rules[type] = {
            [compute = layer](Invocation& call) { return Arrays{compute(call.options(), call.input())}; },
            Masking::Keeps};
    }
    rules["Activation"] = {[](Invocation& call) {
                               return Arrays{
                                   activate(call, call.options().value("activation"), call.input())};
                           },
                           Masking::Keeps};
    rules["PReLU"] = {
        .function = [](Invocation& call) { return Arrays{leakyRelu(call.input(), call.takeWeight())}; },
        .masking = Masking::Keeps,
        .hasWeights = true};
    rules["Softmax"] = {.function = softmaxLayer, .masking = Masking::Keeps, .readsMask = true};
    return rules;
}

} // namespace tensorscope::keras
