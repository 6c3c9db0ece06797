#include "fuzz/Exercise.h"
#include "fuzz/Targets.h"
#include "model/core/Limits.h"
#include "model/run/LoggedEmbedding.h"
#include "model/tensor/Sources.h"
#include "readers/Registry.h"
#include "readers/formats/tensorflow/checkpoint/CheckpointFormats.h"
#include "readers/formats/tensorflow/checkpoint/KerasObjects.h"
#include "readers/formats/tensorflow/checkpoint/SortedTable.h"
#include "readers/formats/tensorflow/checkpoint/Variables.h"
#include "readers/formats/tensorflow/dumps/DumpFormats.h"
#include "readers/formats/tensorflow/events/EventTail.h"
#include "readers/formats/tensorflow/graph/GraphFile.h"
#include "readers/formats/tensorflow/graph/Nodes.h"
#include "readers/formats/tensorflow/projector/ProjectorConfig.h"
#include "readers/formats/tensorflow/proto/graph.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"
#include "support/Containers.h"
#include "support/Reading.h"

#include <QHash>

#include <stdexcept>

namespace tensorscope::testing {
namespace {

const QString objectGraphName = "_CHECKPOINTABLE_OBJECT_GRAPH";

LogContents eventsAt(const QString& path, const tf::EventReading& reading)
{
    tf::EventTail tail(Location(path), reading);
    while (tail.readMore(limits::mebibyte, {})) { }
    return tail.contents();
}

void requireSameCurves(const Log& log, const Log& other)
{
    if (curvesOf(log) != curvesOf(other) || log.logged.size() != other.logged.size())
        throw std::logic_error("two ways of reading an event file disagree");
}

/// The bytes as they are, which tries the framing, gzip, and the way back after damage.
int runRecords(const QByteArray& input, const Scratch& scratch)
{
    const QString path = scratch.write("events", input);
    const LogContents log = eventsAt(path, {});
    requireSameCurves(log, eventsAt(path, {.slicesAtOnce = 3, .shortestSlice = 100, .longestSlice = 300}));
    return int(log.scalars.size()) + exercise({tf::recordFormat()}, ByteRange(input));
}

/// Each piece becomes a record with true checksums.
int runEvents(const QByteArray& input, const Scratch& scratch)
{
    const auto withChecksum = [](const QByteArray& bytes) {
        return bytes + events::raw(tf::masked(tf::crc32c(tf::viewOf(bytes))));
    };
    QByteArray file;
    for (const QByteArray& payload : piecesOf(input))
        file += withChecksum(events::raw<std::uint64_t>(payload.size())) + withChecksum(payload);
    const QString path = scratch.write("events", file);
    const LogContents log = eventsAt(path, {});
    requireSameCurves(log, eventsAt(path, {.route = tf::EventDecoder::Route::ProtobufOnly}));
    return exercise(log, log.parts) + exercise({tf::recordFormat()}, ByteRange(file));
}

/// The first few records of each file.
QByteArrayList eventSeeds()
{
    constexpr qsizetype mostRecords = 10;
    QByteArrayList seeds;
    for (const QByteArray& file : seedsLike({"*tfevents*", "*.tfrecord"})()) {
        tf::RecordScanner scanner(ByteRange(file), 0, {});
        QByteArrayList payloads;
        for (auto batch = scanner.next(file.size());
             batch && !batch->bytes.empty() && payloads.size() < mostRecords;) {
            const std::string_view payload = batch->takePayload();
            payloads << QByteArray(payload.data(), std::ssize(payload));
        }
        seeds << joinedPieces(payloads);
    }
    return seeds;
}

/// The first piece is a whole table or, in an input of several, the entries of one. The next is a data shard.
int runTable(const QByteArray& input, const Scratch& scratch)
{
    const QByteArrayList pieces = piecesOf(input);
    const QByteArray table = pieces.size() == 1 ? input : tableFile(tableBlock(pieces.front()));
    scratch.write("v2.data-00000-of-00001", pieces.value(1));
    return exercise({tf::checkpointFormat()}, probeFile(Location(scratch.write("v1", table))).bytes)
         + exercise({tf::checkpointFormat()}, probeFile(Location(scratch.write("v2.index", table))).bytes);
}

QByteArrayList tableSeeds()
{
    QByteArrayList seeds;
    for (const QString& path :
         fixturesLike({"*.index", "*/saver-v1-*/model.ckpt*", "*/t_dump", "*/activation"})) {
        const QByteArray table = contentsOf(path);
        const auto data = attempt([&] { return contentsOf(path.chopped(6) + ".data-00000-of-00001"); });
        std::vector<Error> problems;
        const ByteRange entries = tf::tableBlocks(ByteRange(table), problems, {}).front().entries;
        seeds << table << joinedPieces({entries.readAll(entries.size()), data.value_or(QByteArray())});
    }
    return seeds;
}

/// An object graph and Keras's metadata, in place of those of a SavedModel.
int runObjects(const QByteArray& input, const Scratch&)
{
    static const Catalog variables =
        tf::scanBundle(Location(fixture("cases/tf/saved-model/variables/variables")), {});
    static const tf::pb::SavedObjectGraph saved =
        tf::readGraphFile(probeFile(Location(fixture("cases/tf/saved-model/saved_model.pb"))).bytes, {})
            .object_graph_def();
    const QByteArrayList pieces = piecesOf(input);
    Catalog catalog = variables;
    std::ranges::find(catalog.tensors, objectGraphName, &TensorEntry::name)->tensor =
        stringTensor({}, {pieces.front()});
    return tolerate([&] {
        const tf::ObjectGraph objects = tf::applyObjectGraph(catalog, saved, {});
        tf::addKerasLayers(catalog, objects, saved, ByteRange(pieces.value(1)), {});
        return int(!objects.objects.empty()) * exercise(catalog);
    });
}

QByteArrayList objectSeeds()
{
    const QByteArray metadata = contentsOf(fixture("cases/tf/saved-model/keras_metadata.pb"));
    QByteArrayList seeds;
    for (const QString& path : fixturesLike({"*/saved-model/*.index", "*/ckpt-1.index", "*/ckpt.index"})) {
        const QByteArray graph = scanFile(path).find(objectGraphName)->tensor.readStrings().front();
        seeds << graph << joinedPieces({graph, metadata});
    }
    return seeds;
}

int runGraph(const QByteArray& input, const Scratch&)
{
    return exercise({tf::graphFormat(), tf::serializedTensorFormat()}, ByteRange(input));
}

void addWithInputs(const QString& name, QHash<QString, const tf::pb::NodeDef*>& left, tf::pb::GraphDef& graph)
{
    const tf::pb::NodeDef* const node = left.take(name);
    if (!node)
        return;
    for (const std::string& input : node->input())
        addWithInputs(tf::endpointOf(input).node, left, graph);
    *graph.add_node() = *node;
}

/// Beside whole files, a small graph for each op.
QByteArrayList graphSeeds()
{
    const tf::pb::MetaGraphDef meta =
        tf::readGraphFile(probeFile(Location(fixture("tensorflow/ops/model.meta"))).bytes, {});
    QHash<QString, const tf::pb::NodeDef*> nodes;
    QMap<QString, QString> nameByOp;
    for (const tf::pb::NodeDef& node : meta.graph_def().node()) {
        nodes.insert(tf::toText(node.name()), &node);
        nameByOp.insert(tf::toText(node.op()), tf::toText(node.name()));
    }
    QByteArrayList seeds =
        seedsLike({"*/frozen.pb*", "*/activations-meta/*.meta", "*.tensor", "*/ids.bin"})();
    for (const QString& name : std::as_const(nameByOp)) {
        QHash<QString, const tf::pb::NodeDef*> left = nodes;
        tf::pb::GraphDef graph;
        addWithInputs(name, left, graph);
        // In text, a number can grow without breaking the lengths around it.
        seeds << QByteArray::fromStdString(graph.SerializeAsString())
              << QByteArray::fromStdString(graph.ShortDebugString());
    }
    return seeds;
}

/// The configuration, and the table and the metadata of one step.
int runProjector(const QByteArray& input, const Scratch& scratch)
{
    const QByteArrayList pieces = piecesOf(input);
    scratch.write("00000/features/tensors.tsv", pieces.value(1));
    scratch.write("00000/features/metadata.tsv", pieces.value(2));
    return tolerate([&] {
        const auto tail =
            tf::projectorFormat().openLog(Location(scratch.write("projector_config.pbtxt", pieces.front())));
        tail->readMore(limits::mebibyte, {});
        const Run run{tail->contents()};
        int read = exercise(run, {});
        for (const auto& [tag, series] : run.logged) {
            const LoggedEmbedding& embedding = *embeddingAt(run, tag, 0);
            read +=
                tolerate([&] { return int(embedding.labels(pieces.value(1).count('\n')).columns.size()); });
        }
        return read;
    });
}

QByteArrayList projectorSeeds()
{
    const QString folder = fixture("matrices/logs") + '/';
    return {
        joinedPieces({contentsOf(folder + "projector_config.pbtxt"),
                      contentsOf(folder + "00000/features/tensors.tsv"),
                      contentsOf(folder + "00000/features/metadata.tsv")}),
        joinedPieces(
            {"embeddings { tensor_name: 'w' tensor_path: '00000/features/tensors.tsv' tensor_shape: [2, 2] "
             "metadata_path: '/logs/00000/features/metadata.tsv' } embeddings { tensor_name: 'v:0' }",
             "1\t2\n3\t4\n", "a\nb\n"})};
}

} // namespace

std::vector<FuzzTarget> tensorFlowTargets()
{
    return {
        {"records", runRecords,
         seedsLike({"*.tfrecord", "*/damaged-*/*", "*/tf2-hparams/*", "*/tf1-restart/*"})},
        {"events", runEvents, eventSeeds},
        {"tables", runTable, tableSeeds},
        {"objects", runObjects, objectSeeds},
        {"graph", runGraph, graphSeeds},
        {"projector", runProjector, projectorSeeds},
    };
}

} // namespace tensorscope::testing
