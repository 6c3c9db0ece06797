#include "readers/formats/tensorflow/graph/GraphFile.h"

#include "readers/containers/io/ByteCursor.h"
#include "readers/formats/tensorflow/graph/FetchScripts.h"
#include "readers/formats/tensorflow/graph/GraphOperations.h"
#include "readers/formats/tensorflow/graph/Nodes.h"
#include "readers/formats/tensorflow/graph/Roles.h"
#include "readers/formats/tensorflow/proto/graph.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"
#include "readers/formats/tensorflow/wire/TensorMessage.h"
#include "readers/formats/tensorflow/wire/Variable.h"

#include <QRegularExpression>

namespace tensorscope::tf {
namespace {

enum class Container { Graph, MetaGraph, SavedModel };

struct GraphEncoding {
    Container container;
    bool isText = false;
};

/// Moves into the body of a length-delimited field with this key, and gives its size; -1 for another key.
std::int64_t enterField(ByteCursor& cursor, std::uint8_t key)
{
    return cursor.readByte() == key ? std::int64_t(cursor.readVarint()) : -1;
}

// None of the messages has a magic number, so each is told by the node that comes first in it.

bool startsWithNode(ByteCursor cursor)
{
    static const QRegularExpression opName("^[A-Z_a-z][\\w:> ]*$");
    constexpr std::int64_t longestName = 4096;
    if (enterField(cursor, 0x0a) <= 0)
        return false;
    const std::int64_t nameBytes = enterField(cursor, 0x0a);
    if (nameBytes <= 0 || nameBytes > longestName
        || std::ranges::any_of(cursor.take(nameBytes), [](uchar byte) { return byte < ' '; }))
        return false;
    const std::int64_t opBytes = enterField(cursor, 0x12);
    return opBytes > 0 && opBytes <= longestName
        && opName.match(QString::fromLatin1(cursor.take(opBytes))).hasMatch();
}

bool startsWithMetaGraph(ByteCursor cursor)
{
    const std::int64_t infoBytes = enterField(cursor, 0x0a);
    if (infoBytes < 0)
        return false;
    cursor.skip(infoBytes);
    return enterField(cursor, 0x12) > 0 && startsWithNode(cursor);
}

bool startsWithSavedModel(ByteCursor cursor)
{
    return cursor.take(2) == "\x08\x01" && enterField(cursor, 0x12) > 0 && startsWithMetaGraph(cursor);
}

std::optional<GraphEncoding> textEncodingOf(const QByteArray& head)
{
    static const QRegularExpression firstField(R"(\A(?:\s|#[^\n]*+)*+(\w++)\s*+[:{<])");
    if (!head.contains("node") && !head.contains("meta_"))
        return std::nullopt;
    const QString name = firstField.match(QString::fromLatin1(head)).captured(1);
    if (name == "node" && head.contains("op:"))
        return GraphEncoding{Container::Graph, true};
    if (name == "meta_info_def")
        return GraphEncoding{Container::MetaGraph, true};
    if (name == "saved_model_schema_version" || name == "meta_graphs")
        return GraphEncoding{Container::SavedModel, true};
    return std::nullopt;
}

std::optional<GraphEncoding> graphEncodingOf(const Probe& probe)
{
    const auto passes = [&](bool (*test)(ByteCursor)) {
        return attemptParsing([&] { return test(ByteCursor(probe.bytes)); }).value_or(false);
    };
    if (probe.head.startsWith('\x0a') && passes(startsWithNode))
        return GraphEncoding{Container::Graph};
    if (probe.head.startsWith('\x0a') && passes(startsWithMetaGraph))
        return GraphEncoding{Container::MetaGraph};
    if (probe.head.startsWith('\x08') && passes(startsWithSavedModel))
        return GraphEncoding{Container::SavedModel};
    return textEncodingOf(probe.head);
}

/// Early graphs wrote a placeholder of any shape as a scalar.
void upgradePlaceholders(pb::GraphDef& graph)
{
    constexpr int lastAmbiguousVersion = 21;
    if (graph.versions().producer() > lastAmbiguousVersion)
        return;
    for (pb::NodeDef& node : *graph.mutable_node()) {
        for (pb::NodeDef::Attr& entry : *node.mutable_attr()) {
            if (node.op() == "Placeholder" && entry.key() == "shape" && entry.value().shape().dim().empty())
                entry.mutable_value()->mutable_shape()->set_unknown_rank(true);
        }
    }
}

void addConstants(Catalog& catalog, const pb::GraphDef& graph, const ByteRange& bytes)
{
    for (const pb::NodeDef& node : graph.node()) {
        if (node.op() != "Const")
            continue;
        const pb::TensorProto& value = attribute(node, "value").tensor();
        addVariable(catalog, toText(node.name()), value.dtype(), value.tensor_shape(), bytes.path(),
                    [&](DType, const Shape&) { return tensorFrom(value, bytes); });
    }
    for (TensorEntry& entry : catalog.tensors) {
        // Shapes, axes and factors are constants too.
        const bool isIndexes = entry.tensor.dtype() == DType::Int32 || entry.tensor.dtype() == DType::Int64;
        entry.role =
            isIndexes || entry.tensor.rank() == 0 ? Role::Other : roleByName(entry.name, entry.tensor);
    }
}

} // namespace

Format graphFormat()
{
    return {
        .name = Text::tr("TensorFlow graph"),
        .globs = {"*.pb", "*.pbtxt", "*.meta"},
        .recognises = [](const Probe& probe) { return graphEncodingOf(probe).has_value(); },
        .scan = [](const Probe& probe, const Task& task) { return scanGraphFile(probe.bytes, task); },
        .kind = Part::Kind::Graph,
    };
}

pb::MetaGraphDef readGraphFile(const ByteRange& bytes, const Task& task)
{
    const std::optional<GraphEncoding> encoding = graphEncodingOf(probeOf(bytes));
    if (!encoding)
        throw Error(Text::tr("the graph is cut off or damaged"));
    const auto read = [&](google::protobuf::Message& message) {
        if (encoding->isText)
            parseText(bytes, message, Text::tr("the graph"));
        else
            parseOutline(bytes, message, Text::tr("the graph"), task);
    };

    pb::MetaGraphDef meta;
    if (encoding->container == Container::Graph) {
        read(*meta.mutable_graph_def());
    } else if (encoding->container == Container::MetaGraph) {
        read(meta);
    } else {
        pb::SavedModel model;
        read(model);
        for (pb::MetaGraphDef& candidate : *model.mutable_meta_graphs()) {
            const auto& tags = candidate.meta_info_def().tags();
            if (!meta.has_graph_def() || (tags.size() == 1 && tags[0] == "serve"))
                meta = std::move(candidate);
        }
    }
    upgradePlaceholders(*meta.mutable_graph_def());
    return meta;
}

Catalog scanGraphFile(const ByteRange& bytes, const Task& task)
{
    const pb::MetaGraphDef meta = readGraphFile(bytes, task);
    Catalog catalog{.axisOrder = AxisOrder::ChannelsLast};
    if (std::ranges::any_of(meta.graph_def().node(), isVariable)) {
        catalog.model = graphInFile(
            bytes, {}, Text::tr("the graph cannot be run without its variables: open its checkpoint"));
        return catalog;
    }

    addConstants(catalog, meta.graph_def(), bytes);
    QString fetchScript;
    const std::optional<GraphEncoding> encoding = graphEncodingOf(probeOf(bytes));
    if (encoding && encoding->container == Container::Graph)
        fetchScript = frozenGraphFetchScript(bytes.path(), encoding->isText);
    else if (fileNameOf(bytes.path()).startsWith("saved_model.pb"))
        fetchScript = savedModelFetchScript(folderOf(bytes.path()), meta);
    catalog.model = graphInFile(bytes, fetchScript);
    return catalog;
}

} // namespace tensorscope::tf
