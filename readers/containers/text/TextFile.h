#pragma once

#include "readers/Format.h"

#include <QStringConverter>

#include <string_view>

// Text in whatever encoding and with whatever line ends it was saved, as UTF-8.
namespace tensorscope {

struct TextEncoding {
    QStringConverter::Encoding encoding = QStringConverter::Utf8;
    /// Of the byte order mark.
    int markBytes = 0;

    /// Without colour codes.
    QByteArray toUtf8(const QByteArray& bytes) const;
    /// How many of the bytes belong to lines that have ended.
    qsizetype wholeLineBytes(const QByteArray& bytes) const;
};

/// Nothing if the start of the file is no text.
std::optional<TextEncoding> encodingOf(const QByteArray& head);

/// Enough of the start of a file to tell what it holds, cut at the end of a line. Empty if it is no text.
QByteArray textSample(const Probe& probe);
QByteArray wholeText(const Probe& probe);

/// Without the escape sequences that colour a terminal or move its cursor.
QByteArray withoutColorCodes(const QByteArray& text);

/// Takes the first line off `text`, and gives it without its LF, CRLF or CR.
std::string_view takeLine(std::string_view& text);
std::string_view viewOf(const QByteArray& bytes);
/// Without spaces of any kind around it.
std::string_view trimmed(std::string_view text);
/// As UTF-8, or as Latin-1 where it is not that.
QString textFromBytes(std::string_view bytes);

} // namespace tensorscope
