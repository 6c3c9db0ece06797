#include "readers/formats/keras/KerasModel.h"

#include "model/core/Limits.h"
#include "readers/formats/keras/LegacyWeights.h"
#include "readers/formats/keras/Translation.h"
#include "readers/formats/keras/VariableGroups.h"
#include "readers/formats/keras/WeightOrder.h"

#include <QRegularExpression>
#include <QSet>

namespace tensorscope::keras {
namespace {

/// A layer that several models share is described in each, and its weights may be stored once or each time.
void tieSharedLayers(LayerConfig& model, Catalog& catalog)
{
    std::map<QString, std::vector<Weight>> stored;
    forEachLayer(model, [&](LayerConfig& layer) {
        if (!layer.weights.empty() && !layer.sharedId.isEmpty())
            stored.emplace(layer.sharedId, layer.weights);
    });
    forEachLayer(model, [&](LayerConfig& layer) {
        if (!stored.contains(layer.sharedId))
            return;
        const std::vector<Weight>& first = stored.at(layer.sharedId);
        if (layer.weights.empty())
            layer.weights = first;
        for (std::size_t index = 0; index < first.size() && layer.weights.size() == first.size(); ++index) {
            TensorEntry& original = catalog.tensors[first[index].index];
            TensorEntry& copy = catalog.tensors[layer.weights[index].index];
            if (&copy != &original)
                copy.storage = original.storage = original.name;
        }
    });
}

std::vector<Layer> rowsOf(const LayerConfig& model, const Translation& translation)
{
    QSet<QString> unlisted;
    std::vector<Layer> rows;
    for (const LayerConfig& layer : model.layers) {
        if (!layer.isListed) {
            unlisted.insert(layer.name);
            continue;
        }
        Layer row{.name = layer.name, .type = layer.type, .inner = rowsOf(layer, translation)};
        if (translation.outputShapes.contains(&layer))
            row.outputShapes = translation.outputShapes.at(&layer);
        for (const CallConfig& call : layer.calls) {
            for (const TensorReference& tensor : call.tensors) {
                if (!unlisted.contains(tensor.layer))
                    row.inputs << tensor.layer;
            }
        }
        for (const Weight& weight : layer.weights)
            row.weights.push_back(weight.index);
        for (const Layer& inner : row.inner)
            row.weights.insert(row.weights.end(), inner.weights.begin(), inner.weights.end());
        rows.push_back(std::move(row));
    }
    return rows;
}

/// The optimizer's count of its updates.
std::optional<Step> iterationsIn(const Catalog& catalog)
{
    static const QRegularExpression counter(
        "^optimizer/vars/0$|^optimizer_weights/(.*/)?iter(ations?)?(_\\d+)?(:0)?$");
    for (const TensorEntry& entry : catalog.tensors) {
        if (entry.role != Role::Optimizer || entry.tensor.rank() != 0
            || !counter.match(entry.name).hasMatch())
            continue;
        const double count = attempt([&] { return entry.tensor.readAll<double>().front(); }).value_or(0);
        if (count >= 1 && count <= double(limits::elements))
            return Step(count);
    }
    return std::nullopt;
}

Error descriptionProblem(const Error& error)
{
    return Error(Text::tr("the model's description cannot be used, so only its weights are shown: %1")
                     .arg(error.cause()));
}

Dialect dialectOf(const Hdf5File& file, const QString& version)
{
    const QVersionNumber number = QVersionNumber::fromString(version);
    return {.version = number,
            .isStandalone = number < QVersionNumber(2, 4) && !version.endsWith("-tf"),
            .isTheano = file.text({}, "backend") == "theano"};
}

void addGraph(Catalog& catalog, const std::shared_ptr<const LayerConfig>& model, const Dialect& dialect,
              const Task& task)
{
    Translation translation;
    if (model->kind == LayerConfig::Kind::Model) {
        const Result<void> translated = attempt([&] { translation = translate(model, dialect, task); });
        if (!translated)
            catalog.problems.push_back(descriptionProblem(translated.error()));
    }
    translation.graph.layers = rowsOf(*model, translation);
    if (!translation.graph.layers.empty())
        catalog.model = GraphSource(std::move(translation.graph));
}

void findWeights(LayerConfig& container, const QStringList& path, const Catalog& catalog,
                 const WeightFinder& weightsOf)
{
    for (LayerConfig& layer : container.layers) {
        const QStringList layerPath = path + QStringList{layer.name};
        findWeights(layer, layerPath, catalog, weightsOf);
        if (!layer.layers.empty())
            continue;
        for (const std::size_t index : weightsOf(layerPath))
            layer.weights.push_back({index, catalog.tensors.at(index).tensor});
        sortWeights(layer, catalog);
    }
}

} // namespace

void describeModel(Catalog& catalog, const QByteArray& description, const WeightFinder& weightsOf,
                   const Task& task)
{
    const auto model = std::make_shared<LayerConfig>(parseModel(parseConfig(description)));
    findWeights(*model, {}, catalog, weightsOf);
    addGraph(catalog, model, {}, task);
}

Catalog catalogOf(Hdf5File file, const QByteArray& description, const QString& version, const Task& task)
{
    Catalog& catalog = file.catalog;
    const bool isLegacy = legacyRoot(file) || file.groups.value({}).contains("model_config");
    if (!isLegacy && !hasVariableGroups(file) && description.isEmpty())
        return std::move(catalog);

    const auto model = std::make_shared<LayerConfig>(LayerConfig{.kind = LayerConfig::Kind::Custom});
    if (!description.isEmpty()) {
        if (const Result<void> parsed = attempt([&] { *model = parseModel(parseConfig(description)); });
            !parsed)
            catalog.problems.push_back(descriptionProblem(parsed.error()));
    }
    if (isLegacy)
        attachLegacyWeights(file, *model);
    else
        attachVariableGroups(file, *model);
    forEachLayer(*model, [&](LayerConfig& layer) {
        sortWeights(layer, catalog);
        markFrozenParts(layer, catalog);
    });
    tieSharedLayers(*model, catalog);

    addGraph(catalog, model, dialectOf(file, version), task);
    catalog.format = description.isEmpty() ? Text::tr("Keras weights") : Text::tr("Keras model");
    catalog.axisOrder = AxisOrder::ChannelsLast;
    catalog.storedStep = iterationsIn(catalog);
    for (const char* const structural : {"model_config", "training_config", "layer_names"})
        catalog.metadata.erase(structural);
    return std::move(catalog);
}

} // namespace tensorscope::keras
