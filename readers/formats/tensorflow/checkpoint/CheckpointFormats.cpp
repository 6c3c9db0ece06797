#include "readers/formats/tensorflow/checkpoint/CheckpointFormats.h"

#include "model/graph/Graph.h"
#include "readers/formats/tensorflow/checkpoint/CheckpointFiles.h"
#include "readers/formats/tensorflow/checkpoint/KerasObjects.h"
#include "readers/formats/tensorflow/checkpoint/Variables.h"
#include "readers/formats/tensorflow/graph/FetchScripts.h"
#include "readers/formats/tensorflow/graph/GraphFile.h"
#include "readers/formats/tensorflow/graph/GraphOperations.h"
#include "readers/formats/tensorflow/graph/Nodes.h"
#include "readers/formats/tensorflow/graph/Roles.h"
#include "readers/formats/tensorflow/proto/graph.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"

namespace tensorscope::tf {
namespace {

/// Runs a step that the tensors can do without. Its failure becomes a problem, unless it repeats one.
void tryOptional(Catalog& catalog, const QString& path, const std::function<void()>& step)
{
    const Result<void> done = attempt([&] { withErrorPath(path, step); });
    if (!done && std::ranges::count(catalog.problems, done.error().path(), &Error::path) == 0)
        catalog.problems.push_back(done.error());
}

/// In the order that the program made them, where the graph tells it, so that layers read from the input on.
void sortVariables(Catalog& catalog, const pb::GraphDef& graph)
{
    QHash<QString, int> positions;
    for (int index = 0; index < graph.node_size(); ++index) {
        if (isVariable(graph.node(index)))
            positions.insert(toText(graph.node(index).name()), index);
    }
    std::ranges::sort(catalog.tensors, NaturalOrder(), &TensorEntry::name);
    if (!positions.isEmpty()) {
        std::ranges::stable_sort(catalog.tensors, {}, [&](const TensorEntry& entry) {
            return positions.value(entry.name, graph.node_size());
        });
    }
}

void readStoredStep(Catalog& catalog)
{
    for (const char* name :
         {"global_step", "global_step/.ATTRIBUTES/VARIABLE_VALUE", "step/.ATTRIBUTES/VARIABLE_VALUE"}) {
        const TensorEntry* entry = catalog.find(name);
        if (!entry || entry->tensor.size() != 1 || !isInteger(entry->tensor.dtype()))
            continue;
        const auto values = attempt([&] { return entry->tensor.readAll<long double>(); });
        if (values && values->front() < 0x1p63L)
            catalog.storedStep = Step(values->front());
    }
}

/// A SavedModel has TensorFlow's nodes, and may have Keras's layers too. The nodes are listed either way;
/// where the layers can be run, it is their names that fetch values.
GraphSource withFunctions(const GraphSource& keras, const GraphSource& functions)
{
    return GraphSource([=](const Catalog& catalog, const Task& task) {
        Graph graph = *functions.get(catalog, task);
        const std::shared_ptr<const Graph> layers = keras.get(catalog, task);
        graph.layers = layers->layers;
        if (!layers->canRun())
            return graph;

        for (Node& node : graph.nodes)
            node.refusal = graph.refusal;
        graph.refusal.clear();
        const std::size_t first = graph.nodes.size();
        for (Node node : layers->nodes) {
            for (Port& input : node.inputs)
                input.node += first;
            // They are rows of the layer table, and no nodes of the file.
            node.outputNames = {std::exchange(node.name, {})};
            const Port port = graph.add(std::move(node));
            if (!graph.nodes.back().label().isEmpty())
                graph.aliases.insert(graph.nodes.back().label(), port);
        }
        return graph;
    });
}

/// Gives bare variables their meaning, from the graph in `graphFile`, which may be absent.
void interpret(Catalog& catalog, const Location& graphFile, const QString& prefix, const Task& task)
{
    const QString& graphPath = graphFile.path();
    pb::MetaGraphDef meta;
    ByteRange graphBytes;
    if (graphFile.isFile()) {
        tryOptional(catalog, graphPath, [&] {
            graphBytes = graphFile.bytes();
            meta = readGraphFile(graphBytes, task);
        });
    }
    catalog.axisOrder = AxisOrder::ChannelsLast;
    sortVariables(catalog, meta.graph_def());
    assignRoles(catalog, meta);
    readStoredStep(catalog);

    ObjectGraph objects;
    tryOptional(catalog, prefix, [&] { objects = applyObjectGraph(catalog, meta.object_graph_def(), task); });
    if (!meta.has_graph_def())
        return;

    const bool isSavedModel = !graphPath.endsWith(".meta");
    const QString folder = folderOf(graphPath);
    const QString fetchScript =
        isSavedModel ? savedModelFetchScript(folder, meta) : checkpointFetchScript(graphPath, prefix);
    if (!meta.meta_info_def().tensorflow_version().empty())
        catalog.metadata["tensorflow_version"] = toText(meta.meta_info_def().tensorflow_version());
    // In TensorFlow 2 the main graph only calls functions.
    if (!meta.has_object_graph_def()) {
        catalog.model = graphInFile(graphBytes, fetchScript);
        return;
    }
    const Location metadataFile = graphFile.parent().child("keras_metadata.pb");
    tryOptional(catalog, metadataFile.path(), [&] {
        const ByteRange metadata = metadataFile.isFile() ? metadataFile.bytes() : ByteRange();
        addKerasLayers(catalog, objects, meta.object_graph_def(), metadata, task);
    });
    catalog.model = withFunctions(
        catalog.model, graphInFile(graphBytes, fetchScript,
                                   Text::tr("the functions of a TensorFlow 2 model cannot be run; save it "
                                            "with Keras, or see tensorscope capture-module")));
}

Catalog scanCheckpoint(const Probe& probe, const Task& task)
{
    const std::optional<CheckpointFiles> files = checkpointFilesOf(probe);
    if (!files)
        throw Error(Text::tr("the checkpoint that it belongs to is gone"), {}, Error::Kind::Changed);
    const bool isV2 = files->tables.empty();
    Catalog catalog = isV2 ? scanBundle(files->prefix, task) : scanSliceTables(files->tables, task);
    catalog.format = Text::tr("TensorFlow checkpoint (%1)").arg(isV2 ? "V2" : "V1");
    interpret(catalog, files->prefix.withSuffix(".meta"), files->prefix.path(), task);
    return catalog;
}

Catalog scanSavedModel(const Probe& probe, const Task& task)
{
    const std::optional<Location> folder = savedModelFolderOf(probe);
    const std::optional<Location> graph = folder ? savedModelFileIn(*folder) : std::nullopt;
    if (!graph)
        throw Error(Text::tr("the SavedModel that it belongs to is gone"), {}, Error::Kind::Changed);
    const Location prefix = folder->child("variables/variables");
    const Location index = prefix.withSuffix(".index");
    // A frozen model has no variables.
    if (!index.isFile()) {
        Catalog catalog = withErrorPath(graph->path(), [&] { return scanGraphFile(graph->bytes(), task); });
        if (catalog.tensors.empty() && !catalog.graph(task)->refusal.isEmpty())
            catalog.problems.push_back(
                Error::unfinished(Text::tr("the model's variables are missing"), index.path()));
        return catalog;
    }
    Catalog catalog = scanBundle(prefix, task);
    interpret(catalog, *graph, prefix.path(), task);
    return catalog;
}

} // namespace

Format checkpointFormat()
{
    return {
        .name = Text::tr("TensorFlow checkpoint"),
        .globs = {"*.index", "*.data-*", "*.meta", "*.ckpt"},
        .recognises = [](const Probe& probe) { return checkpointFilesOf(probe).has_value(); },
        .scan = scanCheckpoint,
        .setName =
            [](const Probe& probe) {
                return checkpointFilesOf(probe).value_or(CheckpointFiles{probe.location, {}}).prefix.path();
            },
        .mayStoreStep = true,
    };
}

Format savedModelFormat()
{
    return {
        .name = Text::tr("TensorFlow SavedModel"),
        .globs = {"saved_model.pb", "saved_model.pbtxt"},
        .recognises = [](const Probe& probe) { return savedModelFolderOf(probe).has_value(); },
        .scan = scanSavedModel,
        .setName =
            [](const Probe& probe) { return savedModelFolderOf(probe).value_or(probe.location).path(); },
    };
}

} // namespace tensorscope::tf
