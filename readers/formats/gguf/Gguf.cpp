#include "readers/formats/gguf/Gguf.h"

#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/formats/gguf/BlockTypes.h"
#include "readers/formats/weights/UnreadableTensors.h"

namespace tensorscope {
namespace {

struct GgufTensorInfo {
    QString name;
    Shape shape;
    std::uint32_t type = 0;
    std::int64_t offset = 0;
};

class GgufHeader {
public:
    GgufHeader(const ByteRange& bytes, Task task)
        : m_cursor(bytes)
        , m_task(std::move(task))
    {
        m_cursor.skip(4);
        if (const auto version = read<std::uint32_t>(); version != 2 && version != 3)
            throw Error(Text::tr("only little-endian GGUF of version 2 or 3 is supported"));
        const std::int64_t tensorCount = readCount(limits::valuesPerTensor);
        for (std::int64_t left = readCount(limits::valuesPerTensor); left > 0; --left) {
            const QString key = readString();
            metadata[key] = readValue(read<std::uint32_t>(), 0);
        }
        while (std::ssize(tensors) < tensorCount)
            tensors.push_back(readTensorInfo());
    }

    /// Where the tensors' offsets count from.
    std::int64_t dataStart() const
    {
        const auto stated = metadata.find("general.alignment");
        const auto* given = stated == metadata.end() ? nullptr : std::get_if<std::int64_t>(&stated->second);
        const std::int64_t alignment = given ? *given : 32;
        if (alignment <= 0 || alignment > limits::headerBytes)
            throw Error(Text::tr("the file is damaged: its alignment is %1").arg(alignment));
        return (m_cursor.position() + alignment - 1) / alignment * alignment;
    }

    Properties metadata;
    std::vector<GgufTensorInfo> tensors;

private:
    enum Type { U8, I8, U16, I16, U32, I32, F32, Bool, String, Array, U64, I64, F64 };

    template <class T>
    T read()
    {
        return m_cursor.readLittleEndian<T>();
    }

    std::int64_t readCount(std::int64_t costOfEach)
    {
        m_task.throwIfStopped();
        const auto count = read<std::int64_t>();
        if (count < 0 || count > m_valuesLeft / costOfEach) {
            const QString cause = Text::tr("the header is past the limit of %1 values or %2 tensors");
            throw Error(cause.arg(groupedText(limits::expandedValues),
                                  groupedText(limits::expandedValues / limits::valuesPerTensor)));
        }
        m_valuesLeft -= count * costOfEach;
        return count;
    }

    QString readString()
    {
        const auto length = read<std::int64_t>();
        return QString::fromUtf8(
            m_cursor.take(length, std::max<std::int64_t>(0, limits::headerBytes - m_cursor.position())));
    }

    Property readValue(std::uint32_t type, int depth)
    {
        // clang-format off
        switch (type) {
        case U8: return std::int64_t(read<std::uint8_t>());
        case I8: return std::int64_t(read<std::int8_t>());
        case U16: return std::int64_t(read<std::uint16_t>());
        case I16: return std::int64_t(read<std::int16_t>());
        case U32: return std::int64_t(read<std::uint32_t>());
        case I32: return std::int64_t(read<std::int32_t>());
        case U64: return unsignedValue(read<std::uint64_t>());
        case I64: return read<std::int64_t>();
        case F32: return parseNumber(exactText(read<float>())).value_or(0);
        case F64: return read<double>();
        case Bool: return read<std::uint8_t>() != 0;
        case String: return readString();
        case Array: return readArray(depth);
        default: throw Error(Text::tr("the file is damaged: there is no value type %1").arg(type));
        }
        // clang-format on
    }

    static Property unsignedValue(std::uint64_t value)
    {
        return std::in_range<std::int64_t>(value) ? Property(std::int64_t(value))
                                                  : Property(QString::number(value));
    }

    /// Its first items, as text: a vocabulary has hundreds of thousands.
    QString readArray(int depth)
    {
        constexpr std::int64_t mostShown = 16;
        if (depth > limits::nesting)
            throw Error(Text::tr("the header is nested past the limit of %1 levels").arg(limits::nesting));
        const auto type = read<std::uint32_t>();
        const std::int64_t count = readCount(1);
        QStringList shown;
        for (std::int64_t index = 0; index < count; ++index) {
            if (index < mostShown)
                shown << propertyText(readValue(type, depth + 1));
            else if (type == String)
                m_cursor.skip(read<std::int64_t>());
            else if (type == F32)
                read<float>();
            else
                readValue(type, depth + 1);
        }
        if (count > mostShown)
            shown << Text::tr("… %1 in all").arg(count);
        return '[' + shown.join(", ") + ']';
    }

    GgufTensorInfo readTensorInfo()
    {
        GgufTensorInfo info{readString()};
        const auto rank = read<std::uint32_t>();
        if (rank > limits::rank)
            throw Error(Text::tr("a tensor is past the limit of %1 axes").arg(limits::rank));
        // The fastest axis is stored first.
        info.shape.resize(rank);
        std::generate(info.shape.rbegin(), info.shape.rend(), [this] { return read<std::int64_t>(); });
        info.type = read<std::uint32_t>();
        info.offset = read<std::int64_t>();
        return info;
    }

    ByteCursor m_cursor;
    Task m_task;
    std::int64_t m_valuesLeft = limits::expandedValues;
};

Tensor ggufTensor(Catalog& catalog, const GgufTensorInfo& info, const ByteRange& file, std::int64_t dataStart)
{
    static const QHash<std::uint32_t, DType> plainTypes{
        {0, DType::Float32}, {1, DType::Float16}, {24, DType::Int8},    {25, DType::Int16},
        {26, DType::Int32},  {27, DType::Int64},  {28, DType::Float64}, {30, DType::BFloat16}};
    const DType dtype = plainTypes.value(info.type, DType::Float32);
    const BlockType* blocks = blockType(info.type);
    const Tensor tensor = tensorOrUnreadable(catalog, info.name, dtype, info.shape, [&] {
        if (!blocks && !plainTypes.contains(info.type))
            throw Error(Text::tr("its type, number %1, is not supported").arg(info.type));
        const ByteRange bytes = file.from(dataStart).from(info.offset);
        return blocks ? blockTensor(*blocks, info.shape, bytes) : denseTensor(dtype, info.shape, bytes);
    });
    if (blocks)
        return tensor.storedAs(blocks->name, tensor.size() / blocks->values * blocks->bytes);
    return plainTypes.contains(info.type) ? tensor : tensor.storedAs(QString("type %1").arg(info.type), 0);
}

Catalog scanGguf(const Probe& probe, const Task& task)
{
    const GgufHeader header(probe.bytes, task);
    const std::int64_t dataStart = header.dataStart();
    Catalog catalog{.axisOrder = AxisOrder::ChannelsFirst, .metadata = header.metadata};
    for (const GgufTensorInfo& info : header.tensors)
        catalog.tensors.push_back({info.name, ggufTensor(catalog, info, probe.bytes, dataStart)});
    return catalog;
}

} // namespace

Format ggufFormat()
{
    return {.name = "GGUF",
            .globs = {"*.gguf"},
            .recognises =
                [](const Probe& probe) {
                    return probe.head.startsWith("GGUF") && probe.head.left(8).contains('\0');
                },
            .scan = scanGguf};
}

} // namespace tensorscope
