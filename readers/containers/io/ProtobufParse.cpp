#include "readers/containers/io/ProtobufParse.h"

#include "model/core/Error.h"
#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "readers/containers/io/ProtobufWire.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/message.h>

namespace tensorscope {
namespace {

namespace protobuf = google::protobuf;

/// Whether it is one number of a list. With another wire type than its own, it would be an unknown field.
bool isListedNumber(std::uint32_t key, const protobuf::FieldDescriptor* field)
{
    using Field = protobuf::FieldDescriptor;
    if (!field || !field->is_packable())
        return false;
    if (field->type() == Field::TYPE_FLOAT)
        return (key & 7) == wire::Fixed32;
    return (key & 7) == (field->type() == Field::TYPE_DOUBLE ? wire::Fixed64 : wire::Varint);
}

/// Counts a message's fields at every depth, but for lists of numbers, which take little more than their
/// bytes.
class PartCounter {
public:
    explicit PartCounter(std::string_view bytes)
        : m_input(reinterpret_cast<const std::uint8_t*>(bytes.data()), int(bytes.size()))
    {
        m_input.PushLimit(int(bytes.size()));
    }

    /// False if the bytes are no message.
    bool countMessage(const protobuf::Descriptor& type)
    {
        while (m_input.BytesUntilLimit() > 0) {
            const std::uint32_t key = m_input.ReadTag();
            const protobuf::FieldDescriptor* field = type.FindFieldByNumber(int(key >> 3));
            const bool isDelimited = (key & 7) == wire::Delimited;
            if (!isListedNumber(key, field))
                countPart();
            if (key == 0 || !(isDelimited ? countDelimited(field) : skipNumber(key)))
                return false;
        }
        return true;
    }

private:
    void countPart()
    {
        if (++m_parts > limits::expandedValues)
            throw Error(
                Text::tr("a message is past the limit of %1 parts").arg(groupedText(limits::expandedValues)));
    }

    bool countDelimited(const protobuf::FieldDescriptor* field)
    {
        int size = 0;
        if (!m_input.ReadVarintSizeAsInt(&size) || size > m_input.BytesUntilLimit())
            return false;
        if (!field || !field->message_type())
            return m_input.Skip(size);
        const auto [outerLimit, depthLeft] = m_input.IncrementRecursionDepthAndPushLimit(size);
        if (depthLeft < 0 || !countMessage(*field->message_type()))
            return false;
        m_input.PopLimit(outerLimit);
        m_input.DecrementRecursionDepth();
        return true;
    }

    bool skipNumber(std::uint32_t key)
    {
        std::uint64_t number = 0;
        switch (key & 7) {
        case wire::Varint:
            return m_input.ReadVarint64(&number);
        case wire::Fixed64:
            return m_input.Skip(8);
        case wire::Fixed32:
            return m_input.Skip(4);
        default:
            return false;
        }
    }

    protobuf::io::CodedInputStream m_input;
    std::int64_t m_parts = 0;
};

} // namespace

bool tryParse(std::string_view bytes, protobuf::Message& message)
{
    constexpr std::int64_t fewestBytesOfPart = 2;
    if (std::ssize(bytes) > limits::inflatedBytes)
        return false;
    const bool mayPassLimit = std::ssize(bytes) > fewestBytesOfPart * limits::expandedValues;
    if (mayPassLimit && !PartCounter(bytes).countMessage(*message.GetDescriptor()))
        return false;
    return message.ParseFromArray(bytes.data(), int(bytes.size()));
}

} // namespace tensorscope
