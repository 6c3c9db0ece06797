#include "readers/formats/ngp/NgpSnapshot.h"

#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"
#include "readers/containers/json/Json.h"
#include "readers/containers/msgpack/MessagePack.h"
#include "readers/containers/zip/Inflate.h"
#include "readers/formats/weights/Conventions.h"

namespace tensorscope {
namespace {

constexpr QStringView datasetPath = u"snapshot/nerf/dataset";

/// Parses the plain values into a tree, and leaves each binary value in the file.
class SnapshotTree {
public:
    SnapshotTree(const ByteRange& bytes, Task task)
        : m_cursor(bytes)
        , m_task(std::move(task))
    {
    }

    /// What came before a failure stays in `tree`.
    void readInto(Json& tree, const QString& name, int depth)
    {
        constexpr std::int64_t mostValues = 2'000'000;
        m_task.throwIfStopped();
        m_spent += 1 + name.size() / 64;
        if (m_spent > mostValues || depth > limits::nesting) {
            throw Error(Text::tr("the snapshot is past the limit of %1 values or %2 levels")
                            .arg(groupedText(mostValues))
                            .arg(limits::nesting));
        }
        const PackedValue value = readPacked(m_cursor);
        if (value.kind == PackedValue::Kind::Plain) {
            tree = std::visit([](const auto& plain) { return jsonOf(plain); }, value.plain);
        } else if (value.kind == PackedValue::Kind::Array) {
            tree = Json::array();
            for (std::int64_t index = 0; index < value.count; ++index)
                readInto(tree.emplace_back(), joinedName(name, QString::number(index)), depth + 1);
        } else if (value.kind == PackedValue::Kind::Map) {
            tree = Json::object();
            for (std::int64_t index = 0; index < value.count; ++index) {
                const QString key = propertyText(readPacked(m_cursor).plain);
                readInto(tree[key.toStdString()], joinedName(name, key), depth + 1);
            }
        } else if (value.bytes.size() > 0) {
            m_spent += limits::valuesPerTensor;
            binaries[name] = value.bytes;
        }
    }

    std::map<QString, ByteRange> binaries;

private:
    static Json jsonOf(const QString& text) { return text.toStdString(); }
    static Json jsonOf(auto number) { return number; }

    ByteCursor m_cursor;
    Task m_task;
    std::int64_t m_spent = 0;
};

void addPlainValues(Catalog& catalog, const QString& name, const Json& value)
{
    if (value.is_object() || (value.is_array() && std::ranges::any_of(value, &Json::is_object))) {
        for (const auto& item : value.items())
            addPlainValues(catalog, joinedName(name, QString::fromStdString(item.key())), item.value());
    } else if (!value.is_null() && hasRoomForMetadata(catalog)) {
        catalog.metadata[name] = propertyFromJson(value);
    }
}

void appendNumbers(const Json& value, std::vector<float>& numbers)
{
    if (value.is_number())
        numbers.push_back(value.get<float>());
    for (std::size_t index = 0; value.is_array() && index < value.size(); ++index)
        appendNumbers(value[index], numbers);
}

/// One member of each image's entry in `list`, as a tensor with a row for each image.
void addColumn(Catalog& catalog, const Json& dataset, const char* list, const char* name, Shape shape)
{
    const Json& entries = member(dataset, list);
    std::vector<float> numbers;
    for (const Json& entry : entries)
        appendNumbers(member(entry, name), numbers);
    shape.insert(shape.begin(), std::ssize(entries));
    if (!numbers.empty() && std::ssize(numbers) == elementCount(shape))
        catalog.tensors.push_back({QString("%1/%2/%3").arg(datasetPath, list, name),
                                   memoryTensor(shape, std::move(numbers)), Role::Other});
}

/// Hundreds of images would crowd the settings out of the plain values, so their cameras become tensors.
void takeCameras(Catalog& catalog, Json& tree)
{
    const Json& dataset = member(member(member(tree, "snapshot"), "nerf"), "dataset");
    if (!dataset.is_object())
        return;
    addColumn(catalog, dataset, "xforms", "start", {3, 4});
    for (const char* name : {"focal_length", "principal_point", "resolution"})
        addColumn(catalog, dataset, "metadata", name, {2});
    QByteArrayList paths;
    for (const Json& path : member(dataset, "paths"))
        paths << textOf(path).toUtf8();
    if (!paths.isEmpty())
        catalog.tensors.push_back(
            {QString("%1/paths").arg(datasetPath), stringTensor({paths.size()}, paths), Role::Other});

    Json& snapshot = tree["snapshot"];
    for (const char* list : {"xforms", "metadata", "paths"}) {
        if (dataset.contains(list))
            snapshot["nerf"]["dataset"][list] =
                Text::tr("(%1 images)").arg(dataset[list].size()).toStdString();
    }
    for (const char* list : {"cam_pos_offset", "cam_rot_offset", "extra_dims_opt"}) {
        if (snapshot["nerf"].contains(list))
            snapshot["nerf"][list] = Text::tr("(%1 images)").arg(snapshot["nerf"][list].size()).toStdString();
    }
}

TensorEntry binaryEntry(const QString& name, const ByteRange& bytes, const Json& snapshot)
{
    const bool isParams = name == u"snapshot/params_binary";
    DType dtype = DType::UInt8;
    if (isParams && textOf(member(snapshot, "params_type")) == u"float")
        dtype = DType::Float32;
    else if (isParams || name == u"snapshot/density_grid_binary")
        dtype = DType::Float16;
    if (bytes.size() % elementSize(dtype) != 0)
        throw Error(Text::tr("the file is damaged: \"%1\" is no whole number of values").arg(name));
    const Role role = isParams                    ? Role::Trainable
                    : name.contains(u"optimizer") ? Role::Optimizer
                                                  : Role::Other;
    return {name, denseTensor(dtype, {bytes.size() / elementSize(dtype)}, bytes), role};
}

Catalog scanSnapshot(const Probe& probe, const Task& task)
{
    const Decompressed contents =
        isGzip(probe.head) ? gunzipped(probe.bytes, task) : Decompressed{probe.bytes};
    SnapshotTree reader(contents.bytes, task);
    Json tree;
    const Result<void> outcome = attempt([&] { reader.readInto(tree, {}, 0); });
    // The type of the params follows them, so a part of a snapshot tells nothing for sure.
    if (!outcome || contents.problem)
        throw contents.problem ? *contents.problem : outcome.error();

    Catalog catalog;
    for (const auto& [name, bytes] : reader.binaries)
        catalog.tensors.push_back(binaryEntry(name, bytes, member(tree, "snapshot")));
    takeCameras(catalog, tree);
    addPlainValues(catalog, {}, tree);
    catalog.storedStep = integerOf(member(member(tree, "snapshot"), "training_step"));
    return catalog;
}

/// There is no signature, but it is a map that begins with the settings of tiny-cuda-nn.
bool isSnapshot(const Probe& probe)
{
    const QByteArray head = isGzip(probe.head) ? gzipHead(probe.bytes) : probe.head;
    const auto tag = std::uint8_t(head.isEmpty() ? 0 : head.front());
    const auto hasKey = [&](const QByteArray& key) { return head.contains(char(0xa0 + key.size()) + key); };
    return ((tag & 0xf0) == 0x80 || tag == 0xde) && hasKey("encoding") && hasKey("otype");
}

} // namespace

Format ngpSnapshotFormat()
{
    return {.name = Text::tr("instant-ngp snapshot"),
            .globs = {"*.ingp", "*.msgpack"},
            .recognises = isSnapshot,
            .scan = scanSnapshot};
}

} // namespace tensorscope
