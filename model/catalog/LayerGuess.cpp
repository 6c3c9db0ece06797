#include "model/catalog/LayerGuess.h"

#include "model/core/Numbers.h"

#include <algorithm>

namespace tensorscope {
namespace {

QString rowNameOf(const TensorEntry& entry)
{
    if (!entry.layer.isEmpty())
        return entry.layer;
    if (entry.name.isEmpty())
        return Text::tr("array");
    const qsizetype separator = std::max(entry.name.lastIndexOf('.'), entry.name.lastIndexOf('/'));
    return separator > 0 ? entry.name.left(separator) : entry.name;
}

bool isListItem(const TensorEntry& entry)
{
    return entry.layer.isEmpty() && parseInteger(entry.name).has_value();
}

bool isBiasOf(const Tensor& bias, const Tensor& kernel)
{
    return bias.rank() == 1 && kernel.rank() >= 2
        && (bias.size() == kernel.shape().back() || bias.size() == kernel.shape().front());
}

QString guessType(const Catalog& catalog, const Layer& layer)
{
    const auto hasWeightNamed = [&](const char* word) {
        return std::ranges::any_of(layer.weights, [&](std::size_t weight) {
            const TensorEntry& entry = catalog.tensors[weight];
            return entry.name.contains(word, Qt::CaseInsensitive) || entry.label.contains(word);
        });
    };
    if (hasWeightNamed("running_mean") || hasWeightNamed("moving_mean"))
        return "BatchNorm";
    if (hasWeightNamed("weight_hh") || hasWeightNamed("recurrent_kernel"))
        return "Recurrent";

    std::vector<int> ranks;
    ranks.reserve(layer.weights.size());
    for (const std::size_t weight : layer.weights)
        ranks.push_back(catalog.tensors[weight].tensor.rank());
    std::ranges::sort(ranks, std::greater());
    if (ranks.front() == 1 && hasWeightNamed("norm"))
        return "Norm";
    const bool hasBias = ranks.size() == 2 && ranks.back() == 1;
    const bool isBareKernel = ranks.size() == 1 && (hasWeightNamed("weight") || hasWeightNamed("kernel"));
    if (!hasBias && !isBareKernel)
        return {};
    if (ranks.front() == 2 && isBareKernel
        && (hasWeightNamed("emb") || hasWeightNamed("wte") || hasWeightNamed("wpe")))
        return "Embedding";
    if (ranks.front() == 2)
        return catalog.axisOrder == AxisOrder::ChannelsFirst ? "Linear" : "Dense";
    if (ranks.front() >= 3 && ranks.front() <= 5)
        return QString("Conv%1D").arg(ranks.front() - 2);
    return {};
}

} // namespace

std::vector<Layer> guessLayers(const Catalog& catalog, std::span<const std::size_t> weights)
{
    std::vector<Layer> layers;
    QHash<QString, std::size_t> rowByName;
    for (const std::size_t weight : weights) {
        const TensorEntry& entry = catalog.tensors[weight];
        if (isListItem(entry) && !layers.empty() && layers.back().weights.size() == 1) {
            const TensorEntry& previous = catalog.tensors[layers.back().weights.front()];
            if (isListItem(previous) && isBiasOf(entry.tensor, previous.tensor)) {
                layers.back().name = previous.name + ", " + entry.name;
                layers.back().weights.push_back(weight);
                continue;
            }
        }
        const QString name = rowNameOf(entry);
        if (!rowByName.contains(name)) {
            rowByName.insert(name, layers.size());
            layers.push_back({.name = name});
        }
        layers[rowByName.value(name)].weights.push_back(weight);
    }
    for (Layer& layer : layers)
        layer.type = guessType(catalog, layer);
    return layers;
}

} // namespace tensorscope
