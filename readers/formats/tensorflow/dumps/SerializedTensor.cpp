#include "readers/containers/io/ByteCursor.h"
#include "readers/formats/tensorflow/dumps/DumpFormats.h"
#include "readers/formats/tensorflow/proto/tensor.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"
#include "readers/formats/tensorflow/wire/TensorMessage.h"

namespace tensorscope::tf {
namespace {

bool startsWithTensor(ByteCursor cursor, std::int64_t size)
{
    cursor.skip(1);
    const std::optional<DType> dtype = dtypeOfCode(cursor.readByte());
    if (!dtype || cursor.readByte() != 0x12)
        return false;
    const QByteArray encodedShape = cursor.take(std::int64_t(cursor.readVarint()), 1024);
    pb::TensorShape shape;
    if (!tryParse(viewOf(encodedShape), shape) || shape.dim().empty() != encodedShape.isEmpty())
        return false;
    const std::int64_t count = elementCount(shapeFrom(shape));
    if (cursor.position() == size)
        return count == 0;

    const std::uint64_t key = cursor.readVarint();
    const auto length = std::int64_t(cursor.readVarint());
    const std::uint64_t field = key >> 3;
    if ((key & 7) != 2 || (dtype == DType::String) != (field == pb::TensorProto::kStringValFieldNumber))
        return false;
    // A file that is cut off still says what it should hold.
    if (field == pb::TensorProto::kTensorContentFieldNumber)
        return length == count * elementSize(*dtype);
    return dtype == DType::String || length == size - cursor.position();
}

Catalog scanSerializedTensor(const Probe& probe, const Task& task)
{
    pb::TensorProto message;
    parseOutline(probe.bytes, message, Text::tr("the tensor"), task);
    return {.tensors = {{.tensor = tensorFrom(message, probe.bytes)}}, .axisOrder = AxisOrder::ChannelsLast};
}

} // namespace

bool isSerializedTensor(std::string_view head, std::int64_t size)
{
    if (head.size() < 4 || head[0] != '\x08' || head[2] != '\x12')
        return false;
    const ByteRange bytes(QByteArray::fromRawData(head.data(), std::ssize(head)));
    return attemptParsing([&] { return startsWithTensor(ByteCursor(bytes), size); }).value_or(false);
}

Format serializedTensorFormat()
{
    return {
        .name = Text::tr("Serialized TensorFlow tensor"),
        .globs = {"*.tensor"},
        .recognises =
            [](const Probe& probe) { return isSerializedTensor(viewOf(probe.head), probe.bytes.size()); },
        .scan = scanSerializedTensor,
        .kind = Part::Kind::Array,
    };
}

} // namespace tensorscope::tf
