#include "model/nerf/mlp/DenseLayers.h"

#include <QHash>
#include <QRegularExpression>

namespace tensorscope::nerf {
namespace {

struct Naming {
    QLatin1String matrix;
    QLatin1String bias;
    bool isOutputsFirst;
};

constexpr std::array namings{
    Naming{QLatin1String(".weight"), QLatin1String(".bias"), true},
    Naming{QLatin1String("/weight"), QLatin1String("/bias"), true},
    Naming{QLatin1String("/kernel"), QLatin1String("/bias"), false},
    Naming{QLatin1String(".kernel"), QLatin1String(".bias"), false},
    Naming{QLatin1String("/weights"), QLatin1String("/biases"), false},
    Naming{QLatin1String("/vars/0"), QLatin1String("/vars/1"), false},
};

using TensorsByName = QHash<QString, const Tensor*>;

QString withoutFrameworkSuffix(QString name)
{
    for (const auto suffix : {QLatin1String("/.ATTRIBUTES/VARIABLE_VALUE"), QLatin1String(":0")}) {
        if (name.endsWith(suffix))
            name.chop(suffix.size());
    }
    return name;
}

std::optional<DenseLayer> namedLayer(const QString& name, const Tensor& matrix, const TensorsByName& tensors)
{
    for (const Naming& naming : namings) {
        if (!name.endsWith(naming.matrix))
            continue;
        DenseLayer layer{name.chopped(naming.matrix.size()), 0, matrix, {}, naming.isOutputsFirst};
        if (const Tensor* bias = tensors.value(layer.name + naming.bias))
            layer.bias = *bias;
        return layer;
    }
    return std::nullopt;
}

/// `get_weights()` gives kernel, bias, kernel, bias. An optimizer's list begins with its step count, so
/// its moments, though shaped like a network, are at odd places.
std::optional<DenseLayer> listedLayer(const QString& name, const Tensor& matrix, const TensorsByName& tensors)
{
    static const QRegularExpression numbered(R"(^((?:.*/)?(?:arr_)?)(\d{1,6})$)");
    const QRegularExpressionMatch match = numbered.match(name);
    const int place = match.captured(2).toInt();
    if (!match.hasMatch() || place % 2 != 0)
        return std::nullopt;
    const Tensor* bias = tensors.value(match.captured(1) + QString::number(place + 1));
    if (!bias || bias->rank() != 1)
        return std::nullopt;
    return DenseLayer{name, 0, matrix, *bias, false};
}

} // namespace

DenseLayers denseLayersOf(const Catalog& catalog)
{
    const auto isUsable = [](const TensorEntry& entry) {
        return entry.role != Role::Optimizer && entry.tensor.isNumeric();
    };
    TensorsByName tensors;
    for (const TensorEntry& entry : catalog.tensors) {
        if (isUsable(entry))
            tensors.insert(withoutFrameworkSuffix(entry.name), &entry.tensor);
    }

    DenseLayers layers;
    for (std::size_t index = 0; index < catalog.tensors.size(); ++index) {
        const TensorEntry& entry = catalog.tensors[index];
        if (!isUsable(entry) || entry.tensor.rank() != 2)
            continue;
        const QString name = withoutFrameworkSuffix(entry.name);
        std::optional<DenseLayer> layer = namedLayer(name, entry.tensor, tensors);
        if (!layer)
            layer = listedLayer(name, entry.tensor, tensors);
        if (layer) {
            layer->entry = index;
            layers.push_back(std::move(*layer));
        }
    }
    std::ranges::sort(layers, NaturalOrder(), &DenseLayer::name);
    return layers;
}

} // namespace tensorscope::nerf
