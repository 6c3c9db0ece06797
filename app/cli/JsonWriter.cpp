#include "app/cli/JsonWriter.h"

#include "model/core/Numbers.h"
#include "views/export/Writing.h"

namespace tensorscope {

namespace {

bool needsEscape(char byte)
{
    return byte == '"' || byte == '\\' || std::uint8_t(byte) < 0x20;
}

QByteArray escaped(char byte)
{
    if (byte == '"' || byte == '\\')
        return QByteArray("\\") + byte;
    return "\\u" + QByteArray::number(byte, 16).rightJustified(4, '0');
}

} // namespace

JsonWriter::JsonWriter()
    : m_text("{")
{
}

void JsonWriter::finish(QIODevice& out)
{
    m_text += "}\n";
    writeBytes(out, QByteArray::fromRawData(m_text.data(), std::ssize(m_text)));
}

void JsonWriter::separate()
{
    if (m_text.back() != '{' && m_text.back() != '[' && m_text.back() != ' ')
        m_text += ", ";
}

JsonWriter& JsonWriter::key(const QString& name)
{
    value(name);
    m_text += ": ";
    return *this;
}

void JsonWriter::object(const Body& members)
{
    separate();
    m_text += '{';
    members();
    m_text += '}';
}

void JsonWriter::array(const Body& items)
{
    separate();
    m_text += '[';
    items();
    m_text += ']';
}

void JsonWriter::null()
{
    separate();
    m_text += "null";
}

void JsonWriter::value(const QString& text)
{
    separate();
    m_text += '"';
    const QByteArray bytes = text.toUtf8();
    for (const char* next = bytes.begin(); next != bytes.end();) {
        const char* const special = std::find_if(next, bytes.end(), needsEscape);
        m_text.append(next, special - next);
        if (special == bytes.end())
            break;
        m_text += escaped(*special).toStdString();
        next = special + 1;
    }
    m_text += '"';
}

void JsonWriter::value(bool truth)
{
    separate();
    m_text += truth ? "true" : "false";
}

void JsonWriter::value(std::int64_t number)
{
    separate();
    m_text += std::to_string(number);
}

void JsonWriter::value(double number)
{
    this->number(exactText(number));
}

void JsonWriter::number(const QString& text)
{
    if (text == u"nan" || text.endsWith(u"inf"))
        return value(text);
    separate();
    for (const QChar digit : text)
        m_text += digit.toLatin1();
}

void JsonWriter::value(const QStringList& texts)
{
    array([&] {
        for (const QString& text : texts)
            value(text);
    });
}

void JsonWriter::value(const Shape& shape)
{
    array([&] {
        for (const std::int64_t size : shape)
            value(size == unknownSize ? std::nullopt : std::optional(size));
    });
}

void JsonWriter::property(const Property& property)
{
    std::visit([this](const auto& content) { value(content); }, property);
}

} // namespace tensorscope
