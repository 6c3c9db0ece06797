#include "readers/tensorflow/checkpoint/KerasObjects.h"

#include "model/core/Limits.h"
#include "readers/json/Json.h"
#include "readers/tensorflow/proto/checkpoint.pb.h"
#include "readers/tensorflow/proto/graph.pb.h"
#include "readers/tensorflow/wire/Messages.h"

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

    std::vector<Layer> layersIn(std::size_t owner, int depth = 0)
    {
        const auto isLayer = [this](std::size_t object) { return m_descriptions.contains(object); };
        std::vector<Layer> layers;
        for (const std::size_t object : counted(m_graph.descendants(owner, isLayer), depth)) {
            if (isLayer(object))
                layers.push_back(layerOf(object, depth));
        }
        return layers;
    }

private:
    Layer layerOf(std::size_t object, int depth)
    {
        const Json& description = m_descriptions.at(object);
        Layer layer{.name = textOf(member(description, "name")),
                    .type = textOf(member(description, "class_name"))};
        for (const std::size_t part : counted(m_graph.descendants(object), depth)) {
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

    /// Objects can be shared or refer back, so a small file could otherwise ask for endless rows.
    std::vector<std::size_t> counted(std::vector<std::size_t> objects, int depth)
    {
        m_visits += std::ssize(objects);
        if (depth > limits::nesting || m_visits > limits::expandedValues)
            throw Error(Text::tr("the layers are nested beyond the limit"));
        return objects;
    }

    const Catalog& m_catalog;
    const ObjectGraph& m_graph;
    const LayerDescriptions& m_descriptions;
    std::int64_t m_visits = 0;
};

} // namespace

void addKerasLayers(Catalog& catalog, const ObjectGraph& graph, const pb::SavedObjectGraph& saved,
                    const ByteRange& metadataFile, const Task& task)
{
    const LayerDescriptions descriptions = layerDescriptions(saved, metadataFile, task);
    if (graph.objects.empty() || descriptions.empty())
        return;
    std::vector<Layer> layers = LayerCollector(catalog, graph, descriptions).layersIn(0);
    // A module that only wraps a model stands for it.
    const bool isWrapper = !descriptions.contains(0) && layers.size() == 1 && !layers.front().inner.empty();
    catalog.layers = std::move(isWrapper ? layers.front().inner : layers);
}

} // namespace tensorscope::tf
