#include "readers/formats/tensorflow/wire/TensorMessage.h"

#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/formats/tensorflow/proto/tensor.pb.h"

#include <QFloat16>

namespace tensorscope::tf {
namespace {

using Proto = pb::TensorProto;

struct TypeFacts {
    int dataType;
    DType dtype;
    /// The typed field that holds its values, where `tensor_content` does not.
    int field;
    const char* quantizedName = nullptr;
};

constexpr TypeFacts typeFacts[] = {
    {pb::DT_FLOAT, DType::Float32, Proto::kFloatValFieldNumber},
    {pb::DT_DOUBLE, DType::Float64, Proto::kDoubleValFieldNumber},
    {pb::DT_INT32, DType::Int32, Proto::kIntValFieldNumber},
    {pb::DT_UINT8, DType::UInt8, Proto::kIntValFieldNumber},
    {pb::DT_INT16, DType::Int16, Proto::kIntValFieldNumber},
    {pb::DT_INT8, DType::Int8, Proto::kIntValFieldNumber},
    {pb::DT_STRING, DType::String, Proto::kStringValFieldNumber},
    {pb::DT_COMPLEX64, DType::Complex64, Proto::kScomplexValFieldNumber},
    {pb::DT_INT64, DType::Int64, Proto::kInt64ValFieldNumber},
    {pb::DT_BOOL, DType::Bool, Proto::kBoolValFieldNumber},
    {pb::DT_QINT8, DType::Int8, Proto::kIntValFieldNumber, "qint8"},
    {pb::DT_QUINT8, DType::UInt8, Proto::kIntValFieldNumber, "quint8"},
    {pb::DT_QINT32, DType::Int32, Proto::kIntValFieldNumber, "qint32"},
    {pb::DT_BFLOAT16, DType::BFloat16, Proto::kHalfValFieldNumber},
    {pb::DT_QINT16, DType::Int16, Proto::kIntValFieldNumber, "qint16"},
    {pb::DT_QUINT16, DType::UInt16, Proto::kIntValFieldNumber, "quint16"},
    {pb::DT_UINT16, DType::UInt16, Proto::kIntValFieldNumber},
    {pb::DT_COMPLEX128, DType::Complex128, Proto::kDcomplexValFieldNumber},
    {pb::DT_HALF, DType::Float16, Proto::kHalfValFieldNumber},
    {pb::DT_UINT32, DType::UInt32, Proto::kUint32ValFieldNumber},
    {pb::DT_UINT64, DType::UInt64, Proto::kUint64ValFieldNumber},
    {pb::DT_FLOAT8_E5M2, DType::Float8E5M2, Proto::kFloat8ValFieldNumber},
    {pb::DT_FLOAT8_E4M3FN, DType::Float8E4M3, Proto::kFloat8ValFieldNumber},
    {pb::DT_FLOAT8_E4M3FNUZ, DType::Float8E4M3Fnuz, Proto::kFloat8ValFieldNumber},
    {pb::DT_FLOAT8_E4M3B11FNUZ, DType::Float8E4M3B11Fnuz, Proto::kFloat8ValFieldNumber},
    {pb::DT_FLOAT8_E5M2FNUZ, DType::Float8E5M2Fnuz, Proto::kFloat8ValFieldNumber},
    {pb::DT_FLOAT4_E2M1FN, DType::Float4E2M1, Proto::kFloat8ValFieldNumber},
    {pb::DT_INT4, DType::Int4, Proto::kIntValFieldNumber},
    {pb::DT_UINT4, DType::UInt4, Proto::kIntValFieldNumber},
    {pb::DT_INT2, DType::Int2, Proto::kIntValFieldNumber},
    {pb::DT_UINT2, DType::UInt2, Proto::kIntValFieldNumber},
};

/// Adding 100 to a type gives a reference to it.
int withoutReference(int dataType)
{
    return dataType > 100 ? dataType - 100 : dataType;
}

const TypeFacts* factsOf(int dataType)
{
    const auto* found = std::ranges::find(typeFacts, withoutReference(dataType), &TypeFacts::dataType);
    return found == std::end(typeFacts) ? nullptr : found;
}

/// Fewer values than the shape has room for: the last one repeats, and none at all means zeros.
class PaddedSource : public TensorSource {
public:
    explicit PaddedSource(Tensor values)
        : m_values(std::move(values))
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        const int bytesEach = elementSize(m_values.dtype());
        const std::int64_t stored = std::clamp<std::int64_t>(m_values.size() - first, 0, count);
        if (stored > 0)
            m_values.readRun(first, stored, out);
        std::vector<std::byte> last(bytesEach);
        if (stored < count && m_values.size() > 0)
            m_values.readRun(m_values.size() - 1, 1, last.data());
        for (std::int64_t index = stored; index < count; ++index)
            std::ranges::copy(last, out + index * bytesEach);
    }

private:
    Tensor m_values;
};

/// The first `bytesEach` bytes of each value, which for little-endian integers is a narrowing cast.
template <class Values>
ByteRange lowBytes(const Values& values, int bytesEach = sizeof(typename Values::value_type))
{
    QByteArray bytes(qsizetype(values.size()) * bytesEach, Qt::Uninitialized);
    char* out = bytes.data();
    for (const auto value : values) {
        std::memcpy(out, &value, bytesEach);
        out += bytesEach;
    }
    return ByteRange(std::move(bytes));
}

/// TensorFlow stores the 16 bits themselves, and PyTorch those of the same value as a float32. Only zero is
/// small enough to be taken for the one when it is the other.
std::uint16_t halfBits(DType dtype, std::uint32_t stored)
{
    if (stored <= 0xffff)
        return std::uint16_t(stored);
    return dtype == DType::BFloat16 ? std::uint16_t(stored >> 16)
                                    : std::bit_cast<std::uint16_t>(qfloat16(std::bit_cast<float>(stored)));
}

ByteRange halfElements(const Proto& message, DType dtype)
{
    std::vector<std::uint16_t> halves(message.half_val_size());
    std::ranges::transform(message.half_val(), halves.begin(),
                           [dtype](std::uint32_t stored) { return halfBits(dtype, stored); });
    return lowBytes(halves);
}

/// PyTorch puts uint8 where TensorFlow puts uint32.
bool takesField(const TypeFacts& facts, int field)
{
    return field == facts.field || (facts.dtype == DType::UInt8 && field == Proto::kUint32ValFieldNumber);
}

ByteRange typedElements(const Proto& message, const TypeFacts& facts)
{
    if (!message.uint32_val().empty() && takesField(facts, Proto::kUint32ValFieldNumber))
        return lowBytes(message.uint32_val(), elementSize(facts.dtype));
    switch (facts.field) {
    case Proto::kFloatValFieldNumber:
        return lowBytes(message.float_val());
    case Proto::kDoubleValFieldNumber:
        return lowBytes(message.double_val());
    case Proto::kIntValFieldNumber:
        return lowBytes(message.int_val(), elementSize(facts.dtype));
    case Proto::kScomplexValFieldNumber:
        return lowBytes(message.scomplex_val());
    case Proto::kInt64ValFieldNumber:
        return lowBytes(message.int64_val());
    case Proto::kBoolValFieldNumber:
        return lowBytes(message.bool_val());
    case Proto::kDcomplexValFieldNumber:
        return lowBytes(message.dcomplex_val());
    case Proto::kHalfValFieldNumber:
        return halfElements(message, facts.dtype);
    case Proto::kUint32ValFieldNumber:
        return lowBytes(message.uint32_val());
    case Proto::kUint64ValFieldNumber:
        return lowBytes(message.uint64_val());
    default:
        return lowBytes(message.float8_val());
    }
}

ByteRange unpackVarints(const ByteRange& packed, DType dtype)
{
    const int bytesEach = elementSize(dtype);
    const bool holdsHalves = !isInteger(dtype);
    QByteArray elements;
    for (ByteCursor cursor(packed); !cursor.atEnd();) {
        const std::uint64_t stored = cursor.readVarint();
        const std::uint64_t value = holdsHalves ? halfBits(dtype, std::uint32_t(stored)) : stored;
        elements.append(reinterpret_cast<const char*>(&value), bytesEach);
        if (elements.size() > limits::inflatedBytes)
            throw Error(
                Text::tr("the tensor passes the limit of %1").arg(byteSizeText(limits::inflatedBytes)));
    }
    return ByteRange(std::move(elements));
}

Error wrongValueCount(std::int64_t count, const Shape& shape)
{
    return Error(Text::tr("the tensor is damaged: it has %1 values for the shape %2")
                     .arg(groupedText(count), shapeText(shape)));
}

Tensor filledWith(const ByteRange& elements, DType dtype, const Shape& shape, bool mayBeShort)
{
    const std::int64_t count = elements.size() / elementSize(dtype);
    const std::int64_t needed = elementCount(shape);
    if (elements.size() == needed * elementSize(dtype))
        return denseTensor(dtype, shape, elements);
    if (count >= needed || !mayBeShort)
        throw wrongValueCount(count, shape);
    return {dtype, shape, std::make_shared<PaddedSource>(denseTensor(dtype, {count}, elements))};
}

Tensor stringsOf(const Proto& message, const Shape& shape, const QString& path, bool mayBeShort)
{
    const std::int64_t needed = elementCount(shape);
    const int count = message.string_val_size();
    if (count > needed || (count < needed && (!mayBeShort || needed > limits::expandedValues)))
        throw wrongValueCount(count, shape);
    QByteArrayList strings;
    for (const std::string& string : message.string_val())
        strings << QByteArray::fromStdString(string);
    if (count == needed)
        return stringTensor(shape, std::move(strings));
    // A few bytes can ask for millions of repeats, so they are made only when read.
    return deferredTensor(DType::String, shape, path, [strings, shape, needed](const Task&) {
        QByteArrayList padded = strings;
        padded.resize(needed, strings.value(strings.size() - 1));
        return stringTensor(shape, std::move(padded));
    });
}

Tensor valuesOf(const Proto& message, int dataType, const Shape& shape, const ByteRange& bytes,
                bool mayBeShort)
{
    const DType dtype = requireDtype(dataType);
    const TypeFacts& facts = *factsOf(dataType);
    if (dtype == DType::String)
        return stringsOf(message, shape, bytes.path(), mayBeShort);
    if (!message.tensor_content().empty())
        return filledWith(ByteRange(QByteArray::fromStdString(message.tensor_content())), dtype, shape,
                          false);
    if (message.left_in_file().empty())
        return filledWith(typedElements(message, facts), dtype, shape, mayBeShort);

    const Proto::Extent& extent = message.left_in_file(0);
    const bool isContent = extent.field() == Proto::kTensorContentFieldNumber;
    if (message.left_in_file_size() > 1 || (!isContent && !takesField(facts, extent.field())))
        throw Error(Text::tr("the tensor is damaged: its values do not match its type"));
    const ByteRange stored = bytes.slice(extent.offset(), extent.size());
    const bool isVarints = isInteger(dtype) || facts.field == Proto::kHalfValFieldNumber;
    if (isContent || !isVarints)
        return filledWith(stored, dtype, shape, mayBeShort && !isContent);
    return deferredTensor(dtype, shape, bytes.path(), [=](const Task&) {
        return filledWith(unpackVarints(stored, dtype), dtype, shape, mayBeShort);
    });
}

} // namespace

std::optional<DType> dtypeOfCode(int dataType)
{
    const TypeFacts* facts = factsOf(dataType);
    return facts ? std::optional(facts->dtype) : std::nullopt;
}

QString dataTypeName(int dataType)
{
    if (const TypeFacts* facts = factsOf(dataType))
        return facts->quantizedName ? facts->quantizedName : dtypeName(facts->dtype);
    const QString name = QString::fromStdString(pb::DataType_Name(pb::DataType(withoutReference(dataType))));
    return name.isEmpty() ? QString::number(dataType) : name.mid(3).toLower();
}

DType requireDtype(int dataType)
{
    if (const std::optional<DType> dtype = dtypeOfCode(dataType))
        return *dtype;
    throw Error(Text::tr("values of the type %1 cannot be shown").arg(dataTypeName(dataType)));
}

Tensor withTypeName(const Tensor& tensor, int dataType)
{
    const TypeFacts* facts = factsOf(dataType);
    return facts && facts->quantizedName ? tensor.storedAs(facts->quantizedName, tensor.storedBytes())
                                         : tensor;
}

Shape shapeFrom(const pb::TensorShape& shape)
{
    if (shape.dim_size() > limits::rank)
        throw Error(Text::tr("a rank of %1 is past the limit of %2").arg(shape.dim_size()).arg(limits::rank));
    Shape sizes;
    for (const pb::TensorShape::Dim& dim : shape.dim())
        sizes.push_back(std::max(dim.size(), unknownSize));
    return sizes;
}

Tensor tensorFrom(const pb::TensorProto& message, const ByteRange& bytes)
{
    const Shape shape = shapeFrom(message.tensor_shape());
    return withTypeName(valuesOf(message, message.dtype(), shape, bytes, true), message.dtype());
}

Tensor tensorFromValues(const pb::TensorProto& message, int dataType, const Shape& shape,
                        const ByteRange& bytes)
{
    return valuesOf(message, dataType, shape, bytes, false);
}

} // namespace tensorscope::tf
