#include "Excesses.h"

#include "model/core/Error.h"
#include "model/core/Limits.h"
#include "support/Containers.h"
#include "support/MatWriter.h"
#include "support/Reading.h"

#include <QFile>
#include <QtEndian>

#include <hdf5.h>

namespace tensorscope::testing {
namespace {

using events::field;
using events::integerField;
using events::raw;
using Sizes = QList<std::int64_t>;

constexpr std::int64_t gibibyte = 1024 * limits::mebibyte;
constexpr std::int64_t petabyte = std::int64_t(1) << 50;
constexpr int manyValues = limits::expandedValues + 1000;

QByteArray listed(const Sizes& sizes)
{
    QByteArrayList items;
    for (const std::int64_t size : sizes)
        items << QByteArray::number(qint64(size));
    return items.join(',');
}

// A file of one float32 tensor, whose values are missing.

QByteArray npyClaiming(const Sizes& shape)
{
    return npyFile("{'descr': '<f4', 'fortran_order': False, 'shape': (" + listed(shape) + ",)}");
}

QByteArray npzClaiming(const Sizes& shape)
{
    return zipFile({{"w.npy", npyClaiming(shape)}});
}

QByteArray safetensorsClaiming(const Sizes& shape)
{
    const QByteArray end = QByteArray::number(4 * qint64(shape.front()));
    return safetensorsFile(R"({"w":{"dtype":"F32","shape":[)" + listed(shape) + R"(],"data_offsets":[0,)"
                           + end + "]}}");
}

QByteArray torchClaiming(const Sizes& shape)
{
    const QByteArray sizes = "(L" + listed(shape).replace(",", "\nL") + "\nt";
    const QByteArray strides = '(' + QByteArray("I1\n").repeated(shape.size()) + 't';
    const QByteArray storage = "(Vstorage\nctorch\nFloatStorage\nV0\nVcpu\nI1\ntQ";
    const QByteArray tensor =
        "ctorch._utils\n_rebuild_tensor_v2\n(" + storage + "I0\n" + sizes + strides + "tR";
    return zipFile({{"m/data.pkl", "}Vw\n" + tensor + "s."}, {"m/data/0", "1234"}});
}

QByteArray ggufStart(std::int64_t tensors, std::int64_t pairs)
{
    return "GGUF" + raw<quint32>(3) + raw(tensors) + raw(pairs);
}

QByteArray ggufClaiming(const Sizes& shape)
{
    return ggufStart(1, 0) + raw<qint64>(1) + 'w' + raw<quint32>(shape.size()) + events::packed(shape)
         + QByteArray(64, 0);
}

QByteArray onnxClaiming(const Sizes& shape)
{
    QByteArray tensor = field(8, "w") + integerField(2, 1) + field(9, "1234");
    for (const std::int64_t size : shape)
        tensor += integerField(1, size);
    return integerField(1, 8) + field(7, field(5, tensor));
}

QByteArray flaxClaiming(const Sizes& shape)
{
    QByteArray array = "\x93\xdc" + raw(qToBigEndian<quint16>(shape.size()));
    for (const std::int64_t size : shape)
        array += '\xcf' + raw(qToBigEndian(size));
    array += QByteArray("\xa7") + "float32\xc4\1x";
    return "\x81\xa1w\xc8" + raw(qToBigEndian<quint16>(array.size())) + '\1' + array;
}

QByteArray eventsClaiming(const Sizes& shape)
{
    return events::fileHeader()
         + events::summary("w", 0, field(8, events::tensorMessage(1, shape, field(4, "1234"))));
}

QByteArray v1Claiming(const Sizes& shape)
{
    const QByteArray description = field(1, "w") + field(2, events::shapeMessage(shape)) + integerField(3, 1);
    return tableFile(tableBlock(tableEntry({}, field(1, field(1, description)))));
}

QByteArray bundleIndex(const QByteArray& entries)
{
    return tableFile(tableBlock(tableEntry({}, integerField(1, 1)) + entries));
}

QByteArray v2Claiming(const Sizes& shape)
{
    return bundleIndex(tableEntry("w", events::tensorMessage(1, shape, {})));
}

QByteArray graphNode(const QByteArray& attributes = {})
{
    return field(1, field(1, "w") + field(2, "Const") + attributes);
}

QByteArray graphHolding(const QByteArray& tensor)
{
    return graphNode(field(5, field(1, "value") + field(2, field(8, tensor))));
}

QByteArray graphClaiming(const Sizes& shape)
{
    return graphHolding(events::tensorMessage(1, shape, field(4, "1234")));
}

QByteArray hdf5With(const std::function<void(hid_t file)>& fill)
{
    const Scratch scratch;
    const QByteArray path = scratch.path("file").toUtf8();

    const hid_t file = H5Fcreate(path.constData(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    fill(file);
    H5Fclose(file);
    return contentsOf(path);
}

QByteArray hdf5Claiming(const Sizes& shape, hsize_t chunkLength = 1, bool isText = false)
{
    return hdf5With([&](hid_t file) {
        const std::vector<hsize_t> sizes(shape.begin(), shape.end());
        const std::vector<hsize_t> chunk(sizes.size(), chunkLength);
        const hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
        H5Pset_chunk(layout, int(chunk.size()), chunk.data());
        const hid_t space = H5Screate_simple(int(sizes.size()), sizes.data(), nullptr);
        H5Dclose(H5Dcreate2(file, "w", isText ? H5T_C_S1 : H5T_IEEE_F32LE, space, H5P_DEFAULT, layout,
                            H5P_DEFAULT));
    });
}

void addShapeExcesses(std::vector<Excess>& all)
{
    struct Claimer {
        QString fileName;
        QByteArray (*claiming)(const Sizes&);
        QString shortage;
    };
    const std::vector<Claimer> claimers{
        {"a.npy", npyClaiming, "truncated"},
        {"a.npz", npzClaiming, "truncated"},
        {"a.safetensors", safetensorsClaiming, "truncated"},
        {"a.pt", torchClaiming, "truncated"},
        {"a.gguf", ggufClaiming, "truncated"},
        {"a.onnx", onnxClaiming, "truncated"},
        {"a.msgpack", flaxClaiming, "truncated"},
        {"a.tfevents", eventsClaiming, "it has 1 values"},
        {"v1.ckpt", v1Claiming, "missing"},
        {"v2.index", v2Claiming, "missing"},
        {"a.pb", graphClaiming, "it has 1 values"},
    };
    for (const Claimer& claimer : claimers) {
        const auto claiming = [&](const Sizes& shape) {
            return [make = claimer.claiming, shape] { return make(shape); };
        };
        all.push_back({"rank-" + claimer.fileName, "limit of 32", claiming(Sizes(33, 1))});
        all.push_back({"elements-" + claimer.fileName, "limit of 2^48", claiming({1 << 30, 1 << 30})});
        all.push_back({"petabyte-" + claimer.fileName, claimer.shortage, claiming({petabyte / 4})});
    }
    // So many integers are left in the file until they are read.
    const QByteArray integers = events::tensorMessage(3, {1}, field(7, QByteArray(2000, 1)));
    all.push_back({"surplus-a.pb", "it has 2,000 values", [=] { return graphHolding(integers); }});
    all.push_back({"elements-a.h5", "limit of 2^48", [] { return hdf5Claiming({1 << 30, 1 << 30}); }});
    all.push_back(
        {"rank-a.txt", "limit of 32", [] { return QByteArray(33, '[') + '1' + QByteArray(33, ']'); }});
}

std::vector<Excess> headerExcesses()
{
    constexpr std::int64_t past = limits::headerBytes + 1;
    const auto sharedKeys = [] {
        const QByteArray first = tableEntry(QByteArray(60'000, 'k'), {});
        return bundleIndex(first + tableEntry("k", {}, 60'000).repeated(5000));
    };
    const auto vastTensors = [] {
        QByteArray file = ggufStart(300, 0);
        for (int tensor = 100; tensor < 400; ++tensor)
            file += raw<qint64>(3) + QByteArray::number(tensor) + raw<quint32>(1) + raw(limits::elements)
                  + QByteArray(12, 0);
        return file;
    };
    const auto longOnnxName = [] {
        return integerField(1, 8) + '\x3a' + events::varint(past + 6) + '\x12' + events::varint(past);
    };
    return {
        {"header.safetensors", "limit of 256.0 MiB", [] { return raw(petabyte) + "{}"; }},
        {"header.npy", "limit of 1.0 MiB", [] { return QByteArray("\x93NUMPY\2\0", 8) + raw<quint32>(past); },
         gibibyte},
        {"header.gguf", "limit of 256.0 MiB", [] { return ggufStart(0, 1) + raw(past); }, gibibyte},
        {"tensors.gguf", "625,000 tensors", [] { return ggufStart(petabyte, 0); }},
        {"total.gguf", "limit of 2^56", vastTensors},
        {"shards-000001-of-999999.safetensors", "limit of 10,000 shards", [] { return smallModel(); }},
        {"header.onnx", "limit of 256.0 MiB", longOnnxName, gibibyte},
        {"nodes.onnx", "limit of 256.0 MiB",
         [] { return integerField(1, 8) + field(7, field(1, {}).repeated(3'000'000)); }},
        {"header.msgpack", "limit of 256.0 MiB",
         [] { return QByteArray("\x82\xa4") + "int8\1\xdb\x20\1\1\1"; }, gibibyte},
        {"header.index", "limit of 256.0 MiB", [] { return bundleIndex({}); }, gibibyte},
        {"keys.index", "limit of 256.0 MiB", sharedKeys},
        {"header.safetensors.index.json", "limit of 256.0 MiB", [] { return R"({"weight_map": {)"; },
         gibibyte},
        {"header.pb", "limit of 256.0 MiB",
         [] { return graphNode() + '\x0a' + events::varint(past + 6) + '\x0a' + events::varint(past); },
         gibibyte},
        {"record.tfevents", "limit of 1.0 GiB",
         [] { return events::fileHeader() + raw(petabyte) + events::maskedCrc(raw(petabyte)); }},
    };
}

std::vector<Excess> nestingExcesses()
{
    constexpr int deep = 100'000;
    const QString refusal = "200 levels";
    const auto onnxGraphs = [] {
        QByteArray graph;
        for (int level = 0; level < 100; ++level)
            graph = field(1, field(5, field(6, graph)));
        return integerField(1, 8) + field(7, graph);
    };
    const auto hdf5Groups = [] {
        return hdf5With([](hid_t group) {
            for (int level = 0; level < 250; ++level)
                group = H5Gcreate2(group, "g", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
            H5Fflush(group, H5F_SCOPE_GLOBAL);
        });
    };
    const auto ggufArrays = [] {
        const QByteArray array = raw<quint32>(9);
        return ggufStart(0, 1) + raw<qint64>(1) + 'k' + array + (array + raw<qint64>(1)).repeated(deep);
    };
    return {
        {"nesting.pkl", refusal,
         [] { return "\x80\x02" + QByteArray(deep, ']') + QByteArray(deep - 1, 'a') + '.'; }},
        {"nesting.npy", refusal, [] { return npyFile("{'descr': " + QByteArray(10'000, '[')); }},
        {"nesting.safetensors", refusal, [] { return safetensorsFile(R"({"w":)" + QByteArray(deep, '[')); }},
        {"nesting.json", refusal, [] { return R"({"log_history":)" + QByteArray(deep, '['); }},
        {"nesting.jsonl", refusal, [] { return "{\"loss\":1}\n{\"loss\":" + QByteArray(deep, '[') + '\n'; }},
        {"nesting.msgpack", refusal, [] { return (QByteArray("\x81\xa4") + "int8").repeated(deep); }},
        {"nesting.gguf", refusal, ggufArrays},
        {"nesting.h5", refusal, hdf5Groups},
        {"nesting.onnx", "limit of 90 levels", onnxGraphs},
        {"nesting.pbtxt", "limit of 200",
         [] { return "node { op: 'A' " + QByteArray("a { ").repeated(deep); }},
    };
}

std::vector<Excess> expansionExcesses()
{
    const QString refusal = "limit of 10,000,000 values";
    const auto pickled = [](const QByteArray& start, const QByteArray& item, int count,
                            const QByteArray& end) {
        return [=] { return "\x80\x02" + start + item.repeated(count) + end + '.'; };
    };
    const QByteArray longText = 'X' + raw<quint32>(4000) + QByteArray(4000, 'x');
    const QByteArray wideDict = "}(" + QByteArray("K\1]").repeated(1000) + 'u';
    const auto features = [] { return events::record(field(1, field(1, {}).repeated(300'000))); };
    return {
        {"floats.pkl", refusal, pickled("](", 'G' + raw(0.5), manyValues, "e")},
        {"strings.pkl", refusal, pickled("](", "\x8c\1x", manyValues, "e")},
        {"dicts.pkl", refusal, pickled("](", "}", manyValues, "e")},
        {"lines.pkl", refusal, pickled("](", "I1\n", manyValues, "e")},
        // Each pair of DUP and TUPLE2 doubles the value.
        {"doubling.pkl", refusal, pickled("]", "2\x86", 60, {})},
        {"shared-lists.pkl", refusal, pickled("](](" + QByteArray(1000, ']') + 'e', "2", 100'000, "e")},
        {"shared-dicts.pkl", refusal, pickled("](" + wideDict, "2", 100'000, "e")},
        {"shared-text.pkl", refusal, pickled("](" + longText, "2", 1'000'000, "e")},
        {"shared-names.pkl", refusal, pickled("](" + longText + "q\1", "h\1h\1\x93", 1'000'000, "e")},
        {"appended.pkl", refusal,
         [] { return ("\x80\x02]" + QByteArray("2\x86").repeated(16) + '.').repeated(10'000); }},
        {"text.pkl", "limit of 256.0 MiB", [] { return "(lp0\nV"; }, gibibyte},
        {"values.safetensors", refusal,
         [] { return safetensorsFile(R"({"w":[)" + QByteArray("0,").repeated(manyValues)); }},
        {"values.json", refusal, [] { return R"({"loss":[)" + QByteArray("0,").repeated(manyValues); }},
        {"key.jsonl", "limit of 1,000",
         [] { return "{\"loss\":1}\n{\"" + QByteArray(2000, 'k') + "\":{\"a\":1}}\n"; }},
        {"values.msgpack", "625,000 entries", [] { return QByteArray("\x81\xa4") + "int8\xdd\1\1\1\1"; },
         gibibyte},
        {"features.tfrecord", "limit of 200,000", features},
        {"strings.npy", "limit of 10,000,000",
         [] { return npyFile("{'descr': '|S1', 'shape': (20000000,)}"); }, gibibyte},
    };
}

/// Protobuf messages in which each two bytes would become an object.
std::vector<Excess> partExcesses()
{
    const QString refusal = "10,000,000 parts";
    const auto empties = [](int number) { return field(number, {}).repeated(manyValues); };
    const auto logged = [](const QByteArray& value) {
        return events::fileHeader() + events::summary("w", 0, value);
    };
    const auto onnxGraph = [](const QByteArray& graph) { return integerField(1, 8) + field(7, graph); };
    const QByteArray onnxStrings = field(8, "w") + integerField(1, 1) + integerField(2, 8);
    return {
        {"parts.pb", refusal, [=] { return graphNode() + empties(1); }},
        {"parts.pbtxt", refusal,
         [] { return "node { op: 'A' }\n" + QByteArray("node{}").repeated(manyValues); }},
        {"parts.tfrecord", refusal, [=] { return events::record(field(1, empties(1))); }},
        {"parts.index", refusal, [=] { return bundleIndex(tableEntry("w", field(2, empties(2)))); }},
        {"parts.tfevents", refusal,
         [=] { return events::fileHeader() + events::record(field(5, empties(1))); }},
        {"strings.tfevents", refusal, [=] { return logged(field(8, empties(8))); }},
        {"unknown.tfevents", refusal, [=] { return logged(integerField(15, 0).repeated(manyValues)); }},
        {"mistyped.tfevents", refusal,
         [=] { return logged(field(8, integerField(5, 0).repeated(manyValues))); }},
        {"strings.onnx", refusal, [=] { return onnxGraph(field(5, onnxStrings + empties(6))); }},
        {"axes.onnx", refusal,
         [=] { return onnxGraph(field(11, field(2, field(1, field(2, empties(1)))))); }},
    };
}

QByteArray vastGif()
{
    const QByteArray size = raw<quint16>(30'000) + raw<quint16>(30'000);
    return "GIF89a" + size + QByteArray(3, 0) + ',' + QByteArray(4, 0) + size
         + QByteArray::fromHex("0002024401003b");
}

/// Its header has a true checksum, and it has no pixels.
QByteArray vastPng()
{
    return QByteArray::fromHex(
        "89504e470d0a1a0a0000000d4948445200007530000075300802000000e9456fed0000000049444154");
}

std::vector<Excess> modelFileExcesses()
{
    const auto matClaiming = [](const QList<qint32>& sizes) {
        return
            [=] { return mat::file(mat::matrix(mat::Double, sizes, "w", mat::element(mat::Int8Data, "1"))); };
    };
    const auto matCells = [] {
        QByteArray cell = mat::element(mat::MatrixData, {});
        for (int level = 0; level < 250; ++level)
            cell = mat::matrix(mat::Cell, {1, 1}, "c", cell);
        return mat::file(cell);
    };
    const auto matArrays = [] {
        constexpr int count = 200'001;
        const QByteArray empty = mat::element(mat::MatrixData, {});
        return mat::file(mat::compressed(mat::matrix(mat::Cell, {1, count}, "c", empty.repeated(count))));
    };
    // The root's offset, its list of no fields, and the root.
    const auto emptyTflite = [] {
        return raw<quint32>(12) + "TFL3" + raw<quint16>(4) + raw<quint16>(4) + raw<qint32>(4);
    };
    const auto torchFiles = [] {
        QMap<QByteArray, QByteArray> entries{{"data", "{}"}, {"policy.pth", "x"}};
        for (int file = 0; file < 16; ++file)
            entries[QByteArray::number(file) + ".pth"] = "x";
        return zipFile(entries);
    };
    return {{"rank-a.mat", "limit of 32", matClaiming(QList<qint32>(33, 1))},
            {"elements-a.mat", "limit of 2^48", matClaiming({1 << 30, 1 << 30})},
            {"petabyte-a.mat", "do not fill", matClaiming({1 << 24, 1 << 23})},
            {"nesting.mat", "200 levels", matCells},
            {"arrays.mat", "limit of 200,000", matArrays},
            {"header.tflite", "limit of 256.0 MiB", emptyTflite, gibibyte},
            {"files.zip", "limit of 16", torchFiles}};
}

std::vector<Excess> bulkExcesses()
{
    const auto manyTags = [] {
        QByteArray header = "step";
        for (int tag = 0; tag <= 200'000; ++tag)
            header += ",t" + QByteArray::number(tag);
        return "step,loss\n" + QByteArray("1,2\n").repeated(2000) + header + '\n';
    };
    const auto zipBomb = [] {
        // The directory says that it inflates to 2 GiB. In Fortran order it must be held whole.
        const QByteArray array = npyFile("{'descr': '|u1', 'fortran_order': True, 'shape': (40000, 40000)}");
        const QByteArray storedBlock = '\0' + raw<quint16>(0xffff) + raw<quint16>(0);
        const QByteArray stream = storedBlock + array.leftJustified(0xffff, '\0')
                                + (storedBlock + QByteArray(0xffff, 0)).repeated(40);
        QByteArray file = zipFile({{"w.npy", stream}});
        const qsizetype entry = file.lastIndexOf("PK\1\2");
        return file.replace(entry + 10, 2, raw<quint16>(8))
            .replace(entry + 24, 4, raw<quint32>(2 * gibibyte));
    };
    const auto text = [](const QByteArray& start, const QByteArray& line) {
        return [=] { return start + line.repeated(2000); };
    };
    return {
        {"inflated.npz", "limit of 1.0 GiB", zipBomb},
        {"inflated.index", "limit of 1.0 GiB", [] { return tableFile(events::varint(2 * gibibyte), true); }},
        {"chunks.h5", "limit of 1.0 GiB", [] { return hdf5Claiming({gibibyte}, gibibyte / 2); }},
        {"strings.h5", "limit of 256.0 MiB", [] { return hdf5Claiming({gibibyte}, 1, true); }},
        {"matrix.txt", "limit of 1.0 GiB", text({}, "1 2 3\n"), 2 * gibibyte},
        {"printed.txt", "limit of 1.0 GiB", text({}, "tensor([1, 2])\n"), 2 * gibibyte},
        {"long.pbtxt", "limit of 1.0 GiB", text({}, "node { op: 'A' }\n"), 2 * gibibyte},
        {"history.json", "limit of 1.0 GiB", text(R"({"log_history":[)", "{},\n"), 2 * gibibyte},
        {"line.csv", "limit of 64.0 MiB", text("step,loss\n", "1,2\n"), gibibyte},
        {"tags.csv", "limit of 200,000", manyTags},
        {"many.txt", "limit of 500,000", [] { return QByteArray("tensor([1, 2])\n").repeated(500'001); }},
        {"pixels.png", "limit of 134,217,728", vastPng},
        {"pixels.gif", "limit of 134,217,728", vastGif},
        {"pixels.tfevents", "limit of 134,217,728",
         [] { return events::fileHeader() + events::image("w", 0, vastPng()); }},
    };
}

} // namespace

QString Excess::write(const Scratch& scratch) const
{
    QString path = scratch.write(fileName, bytes());
    if (size > 0)
        QFile::resize(path, size);
    return path;
}

std::vector<Excess> excesses()
{
    std::vector<Excess> all;
    addShapeExcesses(all);
    for (const std::vector<Excess>& family : {headerExcesses(), nestingExcesses(), expansionExcesses(),
                                              partExcesses(), modelFileExcesses(), bulkExcesses()})
        all.insert(all.end(), family.begin(), family.end());
    return all;
}

} // namespace tensorscope::testing
