#include "fuzz/Targets.h"

#include "fuzz/Exercise.h"
#include "model/compare/CompareSpec.h"
#include "model/compare/Merging.h"
#include "model/core/Names.h"
#include "model/curves/CurveSpec.h"
#include "model/diagram/Dot.h"
#include "model/diagram/GraphSpec.h"
#include "model/heatmap/TensorSpec.h"
#include "model/layers/LayersSpec.h"
#include "model/nerf/DensitySpec.h"
#include "model/spec/WorkspaceJson.h"
#include "model/tensor/Slicing.h"
#include "model/tensor/Sources.h"
#include "readers/Registry.h"
#include "readers/containers/zip/ZipArchive.h"
#include "readers/folders/files/SideFiles.h"
#include "readers/folders/files/StepName.h"
#include "readers/formats/console/ConsoleLog.h"
#include "readers/formats/flax/Flax.h"
#include "readers/formats/gguf/Gguf.h"
#include "readers/formats/keras/KerasFormats.h"
#include "readers/formats/keras/hdf5/Lzf.h"
#include "readers/formats/matlab/MatFormat.h"
#include "readers/formats/metrics/MetricFormats.h"
#include "readers/formats/metrics/MonitorLog.h"
#include "readers/formats/onnx/Onnx.h"
#include "readers/formats/ply/Ply.h"
#include "readers/formats/ply/SplatCameras.h"
#include "readers/formats/python/PythonFormats.h"
#include "readers/formats/python/TrainerFiles.h"
#include "readers/formats/safetensors/Safetensors.h"
#include "readers/formats/text/TextFormats.h"
#include "readers/formats/tflite/Tflite.h"
#include "readers/formats/weights/Pretrained.h"
#include "readers/formats/weights/ShardedModel.h"
#include "support/Containers.h"

#include <QDirIterator>

#include <stdexcept>

namespace tensorscope::testing {
namespace {

const QByteArray pieceMarker = "\n@@@@\n";

/// For formats that need nothing but their bytes.
FuzzTarget scanTarget(const QString& name, const std::vector<Format>& formats, const QStringList& globs)
{
    const auto run = [formats](const QByteArray& input, const Scratch& scratch) {
        return exercise(formats, ByteRange(input, scratch.path("input.txt")));
    };
    return {name, run, seedsLike(globs)};
}

/// As a file of its own, and as the description in a PyTorch archive that has storages for it.
int runPickle(const QByteArray& input, const Scratch&)
{
    QMap<QByteArray, QByteArray> entries{{"model/data.pkl", input}};
    for (int key = 0; key < 8; ++key)
        entries["model/data/" + QByteArray::number(key)] = QByteArray(1024, char(key));
    return exercise({pickleFormat(), legacyTorchFormat()}, ByteRange(input))
         + exercise({torchFormat()}, ByteRange(zipFile(entries)));
}

QByteArrayList pickleSeeds()
{
    QByteArrayList seeds = seedsLike({"*.pkl", "formats/*.joblib*"})();
    for (const QByteArray& file : seedsLike({"formats/*.pt", "cases/torch/*.pt", "cases/torch/*.pth",
                                             "cases/torch/*.ckpt", "cases/exact/*.pt"})()) {
        if (!isZip(file))
            seeds << file;
        const Result<ZipArchive> archive = attempt([&] { return ZipArchive(ByteRange(file)); });
        for (const ZipEntry& entry : archive ? archive->entries() : std::vector<ZipEntry>()) {
            if (entry.name.endsWith(u"/data.pkl"))
                seeds << archive->read(entry, entry.size);
        }
    }
    return seeds;
}

int runArchive(const QByteArray& input, const Scratch&)
{
    const bool isLzf = hdf5::decompressLzf(input, 1 << 16).has_value();
    return int(isLzf) + exercise({npzFormat(), torchFormat()}, ByteRange(input));
}

/// Also without checksums, which would turn most changes away.
QByteArrayList archiveSeeds()
{
    QByteArrayList seeds{QByteArray::fromHex("0161626001")};
    for (const QByteArray& file : seedsLike({"*.npz", "formats/*.pt", "*/scripted.pt", "*/encoder.pt"})()) {
        const ZipArchive archive{ByteRange(file)};
        QMap<QByteArray, QByteArray> entries;
        for (const ZipEntry& entry : archive.entries()) {
            if (entry.size > 0)
                entries[entry.name.toUtf8()] = archive.read(entry, entry.size);
        }
        seeds << file << zipFile(entries) << zipFile(entries, true);
    }
    return seeds;
}

int runSafetensors(const QByteArray& input, const Scratch& scratch)
{
    if (!input.startsWith('{'))
        return exercise({safetensorsFormat()}, ByteRange(input));
    const QString shard = "model-00001-of-00002.safetensors";
    scratch.copy(fixture("cases/safetensors/dtypes/dtypes.safetensors"), shard);
    const QString index = scratch.write("model.safetensors.index.json", input);
    return exercise({shardedModelFormat({safetensorsFormat()})}, probeFile(Location(index)).bytes);
}

/// The index of Keras' shards, or the second of them.
int runKerasShards(const QByteArray& input, const Scratch& scratch)
{
    const auto put = [&](const QString& name, bool isInput) {
        const QString original = fixture("cases/keras/keras3-sharded/shards/" + name);
        return scratch.write(name, isInput ? input : contentsOf(original));
    };
    put("model_00000.weights.h5", false);
    put("model_00001.weights.h5", !input.startsWith('{'));
    return exercise(kerasFormats(),
                    probeFile(Location(put("model.weights.json", input.startsWith('{')))).bytes);
}

/// Its pieces are a model, its settings, and perhaps a base for it to be merged into as an adapter.
int runPretrained(const QByteArray& input, const Scratch& scratch)
{
    const QByteArrayList pieces = piecesOf(input);
    scratch.write("config.json", pieces.value(1));
    scratch.write("adapter_config.json", pieces.value(1));
    const auto sideOf = [&](const QString& name, const QByteArray& bytes) {
        const Probe probe = probeOf(ByteRange(bytes, scratch.path(name)));
        const Catalog catalog = scanAs(asPretrained({safetensorsFormat()}).front(), probe);
        exercise(catalog);
        SideContents side{.adapter = catalog.adapter};
        for (const TensorEntry& entry : catalog.tensors)
            side.tensors.push_back(
                {.name = entry.name, .address = {.name = entry.name}, .tensor = entry.tensor});
        return side;
    };
    return tolerate([&] {
        const SideContents model = sideOf("adapter_model", pieces.front());
        if (pieces.size() > 2 && model.adapter) {
            for (const SideTensor& merged : mergedSide(sideOf("base", pieces[2]), model, {}).tensors)
                exercise(merged.tensor);
        }
        return int(model.tensors.size());
    });
}

QByteArrayList pretrainedSeeds()
{
    QByteArrayList seeds;
    for (const QString& settings : fixturesLike({"cases/weights/*config.json"})) {
        const QDir folder = QFileInfo(settings).dir();
        const QString model = folder.filePath(folder.entryList({"*.safetensors"}).front());
        QByteArrayList pieces{contentsOf(model), contentsOf(settings)};
        if (model.endsWith(u"adapter_model.safetensors"))
            pieces << contentsOf(folder.filePath("../base/model.safetensors"));
        seeds << joinedPieces(pieces);
    }
    return seeds;
}

/// The second half arrives after the first was read.
int runLog(const QByteArray& input, const Scratch& scratch)
{
    const std::vector<Format> formats{pickledHistoryFormat(), jsonHistoryFormat(), jsonLinesFormat(),
                                      monitorFormat(),        yoloResultsFormat(), csvLogFormat(),
                                      consoleLogFormat()};
    const QString path = scratch.write("log", input.first(input.size() / 2));
    const Format* format = recognise(probeOf(ByteRange(input, path)), formats);
    if (!format)
        return 0;
    const std::unique_ptr<LogTail> tail = format->openLog(Location(path));
    const auto follow = [&] {
        while (tail->readMore(64, {})) { }
        LogContents contents = tail->contents();
        if (format->logKind == LogKind::Episodes)
            contents.scalars = mergeEpisodes({&contents});
        return exercise(contents, {});
    };
    tolerate(follow);
    scratch.append("log", input.sliced(input.size() / 2));
    return tolerate(follow);
}

/// What lies around a run's files: its settings, and the steps in their names.
int runSettings(const QByteArray& input, const Scratch& scratch)
{
    const QString name = QString::fromUtf8(input.left(255));
    int read = int(stepInName(stemOf(name)).has_value()) + int(stepOfFolder(name).has_value());
    for (const char* file : {"args.txt", "hparams.yaml", "params.json", "training_args.bin", "cfg_args"})
        read +=
            tolerate([&] { return int(readSideFile(Location(scratch.write(file, input)).bytes()).size()); });
    read += tolerate([&] { return int(splatCamerasIn(input).size()); });
    const ByteRange arguments(zipFile({{"training_args/data.pkl", input}}));
    return read + tolerate([&] { return int(readTrainingArguments(arguments).size()); })
         + tolerate([&] { return int(lightningHeader(probeOf(ByteRange(input))).size()); });
}

QByteArrayList settingsSeeds()
{
    const ZipArchive arguments{ByteRange(contentsOf(fixturesLike({"*/training_args.bin"}).at(0)))};
    return seedsLike(
               {"*.yaml", "*/args.txt", "*/cfg_args", "*/cameras.json", "*/params.json", "*/last.ckpt"})()
        << arguments.read(arguments.entries().front(), 1 << 20) << "a: &a [1, {b: .inf}]\nc: {d: *a}\n"
        << "epoch=2-step=30.ckpt"
        << "model_fine_000600.npy";
}

/// A box that feeds two more, which lie in a frame.
DotGraph fuzzedDotGraph()
{
    return {{{{120, 40}}, {{90, 10}, -1, true}, {{60, 24}, 1}, {{200, 38}, 1}}, {{0, 2}, {2, 3}, {0, 3}}};
}

int runDotOutput(const QByteArray& input, const Scratch&)
{
    const DotGraph graph = fuzzedDotGraph();
    return tolerate(
        [&] { return int(parseDotOutput(input, graph.boxes.size(), graph.edges.size()).boxes.size()); });
}

QByteArrayList dotOutputSeeds()
{
    return {runDot(dotSource(fuzzedDotGraph()), {})};
}

template <class Spec>
int readSpec(Workspace& workspace)
{
    return tolerate([&] {
        const auto spec = workspace.spec<Spec>();
        workspace.setSpec(spec);
        return int(!flagsOf(spec).isEmpty());
    });
}

int runWorkspace(const QByteArray& input, const Scratch& scratch)
{
    const Tensor tensor = memoryTensor({2, 3, 4}, std::vector<float>(24));
    const int slices = tolerate([&] { return exercise(sliced(tensor, QString::fromUtf8(input))); });
    return slices + tolerate([&] {
               Workspace workspace = workspaceFromJson(input, scratch.path());
               const int specs = readSpec<CurveSpec>(workspace) + readSpec<TensorSpec>(workspace)
                               + readSpec<LayersSpec>(workspace) + readSpec<DensitySpec>(workspace)
                               + readSpec<CompareSpec>(workspace) + readSpec<GraphSpec>(workspace);
               if (!attempt([&] {
                       workspaceFromJson(workspaceToJson(workspace, scratch.path()), scratch.path());
                   }))
                   throw std::logic_error("a saved workspace does not open");
               return specs;
           });
}

/// Beside the fixtures, one that spells out every field of every spec.
QByteArrayList workspaceSeeds()
{
    Workspace workspace;
    const auto spellOut = [&]<class Spec>(Spec spec) {
        for (const Field& field : spec.fields())
            workspace.specs[Spec::key][field.name] = field.get().isEmpty() ? QStringList{"1,2"} : field.get();
    };
    std::apply([&](const auto&... specs) { (spellOut(specs), ...); },
               std::tuple<CurveSpec, TensorSpec, LayersSpec, DensitySpec, CompareSpec, GraphSpec>());
    return seedsLike({"*.tscope"})() << workspaceToJson(workspace, "/") << "0,::-1,1:3"
                                     << "[...,-1]";
}

} // namespace

const std::vector<FuzzTarget>& fuzzTargets()
{
    static const std::vector<FuzzTarget> all = [] {
        std::vector<FuzzTarget> targets{
            {"pickle", runPickle, pickleSeeds},
            scanTarget("npy", {npyFormat()}, {"formats/*.npy", "cases/dumps/npy-*.npy", "cases/exact/*.npy"}),
            {"archives", runArchive, archiveSeeds},
            {"safetensors", runSafetensors,
             seedsLike({"cases/safetensors/*.safetensors", "cases/exact/*.safetensors", "*.index.json"})},
            scanTarget("gguf", {ggufFormat()}, {"*.gguf"}),
            onnxTarget(),
            scanTarget("onnx-tensor", {onnxTensorFormat()}, {"cases/onnx/*.pb"}),
            scanTarget("tflite", {tfliteFormat()}, {"*.tflite"}),
            scanTarget("matlab", {matFormat()}, {"*.mat"}),
            scanTarget("ply", {splatPlyFormat(), plyFormat()}, {"*.ply"}),
            scanTarget("stable-baselines", {stableBaselinesFormat()}, {"cases/torch/sb3-*.zip"}),
            {"pretrained", runPretrained, pretrainedSeeds},
            scanTarget("flax", {flaxFormat()}, {"*.msgpack", "*/checkpoint_5"}),
            scanTarget("hdf5", kerasFormats(),
                       {"*.hdf5", "*/features.h5", "cases/exact/hdf5-*.h5", "formats/*.h5",
                        "keras/*nested*.h5", "*/keras3-mixed/*.keras"}),
            kerasTarget(),
            {"keras-shards", runKerasShards, seedsLike({"*/model.weights.json", "*/model_00001.weights.h5"})},
            scanTarget("text", {unlessPrinted(matrixFormat()), printedTensorsFormat()},
                       {"cases/dumps/*.txt", "cases/dumps/*.csv", "cases/dumps/*.log",
                        "cases/exact/printed-*.txt", "formats/*.txt"}),
            {"logs", runLog,
             seedsLike({"cases/logs/*/*.csv", "cases/logs/*/*.log", "cases/logs/*/*.json*",
                        "cases/wild/*/*.csv", "cases/wild/*/*.json", "cases/wild/*/*.log",
                        "cases/wild/*/*.out", "cases/wild/*/*.txt", "*/trainHistoryDict"})},
            {"settings", runSettings, settingsSeeds},
            {"dot-output", runDotOutput, dotOutputSeeds},
            {"workspace", runWorkspace, workspaceSeeds},
        };
        std::ranges::move(exportedTargets(), std::back_inserter(targets));
        std::ranges::move(huggingFaceTargets(), std::back_inserter(targets));
        std::ranges::move(fieldTargets(), std::back_inserter(targets));
        std::ranges::move(shardedTargets(), std::back_inserter(targets));
        std::ranges::move(remoteTargets(), std::back_inserter(targets));
        std::ranges::move(sweepTargets(), std::back_inserter(targets));
        std::ranges::move(tensorFlowTargets(), std::back_inserter(targets));
        std::ranges::move(trackerTargets(), std::back_inserter(targets));
        return targets;
    }();
    return all;
}

QStringList fixturesLike(const QStringList& globs)
{
    const QDir root(fixture({}));
    QStringList paths;
    for (QDirIterator files(root.path(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
         files.hasNext();) {
        if (const QString path = files.next(); matchesAnyPattern(root.relativeFilePath(path), globs))
            paths << path;
    }
    paths.sort();
    return paths;
}

std::function<QByteArrayList()> seedsLike(const QStringList& globs)
{
    return [globs] {
        QByteArrayList seeds;
        for (const QString& path : fixturesLike(globs))
            seeds << contentsOf(path);
        return seeds;
    };
}

QByteArrayList piecesOf(const QByteArray& input)
{
    QByteArrayList pieces;
    qsizetype start = 0;
    for (qsizetype end = input.indexOf(pieceMarker); end >= 0; end = input.indexOf(pieceMarker, start)) {
        pieces << input.sliced(start, end - start);
        start = end + pieceMarker.size();
    }
    return pieces << input.sliced(start);
}

QByteArray joinedPieces(const QByteArrayList& pieces)
{
    return pieces.join(pieceMarker);
}

} // namespace tensorscope::testing
