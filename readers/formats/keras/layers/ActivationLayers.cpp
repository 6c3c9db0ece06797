#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/keras/layers/Rules.h"

namespace tensorscope::keras {
namespace {

using namespace inference;

Array steepHardSigmoid(const Array& x)
{
    return apply(Unary::Relu6, x + 3) / 6;
}

/// Nothing for a name that is not known.
std::optional<Array> activatedBy(const QString& name, const Array& x, const Dialect& dialect)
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
        return leakyRelu(x, scalarFor(x, 0.2));
    if (name == "hard_sigmoid")
        return dialect.isSince(3) ? steepHardSigmoid(x) : clip(x * 0.2 + 0.5, 0, 1);
    if (name == "hard_silu" || name == "hard_swish")
        return x * steepHardSigmoid(x);
    if (name == "hard_tanh")
        return clip(x, -1, 1);
    if (name == "log_sigmoid")
        return apply(Unary::Negate, apply(Unary::Softplus, apply(Unary::Negate, x)));
    if (name == "glu") {
        const Arrays halves = splitEvenly(x, -1, 2);
        return halves[0] * apply(Unary::Sigmoid, halves[1]);
    }
    return std::nullopt;
}

Array leakyReluLayer(Invocation&, const Arguments& settings, const Array& x)
{
    return leakyRelu(x, scalarFor(x, settings.number("negative_slope", settings.number("alpha", 0.3))));
}

Array eluLayer(Invocation&, const Arguments& settings, const Array& x)
{
    return leakyRelu(apply(Unary::Elu, x), scalarFor(x, settings.number("alpha", 1)));
}

Array thresholdedLayer(Invocation&, const Arguments& settings, const Array& x)
{
    return x * apply(Binary::Greater, x, scalarFor(x, settings.number("theta", 1)));
}

Array learnedSlopeLayer(Invocation& call, const Arguments& settings, const Array& x)
{
    settings.ignore("shared_axes");
    return leakyRelu(x, call.takeWeight());
}

Integers softmaxAxes(const Arguments& settings, const Array& x)
{
    if (settings.has("axis"))
        return settings.integers("axis");
    return settings.values().contains("axis") ? axesInOrder(x.rank()) : Integers{-1};
}

using ActivationLayer = Array (*)(Invocation&, const Arguments&, const Array&);

/// These layers can also be another's `activation`.
const QHash<QString, ActivationLayer>& activationLayers()
{
    using Settings = const Arguments&;
    static const QHash<QString, ActivationLayer> layers{
        {"Activation", [](Invocation& call, Settings settings,
                          const Array& x) { return activate(call, settings, "activation", x); }},
        {"ELU", eluLayer},
        {"LeakyReLU", leakyReluLayer},
        {"PReLU", learnedSlopeLayer},
        {"ReLU", [](Invocation&, Settings settings, const Array& x) { return rectified(settings, x); }},
        {"Softmax",
         [](Invocation&, Settings settings, const Array& x) { return softmax(x, softmaxAxes(settings, x)); }},
        {"ThresholdedReLU", thresholdedLayer},
    };
    return layers;
}

Arrays softmaxLayer(Invocation& call)
{
    const Array x = call.input();
    return {call.isOutline() ? x
                             : maskedSoftmax(x, softmaxAxes(call.options(), x), call.mask(), call.dialect())};
}

} // namespace

Array activate(Invocation& call, const Arguments& settings, const QString& name, const Array& x)
{
    if (!settings.has(name))
        return x;
    QString function = settings.value(name).toString();
    if (const QVariantMap object = settings.value(name).toMap(); isText(object.value("config"))) {
        function = object.value("config").toString();
    } else if (!object.isEmpty()) {
        if (call.isOutline())
            return x;
        const InnerLayer layer(settings, name);
        if (const ActivationLayer compute = activationLayers().value(layer.type))
            return compute(call, layer.settings, autocast(x, layer.policy));
        function = object.value("class_name").toString();
    }
    if (const std::optional<Array> result = activatedBy(function, x, call.dialect()))
        return *result;
    // Every other activation keeps the shape.
    if (x.isOutline())
        return x;
    throw unsupportedUse(Text::tr("the activation \"%1\"").arg(function));
}

Array biasAndActivate(Invocation& call, const Array& x, std::int64_t axis)
{
    const std::optional<Array> bias = call.takeWeightIf("use_bias");
    return activate(call, call.options(), "activation", bias ? x + alongAxes(*bias, x, {axis}) : x);
}

Array rectified(const Arguments& settings, const Array& x)
{
    const Array zero = scalarFor(x, 0);
    const Array threshold = scalarFor(x, settings.number("threshold", 0));
    Array result = threshold.number() == 0 ? apply(Unary::Relu, x)
                                           : select(apply(Binary::LessEqual, x, threshold), zero, x);
    if (settings.has("max_value"))
        result = clip(result, 0, settings.number("max_value"));
    const double slope = settings.number("negative_slope", 0);
    return slope == 0 ? result : result - apply(Unary::Relu, threshold - x) * slope;
}

Array maskedSoftmax(const Array& x, const Integers& axes, const std::optional<Array>& mask,
                    const Dialect& dialect)
{
    if (!mask)
        return softmax(x, axes);
    const double halfPenalty = dialect.isSince(3) ? -3e4 : -65504;
    const double penalty = x.dtype() == DType::Float16 ? halfPenalty : -1e9;
    if (!dialect.isSince(3, 10))
        return softmax(x + (scalarFor(x, 1) - cast(*mask, x.dtype())) * penalty, axes);
    const Array isKept = apply(Binary::Greater, *mask, scalarFor(*mask, 0.5));
    return select(isKept, softmax(select(isKept, x, scalarFor(x, penalty)), axes), scalarFor(x, 0));
}

Rules activationRules()
{
    Rules rules;
    for (const auto& [type, layer] : activationLayers().asKeyValueRange()) {
        rules[type] = {[compute = layer](Invocation& call) {
                           return Arrays{compute(call, call.options(), call.input())};
                       },
                       Masking::Keeps};
    }
    rules["PReLU"].hasWeights = true;
    rules["Softmax"] = {
        .function = softmaxLayer, .masking = Masking::Keeps, .parameters = "inputs mask", .readsMask = true};
    return rules;
}

} // namespace tensorscope::keras
