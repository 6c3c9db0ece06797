#include "model/catalog/LayerTable.h"
#include "support/EventWriter.h"
#include "support/Reading.h"

#include <QElapsedTimer>
#include <QFile>

#include <sys/resource.h>

#include <cstdio>

// The layer table of a 70B Llama that FSDP saved from 64 ranks: each has a piece of every tensor.
namespace tensorscope::testing {
namespace {

constexpr int ranks = 64;

/// Writes as Python does: all but numbers go into the memo, and a name that comes again is recalled.
class PickleWriter {
public:
    explicit PickleWriter(const QString& path)
        : m_file(path)
    {
        if (!m_file.open(QIODevice::WriteOnly))
            qFatal("Cannot write %s", qPrintable(path));
        m_file.write("\x80\x04");
    }

    ~PickleWriter() { m_file.write("."); }

    void code(const QByteArray& opcodes) { m_file.write(opcodes); }
    void number(std::int64_t value) { code("\x8a\x08" + events::raw<qint64>(value)); }
    void text(const QByteArray& text) { once(text, 'X' + events::raw<quint32>(text.size()) + text); }
    void global(const QByteArray& module, const QByteArray& name)
    {
        once(name + "()", 'c' + module + '\n' + name + '\n');
    }

    void size(const Shape& shape)
    {
        global("torch", "Size");
        code("(");
        for (const std::int64_t length : shape)
            number(length);
        for (const char* opcode : {"t", "\x85", "R"})
            remembered(opcode);
    }

    /// `items` writes keys and values by turns.
    void dict(const std::function<void()>& items)
    {
        remembered("}");
        code("(");
        items();
        code("u");
    }

    void object(const QByteArray& type, const std::function<void()>& attributes)
    {
        global("torch.distributed.checkpoint.metadata", type);
        remembered(")\x81");
        dict(attributes);
        code("b");
    }

private:
    void remembered(const QByteArray& opcodes)
    {
        code(opcodes + '\x94');
        ++m_remembered;
    }

    void once(const QByteArray& key, const QByteArray& opcodes)
    {
        if (m_memo.contains(key))
            return code('j' + events::raw<quint32>(m_memo.value(key)));
        m_memo.insert(key, m_remembered);
        remembered(opcodes);
    }

    QFile m_file;
    QHash<QByteArray, quint32> m_memo;
    quint32 m_remembered = 0;
};

struct Weight {
    QByteArray name;
    Shape shape;

    Shape pieceShape() const
    {
        Shape piece = shape;
        piece.front() /= ranks;
        return piece;
    }

    Shape offsets(int rank) const
    {
        Shape corner(shape.size());
        corner.front() = rank * pieceShape().front();
        return corner;
    }
};

std::vector<Weight> llamaWeights()
{
    constexpr std::int64_t width = 8192;
    constexpr std::int64_t inner = 28672;
    std::vector<Weight> weights{
        {"embed.weight", {128256, width}}, {"head.weight", {128256, width}}, {"norm.weight", {width}}};
    const std::vector<Weight> block{
        {"q", {width, width}},    {"k", {1024, width}},     {"v", {1024, width}},
        {"o", {width, width}},    {"gate", {inner, width}}, {"up", {inner, width}},
        {"down", {width, inner}}, {"norm1", {width}},       {"norm2", {width}}};
    for (int layer = 0; layer < 80; ++layer) {
        for (const Weight& weight : block)
            weights.push_back(
                {"layers." + QByteArray::number(layer) + '.' + weight.name + ".weight", weight.shape});
    }
    return weights;
}

void describe(PickleWriter& out, const Weight& weight)
{
    out.text("properties");
    out.object("TensorProperties", [&] {
        out.text("dtype");
        out.global("torch", "bfloat16");
    });
    out.text("size");
    out.size(weight.shape);
    out.text("chunks");
    out.code("](");
    for (int rank = 0; rank < ranks; ++rank) {
        out.object("ChunkStorageMetadata", [&] {
            out.text("offsets");
            out.size(weight.offsets(rank));
            out.text("sizes");
            out.size(weight.pieceShape());
        });
    }
    out.code("e");
}

void writeShard(PickleWriter& out, const Scratch& scratch, const std::vector<Weight>& weights, int rank)
{
    const QByteArray name = "__" + QByteArray::number(rank) + "_0.distcp";
    std::int64_t offset = 0;
    for (const Weight& weight : weights) {
        const std::int64_t length = 2 * elementCount(weight.pieceShape());
        out.object("MetadataIndex", [&] {
            out.text("fqn");
            out.text(weight.name);
            out.text("offset");
            out.size(weight.offsets(rank));
        });
        out.object("_StorageInfo", [&] {
            out.text("relative_path");
            out.text(name);
            out.text("offset");
            out.number(offset);
            out.text("length");
            out.number(length);
        });
        offset += length;
    }
    QFile::resize(scratch.write(name, {}), offset);
}

void writeCheckpoint(const Scratch& scratch)
{
    const std::vector<Weight> weights = llamaWeights();
    PickleWriter out(scratch.path(".metadata"));
    out.object("Metadata", [&] {
        out.text("state_dict_metadata");
        out.dict([&] {
            for (const Weight& weight : weights) {
                out.text(weight.name);
                out.object("TensorStorageMetadata", [&] { describe(out, weight); });
            }
        });
        out.text("storage_data");
        out.dict([&] {
            for (int rank = 0; rank < ranks; ++rank)
                writeShard(out, scratch, weights, rank);
        });
    });
}

void benchmarkLayerTable()
{
    const Scratch scratch;
    writeCheckpoint(scratch);

    QElapsedTimer timer;
    timer.start();
    const SourcePointer source = readSource(sourceSpecFor(scratch.path()));
    const CatalogPointer catalog = source->runs.front()->mainPart()->checkpoints.front().catalog();
    const LayerTable table = layerTable(*catalog);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf(
        "layer table of a sparse checkpoint of %.0f GB, %zu tensors in %d shards: %lld ms, %ld MB\n%s",
        double(table.count.bytes) / 1e9, catalog->tensors.size(), ranks, timer.elapsed(),
        usage.ru_maxrss / 1024, qPrintable(messagesOf(catalog->problems)));
}

} // namespace
} // namespace tensorscope::testing

int main()
{
    tensorscope::testing::benchmarkLayerTable();
}
