#include "readers/formats/tensorflow/checkpoint/KerasObjects.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/graph/Graph.h"
#include "readers/containers/json/Json.h"
#include "readers/formats/keras/KerasModel.h"
#include "readers/formats/tensorflow/proto/checkpoint.pb.h"
#include "readers/formats/tensorflow/proto/graph.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"

namespace tensorscope::tf {
namespace {

/// By object, for those that are layers or models.
using LayerDescriptions = std::map<std::size_t, Json>;

LayerDescriptions layerDescriptions(const pb::SavedObjectGraph& saved, const ByteRange& file,
                                    const Task& task)
{
    LayerDescriptions descriptions;
    const auto add = [&](int id, const auto& object) {
        const bool isLayer =
            object.identifier().starts_with("_tf_keras_") && object.identifier() != "_tf_keras_metric";
        if (isLayer && id >= 0 && !object.metadata().empty())
            descriptions[id] = parseJson(object.metadata());
    };
    for (int id = 0; id < saved.nodes_size(); ++id)
        add(id, saved.nodes(id).user_object());
    pb::KerasMetadata metadata;
    parseOutline(file, metadata, Text::tr("the description of the Keras layers"), task);
    for (const auto& object : metadata.nodes())
        add(object.node_id(), object);
    return descriptions;
}

class LayerCollector {
public:
    LayerCollector(const Catalog& catalog, const ObjectGraph& graph, const LayerDescriptions& descriptions)
        : m_catalog(catalog)
        , m_graph(graph)
        , m_descriptions(descriptions)
    {
    }

    /// The layers that `owner` holds itself, or through lists and modules.
    std::vector<std::size_t> layerObjectsIn(std::size_t owner, int depth)
    {
        const auto isLayer = [this](std::size_t object) { return m_descriptions.contains(object); };
        std::vector<std::size_t> objects = counted(m_graph.descendants(owner, isLayer), depth);
        std::erase_if(objects, std::not_fn(isLayer));
        return objects;
    }

    std::vector<Layer> layersIn(std::size_t owner, int depth = 0)
    {
        std::vector<Layer> layers;
        for (const std::size_t object : layerObjectsIn(owner, depth))
            layers.push_back(layerOf(object, depth));
        return layers;
    }

private:
    Layer layerOf(std::size_t object, int depth)
    {
        const Json& description = m_descriptions.at(object);
        Layer layer{.name = textOf(member(description, "name")),
                    .type = textOf(member(description, "class_name"))};
        for (const std::size_t part : counted(m_graph.descendants(holderOfWeights(object)), depth)) {
            std::ranges::copy_if(
                m_graph.objects[part].tensors, std::back_inserter(layer.weights),
                [this](std::size_t tensor) { return m_catalog.tensors[tensor].isParameter(); });
        }
        // A model has a child for each layer. Other layers' parts, such as a recurrent cell, get no rows.
        if (std::ranges::count(m_graph.objects[object].children, "layer-0", &ObjectGraph::Child::name) > 0
            || description.contains("model_config"))
            layer.inner = layersIn(object, depth + 1);
        return layer;
    }

    /// The list `variables` has them in Keras's own order, but old files do not give every layer one.
    std::size_t holderOfWeights(std::size_t layer) const
    {
        const auto& children = m_graph.objects[layer].children;
        const auto list = std::ranges::find(children, "variables", &ObjectGraph::Child::name);
        return list == children.end() ? layer : list->object;
    }

    /// Objects can be shared or refer back, so a small file could otherwise ask for endless rows.
    std::vector<std::size_t> counted(std::vector<std::size_t> objects, int depth)
    {
        m_visits += std::ssize(objects);
        if (depth > limits::nesting || m_visits > limits::expandedValues) {
            const QString cause = Text::tr("the layers are past the limit of %1 objects or %2 levels");
            throw Error(cause.arg(groupedText(limits::expandedValues)).arg(limits::nesting));
        }
        return objects;
    }

    const Catalog& m_catalog;
    const ObjectGraph& m_graph;
    const LayerDescriptions& m_descriptions;
    std::int64_t m_visits = 0;
};

std::vector<std::size_t> weightsAt(const std::vector<Layer>& layers, const QStringList& path)
{
    std::vector<std::size_t> weights;
    const std::vector<Layer>* level = &layers;
    for (const QString& name : path) {
        const auto layer = std::ranges::find(*level, name, &Layer::name);
        // A wrapper such as TimeDistributed has no rows inside, and its weights are its layer's.
        if (layer == level->end())
            return level->empty() ? weights : std::vector<std::size_t>();
        weights = layer->weights;
        level = &layer->inner;
    }
    return weights;
}

} // namespace

void addKerasLayers(Catalog& catalog, const ObjectGraph& graph, const pb::SavedObjectGraph& saved,
                    const ByteRange& metadataFile, const Task& task)
{
    const LayerDescriptions descriptions = layerDescriptions(saved, metadataFile, task);
    if (graph.objects.empty() || descriptions.empty())
        return;
    LayerCollector collector(catalog, graph, descriptions);
    std::size_t model = 0;
    // A module that only wraps a model stands for it.
    const std::vector<std::size_t> topLayers = collector.layerObjectsIn(0, 0);
    if (!descriptions.contains(0) && topLayers.size() == 1 && !collector.layersIn(topLayers.front()).empty())
        model = topLayers.front();
    const std::vector<Layer> layers = collector.layersIn(model);
    catalog.model = GraphSource(Graph{.layers = layers});

    // Unless the model is subclassed, its configuration also gives shapes, connections and a way to run it.
    const auto description = descriptions.find(model);
    if (description == descriptions.end()
        || !member(member(description->second, "config"), "layers").is_array())
        return;
    keras::describeModel(
        catalog, description->second.dump().c_str(),
        [&](const QStringList& path) { return weightsAt(layers, path); }, task);
}

} // namespace tensorscope::tf
