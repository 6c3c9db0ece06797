#include "readers/formats/tflite/TfliteTensor.h"

#include "model/core/Numbers.h"
#include "model/tensor/Packed.h"
#include "model/tensor/Sources.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/formats/tflite/tflite_generated.h"
#include "readers/formats/weights/AffineTensor.h"
#include "readers/formats/weights/UnreadableTensors.h"

namespace tensorscope::tflite {
namespace {

std::optional<DType> dtypeNumbered(int number)
{
    using enum DType;
    static const QHash<int, DType> dtypes{
        {0, Float32}, {1, Float16},     {2, Int32},      {3, UInt8}, {4, Int64},     {5, String},
        {6, Bool},    {7, Int16},       {8, Complex64},  {9, Int8},  {10, Float64},  {11, Complex128},
        {12, UInt64}, {15, UInt32},     {16, UInt16},    {17, Int4}, {18, BFloat16}, {19, Int2},
        {20, UInt4},  {21, Float8E4M3}, {22, Float8E5M2}};
    const auto found = dtypes.find(number);
    return found == dtypes.end() ? std::nullopt : std::optional(*found);
}

const Buffer* bufferOf(const TensorTable& table, const Outline& outline)
{
    const auto* buffers = outline.model().buffers();
    return buffers && table.buffer() < buffers->size() ? buffers->Get(table.buffer()) : nullptr;
}

ByteRange storedBytesOf(const TensorTable& table, const Outline& outline)
{
    if (table.external_buffer() != 0)
        throw Error(Text::tr("its values are in another file, which is not read"));
    const Buffer* buffer = bufferOf(table, outline);
    if (!buffer)
        throw Error(Text::tr("the model is damaged: it has no buffer %1").arg(table.buffer()));
    if (buffer->offset() > 1)
        return outline.file().slice(std::int64_t(buffer->offset()), std::int64_t(buffer->size()));
    return outline.bytesAt(buffer->data()->Data(), buffer->data()->size());
}

Shape shapeFrom(const flatbuffers::Vector<std::int32_t>* sizes)
{
    if (sizes && sizes->size() > limits::rank)
        throw Error(Text::tr("a tensor is past the limit of %1 axes").arg(limits::rank));
    return sizes ? Shape(sizes->begin(), sizes->end()) : Shape();
}

/// A count, where each begins and the last ends, and then their bytes.
Tensor stringsIn(const ByteRange& bytes)
{
    ByteCursor cursor(bytes);
    const std::int64_t count = cursor.readLittleEndian<std::int32_t>();
    if (count > limits::expandedValues)
        throw Error(
            Text::tr("the tensor is past the limit of %1 strings").arg(groupedText(limits::expandedValues)));
    const QByteArray all = bytes.readAll(limits::headerBytes);
    QByteArrayList strings;
    for (std::int64_t start = cursor.readLittleEndian<std::int32_t>(); strings.size() < count;) {
        const std::int64_t end = cursor.readLittleEndian<std::int32_t>();
        if (start < 0 || end < start || end > all.size())
            throw Error(Text::tr("the tensor is damaged: a string lies outside it"));
        strings << all.sliced(start, end - start);
        start = end;
    }
    return stringTensor({strings.size()}, strings);
}

Tensor storedValues(DType dtype, const Shape& shape, const ByteRange& bytes)
{
    if (dtype == DType::String) {
        return deferredTensor(dtype, shape, bytes.path(), [bytes](const Task&) { return stringsIn(bytes); })
            .storedAs({}, bytes.size());
    }
    if (bytes.size() < packedBytes(dtype, shape))
        throw Error(Text::tr("the model is damaged: its buffer is too short for its shape"));
    // Early converters gave each integer of 4 bits a byte.
    return bytes.size() == elementCount(shape) * elementSize(dtype) ? denseTensor(dtype, shape, bytes)
                                                                    : packedTensor(dtype, shape, bytes);
}

Tensor dequantized(const Tensor& integers, const Quantization& quantization, const Outline& outline)
{
    if (quantization.details_type() != 0)
        throw Error(Text::tr("it is quantized by blocks, or in a way of its own, which is not decoded"));
    const std::int64_t count = quantization.scale()->size();
    // Some old converters left a depthwise kernel's axis on its bias.
    const std::int64_t axis = integers.rank() == 1 ? 0 : quantization.quantized_dimension();
    const std::int64_t zeroCount = quantization.zero_point() ? quantization.zero_point()->size() : 0;
    if ((count > 1 && (axis < 0 || axis >= integers.rank() || integers.shape()[axis] != count))
        || (zeroCount > 1 && zeroCount != count))
        throw Error(Text::tr("the model is damaged: its scales do not fit its shape"));

    const Tensor scales =
        denseTensor(DType::Float32, {count}, outline.bytesAt(quantization.scale()->Data(), 4 * count));
    const ByteRange zeroBytes = zeroCount == 0
                                  ? ByteRange(QByteArray(8, 0))
                                  : outline.bytesAt(quantization.zero_point()->Data(), 8 * zeroCount);
    const Tensor zeros = stridedTensor(DType::Int64, {count}, {zeroCount == count ? 1 : 0}, zeroBytes);
    return affineTensor(integers, scales, zeros, count > 1 ? cStrides(integers.shape())[axis] : 1);
}

} // namespace

bool isConstant(const TensorTable& table, const Outline& outline)
{
    const Buffer* buffer = bufferOf(table, outline);
    if (table.external_buffer() != 0 || !buffer)
        return table.external_buffer() != 0 || table.buffer() != 0;
    return buffer->offset() > 1 ? buffer->size() > 0 : buffer->data() && buffer->data()->size() > 0;
}

Shape declaredShape(const TensorTable& table)
{
    const bool hasSignature = table.shape_signature() && table.shape_signature()->size() > 0;
    Shape shape = shapeFrom(hasSignature ? table.shape_signature() : table.shape());
    for (std::int64_t& size : shape)
        size = std::max(size, unknownSize);
    return shape;
}

void addConstant(Catalog& catalog, const QString& name, const TensorTable& table, const Outline& outline)
{
    const std::optional<DType> stored = dtypeNumbered(table.type());
    const DType dtype = stored.value_or(DType::Float32);
    const Shape shape = shapeFrom(table.shape());
    const Quantization* quantization = table.quantization();
    const bool isQuantized = isInteger(dtype) && quantization
                          && (quantization->details_type() != 0
                              || (quantization->scale() && quantization->scale()->size() > 0));

    const Tensor tensor = tensorOrUnreadable(catalog, name, isQuantized ? DType::Float32 : dtype, shape, [&] {
        if (!stored)
            throw Error(Text::tr("its type, number %1, is not supported").arg(table.type()));
        if (table.sparsity())
            throw Error(Text::tr("it is stored as a sparse tensor, which is not decoded"));
        const Tensor values = storedValues(dtype, shape, storedBytesOf(table, outline));
        return isQuantized ? dequantized(values, *quantization, outline) : values;
    });
    const bool isWeight = isQuantized || (stored && !isInteger(dtype) && dtype != DType::String);
    catalog.tensors.push_back(
        {.name = name,
         .tensor = isQuantized ? tensor.storedAs('q' + dtypeName(dtype), packedBytes(dtype, shape))
                 : stored      ? tensor
                               : tensor.storedAs(QString("type %1").arg(table.type()), 0),
         .role = isWeight ? Role::Trainable : Role::Other});
}

} // namespace tensorscope::tflite
