#include "readers/formats/huggingface/HuggingFace.h"

#include "model/core/Limits.h"
#include "readers/Registry.h"
#include "readers/formats/huggingface/BaseModel.h"
#include "readers/formats/huggingface/ModuleGraph.h"
#include "readers/formats/huggingface/Preprocessor.h"
#include "readers/formats/huggingface/tokenizer/TokenizerFile.h"
#include "readers/formats/weights/PretrainedConfig.h"

namespace tensorscope {
namespace huggingface {
namespace {

QByteArray settingsTextOf(const Location& file)
{
    return file.bytes().readAll(16 * limits::mebibyte);
}

/// The first of the folders that has it.
std::optional<Location> fileAmong(const std::vector<Location>& folders, const QString& name)
{
    for (const Location& folder : folders) {
        if (folder.child(name).isFile())
            return folder.child(name);
    }
    return std::nullopt;
}

std::shared_ptr<const PicturePreparation> preparationAmong(const std::vector<Location>& folders)
{
    const std::optional<Location> file = fileAmong(folders, "preprocessor_config.json");
    if (!file)
        return std::make_shared<PicturePreparation>(PicturePreparation{
            .refusal = Text::tr("there is no preprocessor_config.json to say how a picture is prepared")});
    const auto preparation =
        attemptParsing([&] { return preparationOf(parseSettings(settingsTextOf(*file))); });
    if (preparation)
        return std::make_shared<PicturePreparation>(*preparation);
    return std::make_shared<PicturePreparation>(
        PicturePreparation{.refusal = preparation.error().naming(file->path()).message()});
}

/// Tokenizers and preprocessors are sought in `folders`, in order.
void addInputFiles(Graph& graph, const std::vector<Location>& folders)
{
    if (graph.nodes.front().dtype != DType::Int64) {
        graph.picture = preparationAmong(folders);
        return;
    }
    const auto fetch = [folders](const Task& task) {
        if (const std::optional<Location> file = fileAmong(folders, "tokenizer.json"))
            return sharedTokenizer(*file, task);
        throw Error(
            Text::tr("there is no tokenizer.json in %1. Save the tokenizer there with save_pretrained, or "
                     "give token ids with --input")
                .arg(folders.front().path()));
    };
    graph.tokenizer = std::make_shared<Lazy<Tokenizer>>(Lazy<Tokenizer>::Borrowed{fetch});
}

Graph graphOfModel(const Catalog& catalog, const Location& file)
{
    const Location config = file.parent().child("config.json");
    Graph graph = withErrorPath(config.path(), [&]() -> Graph {
        const QByteArray text = settingsTextOf(config);
        // Other libraries have a file of that name too.
        return text.contains("\"model_type\"") ? transformerGraph(text, catalog) : Graph();
    });
    if (graph.canRun())
        addInputFiles(graph, withRunFolder(file.parent()));
    return graph;
}

Graph graphOfAdapter(const Catalog& changes, const Location& file, const Task& task)
{
    const Adapter adapter = readAdapterConfig(file);
    const Location weights = findBaseWeights(adapter, file.parent());
    const Probe probe = probeFile(weights);
    const Format* format = recognise(probe);
    if (!format || !format->scan)
        throw Error(Text::tr("it is no model"), weights.path());
    const Catalog base = scanAs(*format, probe, task);

    const Location config = weights.parent().child("config.json");
    Graph graph = withErrorPath(
        config.path(), [&] { return transformerGraph(settingsTextOf(config), base, &adapter, &changes); });
    std::vector<Location> folders = withRunFolder(file.parent());
    folders.push_back(weights.parent());
    addInputFiles(graph, folders);
    return graph;
}

bool mayBeTransformer(const Location& file)
{
    return matchesAnyPattern(file.name(), {"*.safetensors", "*.index.json", "pytorch_model*"})
        && file.parent().child("config.json").isKnownToExist();
}

GraphSource transformerSource(const Location& file, bool isAdapter)
{
    return GraphSource([file, isAdapter](const Catalog& catalog, const Task& task) {
        Result<Graph> graph = attemptParsing(
            [&] { return isAdapter ? graphOfAdapter(catalog, file, task) : graphOfModel(catalog, file); });
        if (graph)
            return std::move(*graph);
        const Error& error = graph.error();
        const QString reason = error.path() == file.path() ? error.cause() : error.message();
        return Graph{.refusal = Text::tr("it cannot be run: %1").arg(reason)};
    });
}

} // namespace

Graph transformerGraph(QByteArrayView text, const Catalog& model, const Adapter* adapter,
                       const Catalog* changes)
{
    QVariantMap given = parseSettings(text);
    const Family& family = familyOf(given.value("model_type").toString());
    // A model that also sees pictures keeps the settings of its text apart.
    if (given.contains("text_config")) {
        given.remove("vision_config");
        given.remove("mm_tokens_per_image");
        given.insert(given.take("text_config").toMap());
    }
    QVariantMap all = family.defaults;
    all.insert(given);
    const Arguments config = Arguments(all).tracked();
    ignoreHarmlessKeys(config);

    Weights weights(family, model, changes);
    ModuleGraph graph(family, weights, adapter);
    family.build(graph, config);
    if (const Result<void> known = attempt([&] { config.requireAllConsumed(); }); !known) {
        graph.refuseAllButEmbeddings(
            Text::tr("in config.json, %1. If the model's code makes no use of it, take it out of that file")
                .arg(known.error().cause()));
    }
    return graph.finish();
}

} // namespace huggingface

std::vector<Format> asTransformers(std::vector<Format> formats)
{
    for (Format& format : formats) {
        format.scan = [scan = format.scan](const Probe& probe, const Task& task) {
            Catalog catalog = scan(probe, task);
            if (!catalog.model && !catalog.tensors.empty()
                && (catalog.adapter || huggingface::mayBeTransformer(probe.location)))
                catalog.model = huggingface::transformerSource(probe.location, catalog.adapter != nullptr);
            return catalog;
        };
    }
    return formats;
}

} // namespace tensorscope
