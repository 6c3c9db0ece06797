#pragma once

#include <QStringList>
#include <QXmlStreamReader>

namespace tensorscope::testing {

/// The text of each element of that name, or why the document is not well formed.
inline QStringList elementTexts(const QByteArray& document, const QString& name = "text")
{
    QStringList texts;
    QXmlStreamReader reader(document);
    while (!reader.atEnd()) {
        if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == name)
            texts << reader.readElementText();
    }
    return reader.hasError() ? QStringList(reader.errorString()) : texts;
}

} // namespace tensorscope::testing
