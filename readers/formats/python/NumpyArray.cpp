#include "readers/formats/python/NumpyArray.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/tensor/Gather.h"
#include "model/tensor/Sources.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/UnreadableTensors.h"

#include <QtEndian>

#include <numeric>

namespace tensorscope {
namespace {

/// One field of every record, packed together.
class FieldBytes : public ByteSource {
public:
    FieldBytes(ByteRange records, std::int64_t recordBytes, std::int64_t offset, std::int64_t fieldBytes)
        : m_records(std::move(records))
        , m_shape{m_records.size() / std::max<std::int64_t>(recordBytes, 1), fieldBytes}
        , m_strides{recordBytes, 1}
        , m_offset(offset)
    {
    }

    std::int64_t size() const override { return m_shape[0] * m_shape[1]; }
    QString path() const override { return m_records.path(); }
    bool hasRandomAccess() const override { return m_records.hasRandomAccess(); }

    void read(std::int64_t offset, std::int64_t count, std::byte* out) const override
    {
        const FetchRun fetch = [this](std::int64_t first, std::int64_t length, std::byte* run) {
            m_records.read(m_offset + first, length, run);
        };
        for (const Region& region : regionsOfRun(m_shape, offset, count)) {
            gatherRegion(region, m_strides, 1, fetch, out);
            out += elementCount(shapeOf(region));
        }
    }

private:
    ByteRange m_records;
    Shape m_shape;
    Shape m_strides;
    std::int64_t m_offset;
};

/// Fixed-width bytes or UTF-32, padded with zeros.
QByteArray stringElement(const char* element, const NumpyType& type)
{
    QByteArray text(element, type.bytes);
    if (type.kind == 'U') {
        std::u32string units(type.bytes / 4, 0);
        if (type.order == std::endian::big)
            qFromBigEndian<quint32>(element, std::ssize(units), units.data());
        else
            qFromLittleEndian<quint32>(element, std::ssize(units), units.data());
        text = QString::fromStdU32String(units).toUtf8();
    }
    while (type.kind != 'V' && text.endsWith('\0'))
        text.chop(1);
    return text;
}

/// x86's 80-bit format: 64 bits of significand, then the sign and 15 bits of exponent.
double extendedElement(const char* element)
{
    const auto significand = qFromLittleEndian<quint64>(element);
    const auto top = qFromLittleEndian<quint16>(element + 8);
    const int exponent = top & 0x7fff;
    if (exponent == 0x7fff && significand << 1 != 0)
        return std::numeric_limits<double>::quiet_NaN();
    return std::ldexp(double(significand), exponent - 16383 - 63) * (top >> 15 != 0 ? -1 : 1);
}

DType dtypeRead(const NumpyType& type)
{
    const DType extended = type.kind == 'f' ? DType::Float64 : DType::Complex128;
    return type.dtype.value_or(type.kind == 'f' || type.kind == 'c' ? extended : DType::String);
}

Tensor convertedElements(const NumpyType& type, const ByteRange& data, std::int64_t count)
{
    const QByteArray bytes = data.readAll(limits::inflatedBytes);
    if (dtypeRead(type) == DType::String) {
        if (count > limits::expandedValues)
            throw Error(
                Text::tr("it is past the limit of %1 strings").arg(groupedText(limits::expandedValues)));
        QByteArrayList strings;
        for (std::int64_t index = 0; index < count; ++index)
            strings << stringElement(bytes.constData() + index * type.bytes, type);
        return stringTensor({count}, std::move(strings));
    }
    const auto numbers = std::make_shared<std::vector<double>>();
    for (qsizetype offset = 0; offset < bytes.size(); offset += 16)
        numbers->push_back(extendedElement(bytes.constData() + offset));
    return memoryTensor(dtypeRead(type), {count}, numbers, numbers->data(), count);
}

/// The axes beyond `axes` are those of a field's own value, which are in order.
Tensor elementsTensor(const NumpyType& type, const Shape& shape, std::vector<int> axes, const ByteRange& data)
{
    const std::int64_t count = elementCount(shape);
    const ByteRange bytes = data.slice(0, NumpyArray{type, shape}.byteCount());
    const auto convert = [=](const Task&) { return convertedElements(type, bytes, count); };
    Tensor flat = type.dtype ? denseTensor(*type.dtype, {count}, bytes, type.order)
                             : deferredTensor(dtypeRead(type), {count}, bytes.path(), convert);
    if (std::ranges::is_sorted(axes))
        return reshaped(flat, shape).storedAs(type.storedName, bytes.size());

    // Reading across the stored order would inflate a compressed array over and over.
    if (type.dtype && !bytes.hasRandomAccess()) {
        flat = deferredTensor(*type.dtype, {count}, bytes.path(), [=](const Task&) {
            return denseTensor(*type.dtype, {count}, ByteRange(bytes.readAll(limits::inflatedBytes)),
                               type.order);
        });
    }
    while (axes.size() < shape.size())
        axes.push_back(int(axes.size()));
    Shape storedShape(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        storedShape[axes[axis]] = shape[axis];
    return transposed(reshaped(flat, storedShape), axes).storedAs(type.storedName, bytes.size());
}

} // namespace

void addNumpyArray(Catalog& catalog, const QString& name, const NumpyArray& array)
{
    if (array.type.kind == 'O')
        throw Error(Text::tr("structured arrays that hold Python objects are not supported"));
    if (array.type.fields.empty()) {
        const auto make = [&] { return elementsTensor(array.type, array.shape, array.axes, array.data); };
        catalog.tensors.push_back(
            {name, tensorOrUnreadable(catalog, name, dtypeRead(array.type), array.shape, make)});
        return;
    }
    for (const NumpyField& field : array.type.fields) {
        const std::int64_t bytes = NumpyArray{field.type, field.shape}.byteCount();
        if (field.offset < 0 || field.offset > array.type.bytes - bytes)
            throw Error(Text::tr("the array is damaged: its field \"%1\" does not fit").arg(field.name));
        const auto data = std::make_shared<FieldBytes>(array.data, array.type.bytes, field.offset, bytes);
        NumpyArray column{field.type, array.shape, array.axes, ByteRange(data)};
        column.shape.insert(column.shape.end(), field.shape.begin(), field.shape.end());
        addNumpyArray(catalog, joinedName(name, field.name), column);
    }
}

NumpyType numpyType(const QString& code)
{
    static const QHash<char, QString> families{{'i', "int"}, {'u', "uint"}, {'f', "float"}, {'c', "complex"}};

    const bool hasOrder = !code.isEmpty() && QStringView(u"<>|=").contains(code.front());
    const QString rest = code.mid(hasOrder ? 1 : 0);
    NumpyType type{.kind = rest.isEmpty() ? '\0' : rest.front().toLatin1(),
                   .bytes = rest.mid(1).section('[', 0, 0).toInt(),
                   .order = code.startsWith('>') ? std::endian::big : std::endian::little};
    const QString sizedName = families.value(type.kind) + QString::number(type.bytes * 8);

    if (type.kind == 'b' && type.bytes == 1) {
        type.dtype = DType::Bool;
    } else if (code == u"<V2") {
        // How NumPy saves ml_dtypes' bfloat16. Its own opaque bytes have no order, and are `|V2`.
        type.dtype = DType::BFloat16;
    } else if (code == u"<f1") {
        type.dtype = DType::Float8E5M2;
    } else if (code == u"<V1") {
        throw Error(
            Text::tr("NumPy saved its ml_dtypes type of one byte without saying which it is; read it as a "
                     "raw dump, with --dtype, --shape and --offset"));
    } else if ((type.kind == 'M' || type.kind == 'm') && type.bytes == 8) {
        type.dtype = DType::Int64;
        type.storedName = (type.kind == 'M' ? "datetime64" : "timedelta64") + rest.mid(2);
    } else if ((sizedName == u"float128" || sizedName == u"complex256")
               && type.order == std::endian::little) {
        type.storedName = sizedName;
    } else if (type.bytes >= 0 && QByteArray("USVO").contains(type.kind)) {
        type.bytes *= type.kind == 'U' ? 4 : 1;
    } else {
        type.dtype = dtypeNamed(sizedName);
        if (!type.dtype)
            throw Error(Text::tr("the dtype \"%1\" is not supported").arg(code));
    }
    return type;
}

std::int64_t NumpyArray::byteCount() const
{
    constexpr std::int64_t mostBytes = limits::elements * 32;
    const std::int64_t count = elementCount(shape);
    if (type.bytes < 0 || (count > 0 && type.bytes > mostBytes / count))
        throw Error(Text::tr("the array's size is past the limit of %1").arg(byteSizeText(mostBytes)));
    return count * type.bytes;
}

std::vector<int> axesInOrder(const Shape& shape, bool isFortran)
{
    std::vector<int> axes(isFortran ? shape.size() : 0);
    std::iota(axes.rbegin(), axes.rend(), 0);
    return axes;
}

} // namespace tensorscope
