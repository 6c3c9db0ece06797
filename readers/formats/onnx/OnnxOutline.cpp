#include "readers/formats/onnx/OnnxOutline.h"

#include "model/core/Numbers.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/containers/io/ProtobufWire.h"

namespace tensorscope::onnx {
namespace {

using namespace wire;

enum class Message { Model, Function, Graph, NodeMessage, Attribute, Tensor };

/// The messages that lead to tensors.
std::optional<Message> innerMessage(Message outer, std::uint64_t field)
{
    if ((outer == Message::Model && field == 7) || (outer == Message::Attribute && field == 6))
        return Message::Graph;
    if ((outer == Message::Graph || outer == Message::Attribute) && field == 5)
        return Message::Tensor;
    if (outer == Message::Model && field == 25)
        return Message::Function;
    if ((outer == Message::Graph && field == 1) || (outer == Message::Function && field == 7))
        return Message::NodeMessage;
    if ((outer == Message::NodeMessage && field == 5) || (outer == Message::Function && field == 11))
        return Message::Attribute;
    return std::nullopt;
}

/// A tensor's values, a node's stack trace, and all of a large attribute but its name: no operator that we
/// run has one, and a forest's lists of floats are many.
bool isLeftOut(Message message, std::uint64_t field, std::int64_t messageSize)
{
    return (message == Message::Tensor && field >= 4 && field <= 11 && field != 8)
        || (message == Message::NodeMessage && field == 6)
        || (message == Message::Attribute && field != 1 && messageSize > limits::mebibyte);
}

void appendPlace(std::string& out, std::uint64_t firstField, const ByteRange& place)
{
    appendVarint(out, firstField << 3);
    appendVarint(out, place.offset());
    appendVarint(out, (firstField + 1) << 3);
    appendVarint(out, place.size());
}

class Outliner {
public:
    Outliner(const ByteRange& bytes, Task task)
        : m_cursor(bytes)
        , m_task(std::move(task))
    {
    }

    std::string outline(Message message, std::int64_t size, int depth)
    {
        // Protobuf itself reads no deeper than 100.
        constexpr int deepest = 90;
        if (depth > deepest)
            throw Error(Text::tr("the model is nested past the limit of %1 levels").arg(deepest));
        const ByteRange whole = m_cursor.remainder().slice(0, size);
        const std::int64_t end = m_cursor.position() + size;
        std::string out;
        while (m_cursor.position() < end)
            copyField(message, size, out, depth);
        if (m_cursor.position() != end)
            throw damage();
        if (message == Message::Tensor)
            appendPlace(out, 1001, whole);
        return out;
    }

private:
    Error damage() const
    {
        return Error(Text::tr("the model is damaged near offset %1").arg(m_cursor.position()));
    }

    void copyField(Message message, std::int64_t messageSize, std::string& out, int depth)
    {
        m_task.throwIfStopped();
        const std::uint64_t tag = m_cursor.readVarint();
        const std::uint64_t field = tag >> 3;
        const auto type = int(tag & 7);
        if (field == 0 || (type != Varint && type != Delimited && type != Fixed32 && type != Fixed64))
            throw damage();
        const bool hasNumber = type == Varint || type == Delimited;
        const auto number = hasNumber ? std::int64_t(m_cursor.readVarint()) : 0;
        const std::int64_t size = type == Delimited ? number : type == Fixed32 ? 4 : type == Fixed64 ? 8 : 0;

        if (const auto inner = type == Delimited ? innerMessage(message, field) : std::nullopt) {
            spend(messageCost);
            appendDelimited(out, field, outline(*inner, size, depth + 1));
        } else if (isLeftOut(message, field, messageSize)) {
            const ByteRange place = m_cursor.takeRange(size);
            if (message == Message::Tensor && field == 9)
                appendPlace(out, 1003, place);
        } else {
            appendVarint(out, tag);
            if (hasNumber)
                appendVarint(out, number);
            const QByteArray bytes = m_cursor.take(size);
            spend(fieldCost + size);
            out.append(bytes.constData(), bytes.size());
        }
    }

    /// Counts roughly the memory that the parsed outline will take.
    void spend(std::int64_t bytes)
    {
        m_spent += bytes;
        if (m_spent > limits::headerBytes)
            throw Error(
                Text::tr("the model's graph is past the limit of %1").arg(byteSizeText(limits::headerBytes)));
    }

    static constexpr std::int64_t messageCost = 128;
    static constexpr std::int64_t fieldCost = 32;

    ByteCursor m_cursor;
    Task m_task;
    std::int64_t m_spent = 0;
};

} // namespace

bool beginsAsModel(const ByteRange& bytes)
{
    constexpr int mostFields = 32;
    constexpr std::uint64_t graphTag = 7 << 3 | Delimited;
    ByteCursor cursor(bytes);
    if (cursor.readByte() != (1 << 3 | Varint) || cursor.readVarint() > 64)
        return false;
    for (int index = 0; index < mostFields; ++index) {
        const std::uint64_t tag = cursor.readVarint();
        const auto number = std::int64_t(cursor.readVarint());
        // A graph begins with a node, its name, an initializer or an input.
        if (tag == graphTag)
            return QByteArray("\x0a\x12\x2a\x5a").contains(char(cursor.readByte()));
        if (tag >> 3 > 14 || (tag & 7) != (tag >> 3 == 5 ? Varint : Delimited))
            return false;
        cursor.skip((tag & 7) == Delimited ? number : 0);
    }
    return false;
}

std::string outlineOfModel(const ByteRange& bytes, const Task& task)
{
    return Outliner(bytes, task).outline(Message::Model, bytes.size(), 0);
}

std::string outlineOfTensor(const ByteRange& bytes, const Task& task)
{
    return Outliner(bytes, task).outline(Message::Tensor, bytes.size(), 0);
}

} // namespace tensorscope::onnx
