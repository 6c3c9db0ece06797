#include "readers/formats/keras/WeightOrder.h"

namespace tensorscope::keras {
namespace {

/// The settings of a layer that is part of another.
Arguments partOf(const Arguments& owner, const QString& key)
{
    return owner.nested(key).nested("config");
}

/// 0 for the forward direction and 1 for the backward; -1 if the label does not say.
int directionOf(const LayerConfig& layer, const QString& label)
{
    const QVariant forward = partOf(layer.options, "layer").value("name");
    const QVariant backward = partOf(layer.options, "backward_layer").value("name");
    const QStringList scopes = label.split('/');
    for (qsizetype depth = scopes.size() - 2; depth >= 0; --depth) {
        const QString& scope = scopes[depth];
        if (forward != backward && (scope == forward || scope == backward))
            return scope == backward ? 1 : 0;
        if (scope.startsWith("forward_") || scope.startsWith("backward_"))
            return scope.startsWith("backward_") ? 1 : 0;
    }
    return -1;
}

/// Of the parts of a layer that each have weights; -1 if the label does not say.
int partRank(const LayerConfig& layer, const QString& label)
{
    if (layer.type == "Bidirectional")
        return directionOf(layer, label);
    if (layer.type != "MultiHeadAttention")
        return 0;
    static const QStringList projections{"query", "key", "gate", "value", "output"};
    const QString scope = label.section('/', -2, -2);
    const auto found =
        std::ranges::find_if(projections, [&](const QString& word) { return scope.contains(word); });
    return found == projections.end() ? -1 : int(found - projections.begin());
}

int variableRank(const QString& label)
{
    static const QStringList names{"depthwise_kernel",
                                   "pointwise_kernel",
                                   "kernel",
                                   "recurrent_kernel",
                                   "bias",
                                   "alpha",
                                   "gamma",
                                   "beta",
                                   "moving_mean",
                                   "moving_variance",
                                   "moving_stddev",
                                   "renorm_mean",
                                   "renorm_stddev"};
    return int(names.indexOf(label.section('/', -1).section(':', 0, 0)));
}

} // namespace

void sortWeights(LayerConfig& layer, const Catalog& catalog)
{
    if (layer.kind != LayerConfig::Kind::Layer)
        return;
    const auto labelOf = [&](const Weight& weight) { return catalog.tensors[weight.index].label; };
    const auto part = [&](const Weight& weight) { return partRank(layer, labelOf(weight)); };
    const auto variable = [&](const Weight& weight) { return variableRank(labelOf(weight)); };
    if (std::ranges::count(layer.weights, -1, part) > 0)
        return;
    if (std::ranges::count(layer.weights, -1, variable) == 0)
        std::ranges::stable_sort(layer.weights, {}, variable);
    std::ranges::stable_sort(layer.weights, {}, part);
}

void markFrozenParts(const LayerConfig& layer, Catalog& catalog)
{
    const bool hasDirections = layer.type == "Bidirectional";
    if (!hasDirections && layer.type != "RNN")
        return;
    for (const Weight& weight : layer.weights) {
        TensorEntry& entry = catalog.tensors[weight.index];
        const bool isBackward = layer.options.has("backward_layer") && directionOf(layer, entry.label) == 1;
        const Arguments recurrent =
            hasDirections ? partOf(layer.options, isBackward ? "backward_layer" : "layer") : layer.options;
        if (recurrent.value("trainable") == false || partOf(recurrent, "cell").value("trainable") == false)
            entry.role = Role::NonTrainable;
    }
}

} // namespace tensorscope::keras
