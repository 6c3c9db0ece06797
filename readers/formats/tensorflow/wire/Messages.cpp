#include "readers/formats/tensorflow/wire/Messages.h"

#include "model/core/Numbers.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/containers/io/ProtobufWire.h"
#include "readers/formats/tensorflow/proto/tensor.pb.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>

namespace tensorscope::tf {
namespace {

namespace protobuf = google::protobuf;
using namespace wire;

constexpr std::int64_t longValueBytes = 1024;

Error damagedMessage(const QString& what)
{
    return Error(Text::tr("%1 is damaged: it cannot be decoded").arg(what));
}

bool holdsTensorValues(const protobuf::FieldDescriptor& field)
{
    return field.containing_type() == pb::TensorProto::descriptor()
        && (field.is_packable() || (field.type() == field.TYPE_BYTES && !field.is_repeated()));
}

/// Copies a message's wire form, less its bulk. It also counts the parts, since two bytes on the wire can
/// ask Protobuf for a hundred in memory.
class Outliner {
public:
    Outliner(const ByteRange& bytes, const QString& what, const Task& task)
        : m_cursor(bytes)
        , m_what(what)
        , m_task(task)
    {
    }

    std::string outline(const protobuf::Descriptor& type, std::int64_t end, int depth)
    {
        std::string out;
        while (m_cursor.position() < end) {
            m_task.throwIfStopped();
            const std::uint64_t key = m_cursor.readVarint();
            if (key < 8 || key > std::numeric_limits<std::uint32_t>::max() || depth > limits::nesting)
                throw damagedMessage(m_what);
            const protobuf::FieldDescriptor* field = type.FindFieldByNumber(int(key >> 3));
            if ((key & 7) == Delimited)
                copyDelimited(field, depth, out);
            else
                copyNumber(key, field, out);
        }
        if (m_cursor.position() != end)
            throw damagedMessage(m_what);
        return out;
    }

private:
    void copyNumber(std::uint64_t key, const protobuf::FieldDescriptor* field, std::string& out)
    {
        const std::size_t sizeBefore = out.size();
        appendVarint(out, key);
        if ((key & 7) == Varint)
            appendVarint(out, m_cursor.readVarint());
        else if ((key & 7) == Fixed64 || (key & 7) == Fixed32)
            out += viewOf(m_cursor.take((key & 7) == Fixed64 ? 8 : 4));
        else
            throw damagedMessage(m_what);
        if (field)
            count(std::int64_t(out.size() - sizeBefore), 0);
        else
            out.resize(sizeBefore);
    }

    void copyDelimited(const protobuf::FieldDescriptor* field, int depth, std::string& out)
    {
        const std::uint64_t claimed = m_cursor.readVarint();
        if (claimed > std::uint64_t(m_cursor.remaining()))
            throw Error::unfinished(Text::tr("%1 is cut off or damaged").arg(m_what));
        const auto size = std::int64_t(claimed);
        if (!field) {
            m_cursor.skip(size);
        } else if (field->message_type()) {
            count(2, 1);
            appendDelimited(out, field->number(),
                            outline(*field->message_type(), m_cursor.position() + size, depth + 1));
        } else if (size > longValueBytes && holdsTensorValues(*field)) {
            pb::TensorProto::Extent extent;
            extent.set_field(field->number());
            extent.set_offset(m_cursor.position());
            extent.set_size(size);
            appendDelimited(out, pb::TensorProto::kLeftInFileFieldNumber, extent.SerializeAsString());
            m_cursor.skip(size);
        } else {
            count(size, 1);
            appendDelimited(out, field->number(), viewOf(m_cursor.take(size)));
        }
    }

    void count(std::int64_t bytes, std::int64_t parts)
    {
        m_keptBytes += bytes;
        m_parts += parts;
        if (m_keptBytes > limits::headerBytes || m_parts > limits::expandedValues) {
            throw Error(
                Text::tr("%1 passes the limit of %2, or of %3 parts")
                    .arg(m_what, byteSizeText(limits::headerBytes), groupedText(limits::expandedValues)));
        }
    }

    ByteCursor m_cursor;
    const QString& m_what;
    const Task& m_task;
    std::int64_t m_keptBytes = 0;
    std::int64_t m_parts = 0;
};

/// In the text format. The brackets in strings do not count: most small floats have a byte that is one.
std::int64_t innerMessageCount(const QByteArray& text)
{
    std::int64_t count = 0;
    // What ends the string or comment that we are in.
    char closer = 0;
    for (const char* place = text.begin(); place < text.end(); ++place) {
        if (closer == 0 && (*place == '{' || *place == '<'))
            ++count;
        else if (closer == 0 && (*place == '"' || *place == '\'' || *place == '#'))
            closer = *place == '#' ? '\n' : *place;
        else if (*place == closer || *place == '\n')
            closer = 0;
        else if (*place == '\\' && closer != 0 && closer != '\n')
            ++place;
    }
    return count;
}

class FirstTextError : public protobuf::io::ErrorCollector {
public:
    void AddError(int line, int, const std::string& message) override
    {
        if (text.isEmpty())
            text = Text::tr("line %1: %2").arg(line + 1).arg(toText(message));
    }

    QString text;
};

} // namespace

void parse(std::string_view bytes, protobuf::Message& message, const QString& what)
{
    if (!tryParse(bytes, message))
        throw damagedMessage(what);
}

void parseOutline(const ByteRange& bytes, protobuf::Message& message, const QString& what, const Task& task)
{
    parse(Outliner(bytes, what, task).outline(*message.GetDescriptor(), bytes.size(), 0), message, what);
}

void parseText(const ByteRange& bytes, protobuf::Message& message, const QString& what)
{
    const QByteArray text = bytes.readAll(limits::inflatedBytes);
    if (innerMessageCount(text) > limits::expandedValues)
        throw Error(
            Text::tr("%1 is past the limit of %2 parts").arg(what, groupedText(limits::expandedValues)));
    protobuf::io::ArrayInputStream stream(text.constData(), int(text.size()));
    FirstTextError error;
    protobuf::TextFormat::Parser parser;
    parser.AllowUnknownField(true);
    parser.SetRecursionLimit(limits::nesting);
    parser.RecordErrorsTo(&error);
    if (!parser.Parse(&stream, &message))
        throw Error(Text::tr("%1 is damaged: %2").arg(what, error.text));
}

} // namespace tensorscope::tf
