#include "readers/formats/onnx/OnnxTensor.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/tensor/Packed.h"
#include "model/tensor/Sources.h"
#include "readers/containers/io/ProtobufParse.h"
#include "readers/formats/onnx/onnx.pb.h"
#include "readers/formats/onnx/ops/Types.h"
#include "readers/formats/weights/UnreadableTensors.h"

namespace tensorscope::onnx {
namespace {

ByteRange externalBytes(const TensorMessage& message, ModelFiles& files)
{
    QHash<QString, QString> place;
    for (const Pair& pair : message.external_data())
        place.insert(QString::fromStdString(pair.key()), QString::fromStdString(pair.value()));
    const QString name = place.value("location");
    if (!files.external.contains(name)) {
        const Location data = files.folder.checkedChild(name);
        if (!data.isFile())
            throw Error::unfinished(Text::tr("its external data, %1, is missing").arg(name));
        files.external.insert(name, data.bytes());
    }
    return files.external[name].from(parseInteger(place.value("offset", "0")).value_or(-1));
}

/// The low `size` bytes of each. A small type is stored in a wider field, a float16 as its bits, and a
/// type of 2 or 4 bits as its packed bytes.
template <class Field>
void appendNarrowed(QByteArray& bytes, const Field& values, int size)
{
    for (const auto value : values)
        bytes.append(reinterpret_cast<const char*>(&value), std::min<qsizetype>(size, sizeof value));
}

Tensor typedValues(DType dtype, const Shape& shape, const ByteRange& serialized)
{
    const QByteArray input = serialized.readAll(limits::inflatedBytes);
    TensorMessage message;
    if (!tryParse({input.constData(), std::size_t(input.size())}, message))
        throw Error(Text::tr("the tensor is damaged: its values cannot be read"));
    if (dtype == DType::String) {
        QByteArrayList strings;
        for (const std::string& string : message.string_data())
            strings << QByteArray::fromStdString(string);
        return stringTensor({strings.size()}, strings);
    }
    QByteArray bytes;
    appendNarrowed(bytes, message.float_data(), elementSize(dtype));
    appendNarrowed(bytes, message.double_data(), elementSize(dtype));
    appendNarrowed(bytes, message.int32_data(), elementSize(dtype));
    appendNarrowed(bytes, message.int64_data(), elementSize(dtype));
    appendNarrowed(bytes, message.uint64_data(), elementSize(dtype));
    return packedTensor(dtype, shape, ByteRange(bytes, serialized.path()));
}

} // namespace

Tensor tensorOf(const TensorMessage& message, ModelFiles& files)
{
    const ByteRange& file = files.model;
    const std::optional<DType> dtype = dtypeNumbered(message.data_type());
    const Shape shape(message.dims().begin(), message.dims().end());
    if (!dtype)
        throw Error(Text::tr("its type, number %1, is not supported").arg(message.data_type()));
    if (*dtype != DType::String && message.data_location() == 1)
        return packedTensor(*dtype, shape, externalBytes(message, files));
    if (*dtype != DType::String && message.has_raw_offset())
        return packedTensor(*dtype, shape, file.slice(message.raw_offset(), message.raw_size()));
    const ByteRange whole = file.slice(message.message_offset(), message.message_size());
    return deferredTensor(*dtype, shape, file.path(),
                          [=](const Task&) { return typedValues(*dtype, shape, whole); })
        .storedAs({}, packedBytes(*dtype, shape));
}

void addTensor(Catalog& catalog, const QString& name, const TensorMessage& message, ModelFiles& files)
{
    const std::optional<DType> dtype = dtypeNumbered(message.data_type());
    const Shape shape(message.dims().begin(), message.dims().end());
    const Tensor tensor = tensorOrUnreadable(catalog, name, dtype.value_or(DType::Float32), shape,
                                             [&] { return tensorOf(message, files); });
    catalog.tensors.push_back(
        {name, dtype ? tensor : tensor.storedAs(QString("type %1").arg(message.data_type()), 0)});
}

} // namespace tensorscope::onnx
