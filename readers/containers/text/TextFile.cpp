#include "readers/containers/text/TextFile.h"

#include "model/core/Error.h"

#include <QStringDecoder>
#include <QStringEncoder>

namespace tensorscope {
namespace {

using namespace std::string_view_literals;

bool isBinaryByte(char byte)
{
    // Consoles hold bells, backspaces and colour codes.
    return std::uint8_t(byte) < 0x20 && "\t\n\r\f\v\a\b\x1b\x1a"sv.find(byte) == std::string_view::npos;
}

} // namespace

TextEncoding encodingOf(const QByteArray& head)
{
    return QStringConverter::encodingForData(head).value_or(QStringConverter::Utf8);
}

QByteArray toUtf8(const QByteArray& bytes, TextEncoding encoding)
{
    // Nearly all text is so already, and may be too large to copy twice.
    if (encoding == QStringConverter::Utf8 && !bytes.startsWith("\ufeff") && bytes.isValidUtf8())
        return withoutColorCodes(bytes);
    QStringDecoder decode(encoding);
    return withoutColorCodes(QString(decode(bytes)).toUtf8());
}

qsizetype wholeLineBytes(const QByteArray& bytes, TextEncoding encoding)
{
    for (const QStringView ending : {u"\n", u"\r"}) {
        const QByteArray unit = QStringEncoder(encoding)(ending);
        qsizetype found = bytes.lastIndexOf(unit);
        while (found > 0 && found % unit.size() != 0)
            found = bytes.lastIndexOf(unit, found - 1);
        if (found >= 0)
            return found + unit.size();
    }
    return 0;
}

bool isText(const QByteArray& head)
{
    // A crash can leave zeros at the end of a file.
    const QByteArray text = toUtf8(head, encodingOf(head));
    const std::string_view content = trimmed(viewOf(text));
    return !content.empty() && std::ranges::none_of(content, isBinaryByte);
}

QByteArray textSample(const ByteRange& file, const QByteArray& head)
{
    constexpr std::int64_t longest = 4 * limits::mebibyte;
    if (!isText(head))
        return {};
    // Rows may be very wide, and it takes a few to tell their layout.
    QByteArray bytes = head;
    while (bytes.size() < std::min(longest, file.size()) && bytes.count('\n') + bytes.count('\r') < 24) {
        const auto more = attemptParsing([&] {
            return file.slice(0, std::min<std::int64_t>(bytes.size() * 4, file.size())).readAll(longest);
        });
        if (!more)
            break;
        bytes = *more;
    }
    const bool isCut = bytes.size() < file.size();
    QByteArray text = toUtf8(bytes, encodingOf(head));
    const std::size_t lineEnd = viewOf(text).find_last_of("\r\n");
    if (isCut)
        text.truncate(
            qsizetype(lineEnd == std::string_view::npos ? viewOf(text).find_last_of(",;\t ") : lineEnd));
    return text;
}

QByteArray wholeText(const ByteRange& file, std::int64_t limit)
{
    const QByteArray bytes = file.readAll(limit);
    return toUtf8(bytes, encodingOf(bytes));
}

QByteArray withoutColorCodes(const QByteArray& text)
{
    QByteArray plain;
    qsizetype kept = 0;
    for (qsizetype code = text.indexOf("\x1b["); code >= 0; code = text.indexOf("\x1b[", code + 2)) {
        const std::size_t last = viewOf(text).find_first_not_of("0123456789;:?", code + 2);
        if (last == std::string_view::npos || text[qsizetype(last)] < '@' || text[qsizetype(last)] > '~')
            continue;
        plain += QByteArrayView(text).sliced(kept, code - kept);
        kept = qsizetype(last) + 1;
    }
    return kept == 0 ? text : plain.append(QByteArrayView(text).sliced(kept));
}

std::string_view takeLine(std::string_view& text)
{
    const auto end =
        std::ranges::find_if(text, [](char character) { return character == '\n' || character == '\r'; });
    const std::string_view line(text.begin(), end);
    text.remove_prefix(line.size());
    // Python's csv module writes CR CR LF on Windows unless it is told not to.
    text.remove_prefix(text.starts_with("\r\r\n") ? 3 : text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
    return line;
}

std::string_view viewOf(const QByteArray& bytes)
{
    return {bytes.constData(), std::size_t(bytes.size())};
}

std::string_view trimmed(std::string_view text)
{
    // The no-break, narrow and zero-width spaces, and a byte order mark left by joining files.
    constexpr std::array wideSpaces{"\u00a0"sv, "\u202f"sv, "\u200b"sv, "\ufeff"sv};
    const auto isSpace = [](char character) {
        return character == ' ' || (character >= '\t' && character <= '\r') || character == '\0'
            || character == '\x1a';
    };
    for (std::size_t before = 0; before != text.size();) {
        while (!text.empty() && isSpace(text.front()))
            text.remove_prefix(1);
        while (!text.empty() && isSpace(text.back()))
            text.remove_suffix(1);
        before = text.size();
        if (text.empty() || (std::uint8_t(text.front()) | std::uint8_t(text.back())) < 0x80)
            break;
        for (const std::string_view space : wideSpaces) {
            text.remove_prefix(text.starts_with(space) ? space.size() : 0);
            text.remove_suffix(text.ends_with(space) ? space.size() : 0);
        }
    }
    return text;
}

} // namespace tensorscope
