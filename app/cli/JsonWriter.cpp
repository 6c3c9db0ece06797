#include "app/cli/JsonWriter.h"

#include "model/core/Numbers.h"
#include "views/export/OutputFile.h"

namespace tensorscope {

JsonWriter::JsonWriter()
    : m_text("{")
{
}

void JsonWriter::finish(QIODevice& out)
{
    writeBytes(out, m_text + "}\n");
}

void JsonWriter::separate()
{
    if (!m_text.endsWith('{') && !m_text.endsWith('[') && !m_text.endsWith(' '))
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
    for (const char byte : text.toUtf8()) {
        if (byte == '"' || byte == '\\')
            m_text += '\\';
        if (std::uint8_t(byte) < 0x20)
            m_text += "\\u" + QByteArray::number(byte, 16).rightJustified(4, '0');
        else
            m_text += byte;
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
    m_text += QByteArray::number(qlonglong(number));
}

void JsonWriter::value(double number)
{
    this->number(exactText(number));
}

void JsonWriter::number(const QString& text)
{
    if (text == "nan" || text.endsWith("inf"))
        return value(text);
    separate();
    m_text += text.toLatin1();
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
