#include "readers/formats/safetensors/Safetensors.h"

#include "model/core/Numbers.h"
#include "model/tensor/Packed.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/containers/json/Json.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/UnreadableTensors.h"

namespace tensorscope {
namespace {

std::optional<DType> safetensorsDtype(const QString& name)
{
    static const QHash<QString, DType> dtypes{{"F64", DType::Float64},
                                              {"F32", DType::Float32},
                                              {"F16", DType::Float16},
                                              {"BF16", DType::BFloat16},
                                              {"F8_E4M3", DType::Float8E4M3},
                                              {"F8_E5M2", DType::Float8E5M2},
                                              {"I64", DType::Int64},
                                              {"I32", DType::Int32},
                                              {"I16", DType::Int16},
                                              {"I8", DType::Int8},
                                              {"U64", DType::UInt64},
                                              {"U32", DType::UInt32},
                                              {"U16", DType::UInt16},
                                              {"U8", DType::UInt8},
                                              {"BOOL", DType::Bool},
                                              {"C64", DType::Complex64},
                                              {"F4", DType::Float4E2M1},
                                              {"F8_E8M0", DType::Float8E8M0},
                                              {"F8_E4M3FNUZ", DType::Float8E4M3Fnuz},
                                              {"F8_E5M2FNUZ", DType::Float8E5M2Fnuz}};
    const auto found = dtypes.find(name);
    return found == dtypes.end() ? std::nullopt : std::optional(*found);
}

Shape integerList(const Json& list, const QString& name)
{
    Shape integers;
    for (const Json& item : list)
        integers.push_back(integerOf(item).value_or(-1));
    if (!list.is_array() || std::ranges::any_of(integers, [](std::int64_t value) { return value < 0; }))
        throw Error(Text::tr("the header is damaged: the shape or place of \"%1\" cannot be read").arg(name));
    return integers;
}

void addSafetensor(Catalog& catalog, const QString& name, const Json& description, const ByteRange& payload)
{
    const QString typeName = textOf(member(description, "dtype"));
    const std::optional<DType> dtype = safetensorsDtype(typeName);
    const Shape shape = integerList(member(description, "shape"), name);
    const Shape offsets = integerList(member(description, "data_offsets"), name);
    const std::int64_t bytes = offsets.size() == 2 ? offsets[1] - offsets[0] : -1;

    const Tensor tensor = tensorOrUnreadable(catalog, name, dtype.value_or(DType::Float32), shape, [&] {
        if (!dtype)
            throw Error(Text::tr("the dtype \"%1\" is not supported").arg(typeName));
        if (bytes != packedBytes(*dtype, shape))
            throw Error(Text::tr("the header is damaged: its size does not match its shape"));
        return packedTensor(*dtype, shape, payload.slice(offsets[0], bytes));
    });
    catalog.tensors.push_back(
        {name,
         dtype ? tensor
               : tensor.storedAs(typeName.toLower(), std::clamp<std::int64_t>(bytes, 0, payload.size()))});
}

Properties safetensorsMetadata(const Json& object)
{
    Properties metadata;
    for (const auto& [key, value] : object.items()) {
        // The format allows only strings here.
        const std::optional<std::int64_t> integer = parseInteger(textOf(value));
        metadata[QString::fromStdString(key)] = integer ? Property(*integer) : propertyFromJson(value);
    }
    return metadata;
}

Catalog scanSafetensors(const Probe& probe, const Task& task)
{
    // A 64-bit length, a JSON header, then the tensors. Listing them needs only the header.
    ByteCursor cursor(probe.bytes);
    const auto length = cursor.readLittleEndian<std::int64_t>();
    if (length > limits::headerBytes) {
        const QString cause = Text::tr("its header is damaged, or past the limit of %1");
        throw Error(cause.arg(byteSizeText(limits::headerBytes)));
    }
    Json header = parseJson(cursor.take(length));
    const ByteRange payload = cursor.remainder();

    Catalog catalog;
    for (const auto& item : header.items()) {
        task.throwIfStopped();
        // A description takes more memory than its entry, so each is freed as soon as it is read.
        if (item.key() != "__metadata__")
            addSafetensor(catalog, QString::fromStdString(item.key()), Json(std::move(item.value())),
                          payload);
        else if (item.value().is_object())
            catalog.metadata = safetensorsMetadata(item.value());
    }

    const QString framework = textOf(member(member(header, "__metadata__"), "format"));
    const bool isChannelsLast = framework == u"tf" || framework == u"flax" || framework == u"mlx";
    catalog.axisOrder = isChannelsLast ? AxisOrder::ChannelsLast : AxisOrder::ChannelsFirst;
    sortByName(catalog);
    assignRoles(catalog);
    findStoredStep(catalog);
    return catalog;
}

bool isSafetensors(const Probe& probe)
{
    const QByteArray& head = probe.head;
    if (head.size() < 9 || head[8] != '{')
        return false;
    // No text has a zero there, and no header is long enough to have anything else.
    const QByteArray next = head.mid(9, 64).trimmed().left(1);
    return (head[7] == '\0' || probe.path().endsWith(u".safetensors"))
        && (next.isEmpty() || next == "\"" || next == "}");
}

} // namespace

Format safetensorsFormat()
{
    return {.name = "safetensors",
            .globs = {"*.safetensors"},
            .recognises = isSafetensors,
            .scan = scanSafetensors};
}

} // namespace tensorscope
