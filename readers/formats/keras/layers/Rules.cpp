#include "readers/formats/keras/layers/Rules.h"

#include "readers/formats/keras/layers/Operations.h"

namespace tensorscope::keras {
namespace {

const Rules& layerRules()
{
    static const Rules rules = [] {
        Rules all;
        for (const Rules& family : {activationRules(), attentionRules(), coreRules(), mergeRules(),
                                    normalizationRules(), recurrentRules(), spatialRules()})
            all.insert(family);
        return all;
    }();
    return rules;
}

/// Keras 1 spells `Convolution2D`, and has one class for all merges.
QString modernType(const LayerConfig& layer)
{
    static const QHash<QString, QString> merges{
        {"sum", "Add"},     {"mul", "Multiply"},       {"ave", "Average"},
        {"max", "Maximum"}, {"concat", "Concatenate"}, {"dot", "Dot"}};
    if (layer.type == "Merge")
        return merges.value(layer.options.value("mode").toString());
    return QString(layer.type).replace("Convolution", "Conv").remove("Atrous");
}

} // namespace

inference::Operation Rule::operation(const Binding& binding, Invocation::Mode mode) const
{
    if (!function || (mode == Invocation::Mode::Values && !refusal.isEmpty()))
        return {};
    return [compute = function, names = parameters, binding, mode](const inference::Operands& operands) {
        Invocation call(binding, names, operands, mode);
        Arrays outputs = compute(call);
        if (!call.isOutline())
            call.requireAllConsumed();
        return outputs;
    };
}

inference::Operation Rule::maskOperation(const Binding& binding) const
{
    return [compute = masks, names = parameters, binding](const inference::Operands& operands) {
        // Those of a Bidirectional LSTM: two sequences, and two states for each.
        constexpr std::size_t mostOutputs = 6;
        Invocation call(binding, names, operands, Invocation::Mode::Values);
        Arrays outputs = compute(call);
        outputs.resize(mostOutputs, noMask());
        return outputs;
    };
}

QVariant Rule::firstArgument(const Binding& binding) const
{
    return boundArguments(*binding.layer, binding.call, parameters)
        .value(parameters.section(' ', 0, 0).section('|', 0, 0));
}

Rule ruleFor(const LayerConfig& layer)
{
    if (layer.kind == LayerConfig::Kind::Operation)
        return operationRule(layer);
    if (layer.kind == LayerConfig::Kind::Custom)
        return {.refusal = Text::tr("its code is not in the file")};
    return layerRules().value(modernType(layer));
}

QStringList knownLayerTypes()
{
    return layerRules().keys();
}

bool hasWeights(const LayerConfig& layer)
{
    return ruleFor(layer).hasWeights;
}

bool makesMask(const LayerConfig& layer)
{
    return layer.type == "Masking" || layer.options.value("mask_zero") == true;
}

QString operationName(const LayerConfig& layer)
{
    return layer.function.isEmpty() ? layer.type : layer.function;
}

} // namespace tensorscope::keras
