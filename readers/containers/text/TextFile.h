#pragma once

#include "model/core/Limits.h"
#include "model/tensor/ByteSource.h"

#include <QStringConverter>

#include <string_view>

// Text in whatever encoding and with whatever line ends it was saved, as UTF-8.
namespace tensorscope {

using TextEncoding = QStringConverter::Encoding;

/// The one that a byte order mark names, and else UTF-8.
TextEncoding encodingOf(const QByteArray& head);
/// Without a byte order mark or colour codes. Bytes that make no character become U+FFFD.
QByteArray toUtf8(const QByteArray& bytes, TextEncoding encoding);
/// How many of the bytes belong to lines that have ended.
qsizetype wholeLineBytes(const QByteArray& bytes, TextEncoding encoding);

/// Going by the start of a file.
bool isText(const QByteArray& head);
/// Enough of the start of a file to tell what it holds, cut at the end of a line. Empty if it is no text.
QByteArray textSample(const ByteRange& file, const QByteArray& head);
/// Throws if the file is longer than `limit`.
QByteArray wholeText(const ByteRange& file, std::int64_t limit = limits::inflatedBytes);

/// Without the escape sequences that colour a terminal or move its cursor.
QByteArray withoutColorCodes(const QByteArray& text);

/// Takes the first line off `text`, and gives it without its LF, CRLF or CR.
std::string_view takeLine(std::string_view& text);
std::string_view viewOf(const QByteArray& bytes);
/// Without spaces of any kind around it.
std::string_view trimmed(std::string_view text);

} // namespace tensorscope
