#include "model/tensor/Packed.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/containers/io/ProtobufParse.h"
#include "readers/containers/io/ProtobufWire.h"
#include "readers/formats/onnx/Onnx.h"
#include "readers/formats/onnx/OnnxOutline.h"
#include "readers/formats/onnx/OnnxTensor.h"
#include "readers/formats/onnx/onnx.pb.h"
#include "readers/formats/onnx/ops/Types.h"

namespace tensorscope::onnx {
namespace {

constexpr std::uint64_t keyOf(std::uint64_t field, wire::Type type)
{
    return field << 3 | type;
}

/// The field that holds the values where they are not raw.
int listFieldOf(DType dtype)
{
    using enum DType;
    return dtype == Float32 || dtype == Complex64  ? TensorMessage::kFloatDataFieldNumber
         : dtype == Float64 || dtype == Complex128 ? TensorMessage::kDoubleDataFieldNumber
         : dtype == UInt32 || dtype == UInt64      ? TensorMessage::kUint64DataFieldNumber
         : dtype == Int64                          ? TensorMessage::kInt64DataFieldNumber
         : dtype == String                         ? TensorMessage::kStringDataFieldNumber
                                                   : TensorMessage::kInt32DataFieldNumber;
}

/// There is no signature, but a tensor begins with its sizes and its type, and its values' length fits those.
bool isTensorFile(const Probe& probe)
{
    constexpr std::uint64_t sizeKey = keyOf(TensorMessage::kDimsFieldNumber, wire::Varint);
    constexpr std::uint64_t typeKey = keyOf(TensorMessage::kDataTypeFieldNumber, wire::Varint);
    if (!probe.head.startsWith(char(sizeKey)) && !probe.head.startsWith(char(typeKey)))
        return false;
    ByteCursor cursor{ByteRange(probe.head)};
    Shape shape;
    std::uint64_t key = cursor.readVarint();
    for (; key == sizeKey; key = cursor.readVarint())
        shape.push_back(std::int64_t(cursor.readVarint()));
    const std::optional<DType> dtype = key == typeKey ? dtypeNumbered(cursor.readByte()) : std::nullopt;
    if (!dtype)
        return false;

    const std::int64_t count = elementCount(shape);
    const bool hasName = probe.path().endsWith(u".pb");
    const auto nextKey = [&] { return cursor.position() == probe.bytes.size() ? 0 : cursor.readVarint(); };
    if (key = nextKey(); key == keyOf(TensorMessage::kNameFieldNumber, wire::Delimited)) {
        cursor.skip(std::int64_t(cursor.readVarint()));
        key = nextKey();
    }
    if (key == 0)
        return count == 0 && hasName;
    const auto length = std::int64_t(cursor.readVarint());
    constexpr int rawField = 9;
    if (key == keyOf(rawField, wire::Delimited))
        return length == packedBytes(*dtype, shape)
            && (hasName || cursor.position() + length == probe.bytes.size());
    // The length of a list of integers or strings says little.
    const bool isFixed = *dtype == DType::Float32 || *dtype == DType::Float64 || isComplex(*dtype);
    return key == keyOf(listFieldOf(*dtype), wire::Delimited) && count > 0
        && (isFixed ? length == packedBytes(*dtype, shape) : hasName);
}

Catalog scanTensorFile(const Probe& probe, const Task& task)
{
    TensorMessage message;
    if (!tryParse(outlineOfTensor(probe.bytes, task), message))
        throw Error(Text::tr("the tensor is damaged: its description cannot be read"));
    Catalog catalog{.axisOrder = AxisOrder::ChannelsFirst};
    ModelFiles files{probe.location.parent(), probe.bytes};
    addTensor(catalog, QString::fromStdString(message.name()), message, files);
    return catalog;
}

} // namespace
} // namespace tensorscope::onnx

namespace tensorscope {

Format onnxTensorFormat()
{
    return {.name = Text::tr("ONNX tensor"),
            .globs = {"*.pb"},
            .recognises = onnx::isTensorFile,
            .scan = onnx::scanTensorFile,
            .kind = Part::Kind::Array};
}

} // namespace tensorscope
