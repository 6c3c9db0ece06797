#include "model/activations/ModelAbilities.h"

#include "model/activations/LayerValues.h"
#include "model/catalog/LayerTable.h"
#include "model/graph/Transformer.h"

namespace tensorscope {

QString ModelAbilities::valueFor(const QString& name) const
{
    QString attention = name + attentionSuffix.toString();
    if (names.contains(attention))
        return attention;
    return names.contains(name) ? name : QString();
}

ModelAbilities abilitiesOf(const CatalogPointer& catalog, Architecture confirmed, const Task& task)
{
    const std::shared_ptr<const Graph> graph = graphToRun(catalog, confirmed, task);
    ModelAbilities abilities{.isModel = graph->canRun() || !whyNoModel(*catalog),
                             .canRun = graph->canRun(),
                             .advice = adviceOnRunning(*catalog, task)};
    if (!abilities.canRun)
        return abilities;

    abilities.takesText = graph->tokenizer != nullptr;
    abilities.predictsTokens = graph->transformer && !graph->transformer->logits.isEmpty();
    const std::vector<LayerValue> values = layerValuesOf(*graph);
    for (const LayerValue& value : values)
        abilities.layers << value.name;
    abilities.firstLayer = firstTellingLayer(*graph, values);
    const QHash<QString, Port> ports = graph->portsByName();
    abilities.names = {ports.keyBegin(), ports.keyEnd()};
    return abilities;
}

} // namespace tensorscope
