#include "readers/formats/flax/Flax.h"

#include "model/core/Numbers.h"
#include "model/tensor/Pieces.h"
#include "model/tensor/Sources.h"
#include "readers/containers/msgpack/MessagePack.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/UnreadableTensors.h"

namespace tensorscope {
namespace {

constexpr QStringView chunkedMarker = u"__msgpack_chunked_array__";

std::int64_t packedSize(const Property& value)
{
    return std::holds_alternative<std::int64_t>(value) ? std::get<std::int64_t>(value) : -1;
}

/// `[shape, dtype's name, bytes]`
Tensor flaxArray(const ByteRange& payload)
{
    ByteCursor cursor(payload);
    readPacked(cursor);
    const PackedValue sizes = readPacked(cursor);
    if (sizes.kind != PackedValue::Kind::Array || sizes.count > limits::rank)
        throw Error(Text::tr("its shape is damaged, or past the limit of %1 axes").arg(limits::rank));
    Shape shape;
    while (std::ssize(shape) < sizes.count)
        shape.push_back(packedSize(readPacked(cursor).plain));
    const QString typeName = propertyText(readPacked(cursor).plain);
    const std::optional<DType> dtype = dtypeNamed(typeName);
    if (!dtype || *dtype == DType::String)
        throw Error(Text::tr("the dtype \"%1\" is not supported").arg(typeName));
    return denseTensor(*dtype, shape, readPacked(cursor).bytes);
}

/// An array above 1 GiB is stored as a map of its `shape` and its flat `chunks`.
Tensor joinedChunks(const Catalog& pieces)
{
    Shape shape;
    for (const auto& [key, size] : pieces.metadata)
        shape.push_back(packedSize(size));
    std::vector<Tensor> chunks;
    std::int64_t count = 0;
    for (const TensorEntry& chunk : pieces.tensors) {
        chunks.push_back(chunk.tensor);
        count += chunk.tensor.dtype() == chunks.front().dtype() ? chunk.tensor.size() : limits::elements + 1;
        count = std::min(count, limits::elements + 1);
    }
    if (chunks.empty() || count != elementCount(shape))
        throw Error(Text::tr("the file is damaged: its chunks do not fill its shape"));
    return reshaped(concatenated(chunks), shape);
}

class FlaxTree {
public:
    FlaxTree(const ByteRange& bytes, Task task)
        : m_cursor(bytes)
        , m_task(std::move(task))
    {
    }

    void readInto(Catalog& catalog, const QString& name, int depth)
    {
        enum Extension { NumpyArray = 1, NumpyScalar = 3 };
        spend(name, depth);
        const PackedValue value = readPacked(m_cursor);
        if (value.kind == PackedValue::Kind::Map || value.kind == PackedValue::Kind::Array)
            readChildren(catalog, name, value, depth);
        else if (value.count == NumpyArray || value.count == NumpyScalar)
            add(catalog, name, [&] { return flaxArray(value.bytes); });
        else if (hasRoomForMetadata(catalog))
            catalog.metadata[name] = value.kind == PackedValue::Kind::Plain
                                       ? value.plain
                                       : '(' + byteSizeText(value.bytes.size()) + ')';
    }

private:
    void spend(const QString& name, int depth)
    {
        m_task.throwIfStopped();
        m_spent += limits::valuesPerTensor + name.size() / 16;
        if (m_spent > limits::expandedValues || depth > limits::nesting) {
            const QString cause = Text::tr("the tree is past the limit of %1 entries or %2 levels");
            throw Error(cause.arg(groupedText(limits::expandedValues / limits::valuesPerTensor))
                            .arg(limits::nesting));
        }
    }

    void readChildren(Catalog& catalog, const QString& name, const PackedValue& container, int depth)
    {
        std::optional<Catalog> pieces;
        for (std::int64_t index = 0; index < container.count; ++index) {
            const bool hasKey = container.kind == PackedValue::Kind::Map;
            const QString key = hasKey ? propertyText(readPacked(m_cursor).plain) : QString::number(index);
            if (key == chunkedMarker) {
                readPacked(m_cursor);
                pieces.emplace();
            } else {
                readInto(pieces ? *pieces : catalog, joinedName(name, key), depth + 1);
            }
        }
        if (pieces)
            add(catalog, name, [&] { return joinedChunks(*pieces); });
    }

    static void add(Catalog& catalog, const QString& name, const std::function<Tensor()>& make)
    {
        if (const Result<Tensor> tensor = attempt(make))
            catalog.tensors.push_back({name, *tensor});
        else
            noteTensorProblem(catalog, name, tensor.error());
    }

    ByteCursor m_cursor;
    Task m_task;
    std::int64_t m_spent = 0;
};

Catalog scanFlax(const Probe& probe, const Task& task)
{
    Catalog catalog{.axisOrder = AxisOrder::ChannelsLast};
    const Result<void> outcome = attempt([&] { FlaxTree(probe.bytes, task).readInto(catalog, {}, 0); });
    if (!outcome && (catalog.tensors.empty() || outcome.error().kind() != Error::Kind::Unfinished))
        throw Error(outcome.error());
    if (!outcome)
        catalog.problems.push_back(outcome.error());
    assignRoles(catalog);
    findStoredStep(catalog);
    return catalog;
}

/// There is no signature, so it must begin as a map with a string key, and soon name a dtype.
bool isFlax(const Probe& probe)
{
    const auto tag = std::uint8_t(probe.head.isEmpty() ? 0 : probe.head.front());
    if ((tag & 0xf0) != 0x80 && tag != 0xde && tag != 0xdf)
        return false;
    ByteCursor cursor{ByteRange(probe.head)};
    readPacked(cursor);
    return std::holds_alternative<QString>(readPacked(cursor).plain)
        && std::ranges::any_of(numericDtypeNames(), [&](const QString& name) {
               return probe.head.contains(char(0xa0 + name.size()) + name.toLatin1());
           });
}

} // namespace

Format flaxFormat()
{
    return {.name = Text::tr("Flax checkpoint"),
            .globs = {"*.msgpack"},
            .recognises = isFlax,
            .scan = scanFlax,
            .mayStoreStep = true};
}

} // namespace tensorscope
