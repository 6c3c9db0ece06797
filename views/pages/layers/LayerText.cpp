#include "views/pages/layers/LayerText.h"

#include "model/core/Numbers.h"
#include "views/common/Widgets.h"

namespace tensorscope {
namespace {

QString totalsText(const ParameterCount& count)
{
    return Text::tr("%1 parameters: %2 trainable, %3 non-trainable (%4)")
        .arg(groupedText(count.total()), groupedText(count.trainable), groupedText(count.nonTrainable),
             byteSizeText(count.bytes));
}

} // namespace

QString outputShapeText(const Layer& layer)
{
    QStringList shapes;
    for (const Shape& shape : layer.outputShapes)
        shapes << shapeText(shape);
    return shapes.join(' ');
}

QString weightShapesText(const Catalog& catalog, const Layer& layer)
{
    if (layer.weights.size() > 6)
        return Text::tr("%1 tensors").arg(groupedText(std::ssize(layer.weights)));
    QStringList shapes;
    for (const std::size_t weight : layer.weights)
        shapes << shapeText(catalog.tensors[weight].tensor.shape());
    return shapes.join(' ');
}

QString storedTypesText(const Catalog& catalog, std::span<const std::size_t> weights)
{
    QStringList types;
    for (const std::size_t weight : weights) {
        const QString type = catalog.tensors[weight].tensor.storedType();
        if (!types.contains(type))
            types << type;
    }
    return types.join(", ");
}

Table layersAsTable(const Catalog& catalog, const std::vector<Layer>& rows, bool isForPeople)
{
    Table table{{"layer", "type", "output shape", "weights", "dtype", "parameters",
                 isForPeople ? "size" : "bytes", "connected to"}};
    for (const Layer& layer : rows) {
        const ParameterCount count = countParameters(catalog, layer.weights);
        const QString size = layer.weights.empty() ? QString() : byteSizeText(count.bytes);
        table.rows.push_back({layer.name, layer.type, outputShapeText(layer),
                              weightShapesText(catalog, layer), storedTypesText(catalog, layer.weights),
                              isForPeople ? groupedText(count.total()) : QString::number(count.total()),
                              isForPeople ? size : QString::number(count.bytes), layer.inputs.join(", ")});
    }
    return table;
}

QStringList layerSummary(const Catalog& catalog, const LayerTable& table)
{
    const std::optional<Error> noModel = whyNoModel(catalog);
    QStringList lines{noModel ? sentence(*noModel) : totalsText(table.count)};
    const auto addApart = [&](const QString& what, const std::vector<std::size_t>& tensors) {
        if (tensors.empty())
            return;
        const ParameterCount count = countParameters(catalog, tensors);
        lines << Text::tr("%1, not counted: %2 values (%3)")
                     .arg(what, groupedText(count.uncounted), byteSizeText(count.bytes));
    };
    addApart(Text::tr("Optimizer state"), table.optimizerState);
    addApart(Text::tr("Other tensors"), table.others);
    return lines;
}

} // namespace tensorscope
