#include "readers/formats/keras/layers/Rules.h"

namespace tensorscope::keras {
namespace {

const Rules& layerRules()
{
    static const Rules rules = [] {
        Rules all;
        for (const Rules& family :
             {activationRules(), attentionRules(), coreRules(), recurrentRules(), spatialRules()})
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
        return merges.value(layer.options.text("mode"));
    return QString(layer.type).replace("Convolution", "Conv").remove("Atrous");
}

} // namespace

inference::Operation Rule::operation(const Binding& binding, Invocation::Mode mode) const
{
    if (!function || (mode == Invocation::Mode::Values && !refusal.isEmpty()))
        return {};
    return [compute = function, binding, mode](const inference::Operands& operands) {
        Invocation call(binding, operands, mode);
        Arrays outputs = compute(call);
        if (!call.isOutline())
            call.requireAllWeightsTaken();
        return outputs;
    };
}

Rule ruleFor(const LayerConfig& layer)
{
    static const Rules operations = operationRules();
    if (layer.kind == LayerConfig::Kind::Operation)
        return operations.value(operationName(layer).section('.', -1).remove('_').toLower());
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

QString operationName(const LayerConfig& layer)
{
    return layer.kind == LayerConfig::Kind::Operation ? layer.options.text("function", layer.type)
                                                      : layer.type;
}

} // namespace tensorscope::keras
