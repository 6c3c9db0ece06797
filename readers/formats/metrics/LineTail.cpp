#include "readers/formats/metrics/LineTail.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "readers/containers/text/TextFile.h"

namespace tensorscope {
namespace {

QByteArray readUpTo(const OpenFile& file, std::int64_t offset, std::int64_t count)
{
    QByteArray bytes(count, Qt::Uninitialized);
    bytes.truncate(file.readSome(offset, count, reinterpret_cast<std::byte*>(bytes.data())));
    return bytes;
}

class LineTail : public LogTail {
public:
    LineTail(Location location, MakeLineParser makeParser)
        : m_location(std::move(location))
        , m_makeParser(std::move(makeParser))
    {
    }

    bool readMore(std::int64_t budget, const Task& task) override
    {
        const Probe probe = probeFile(m_location);
        const OpenFile& file = *probe.file;
        // A short file is read anew, as its first rows may have told too little about its layout.
        const bool isShort = m_offset < 2 * printBytes && m_offset < budget / 2;
        if (!m_parser || isShort || fingerprint(file) != m_fingerprint)
            restart(probe);
        if (!m_parser)
            return false;

        const std::int64_t size = file.stamp().size;
        for (const std::int64_t start = m_offset; m_offset - start < budget;) {
            task.throwIfStopped();
            const bool hasMore = readLines(file, size);
            m_fingerprint = fingerprint(file);
            if (!hasMore)
                return false;
        }
        return true;
    }

    LogContents contents() const override
    {
        if (!m_parser || trimmed(viewOf(m_lastLine)).empty())
            return m_parser ? m_parser->contents() : LogContents();
        // Many files have no final line end, so the last line is shown, but is read again if it grows.
        const std::unique_ptr<LineParser> parser = m_parser->copy();
        std::ignore = attempt([&] {
            // A progress bar ends its lines with CR alone.
            std::int64_t number = m_lineCount;
            for (std::string_view text = viewOf(m_lastLine); !text.empty();) {
                const std::string_view line = takeLine(text);
                parser->addLine(line, ++number, !text.empty());
            }
        });
        return parser->contents();
    }

private:
    static constexpr std::int64_t printBytes = 4096;

    /// Of the first and the last bytes that were read.
    std::size_t fingerprint(const OpenFile& file) const
    {
        const std::int64_t count = std::min(printBytes, m_offset);
        return qHash(readUpTo(file, 0, count) + readUpTo(file, m_offset - count, count));
    }

    void restart(const Probe& probe)
    {
        m_parser = m_makeParser(viewOf(textSample(probe.bytes, probe.head)));
        m_encoding = encodingOf(probe.head);
        m_offset = 0;
        m_lineCount = 0;
        m_lastLine.clear();
    }

    /// Reads a block of whole lines, and gives whether the file goes on after it.
    bool readLines(const OpenFile& file, std::int64_t size)
    {
        constexpr std::int64_t longestLine = 64 * limits::mebibyte;
        const std::int64_t left = std::max<std::int64_t>(0, size - m_offset);
        QByteArray bytes;
        qsizetype whole = 0;
        std::int64_t wanted = limits::mebibyte / 4;
        for (bool isAll = false; whole == 0 && !isAll; isAll = bytes.size() < wanted) {
            wanted *= 4;
            if (wanted > longestLine)
                throw Error(Text::tr("line %1 is past the limit of %2")
                                .arg(m_lineCount + 1)
                                .arg(byteSizeText(longestLine)));
            bytes = readUpTo(file, m_offset, std::min(wanted, left));
            whole = wholeLineBytes(bytes, m_encoding);
        }

        const QByteArray lines = toUtf8(bytes.first(whole), m_encoding);
        // The lines count as read even if one of them throws, so that none is ever added twice.
        m_offset += whole;
        for (std::string_view text = viewOf(lines); !text.empty();)
            m_parser->addLine(takeLine(text), ++m_lineCount, true);
        const bool hasMore = bytes.size() == wanted;
        m_lastLine = hasMore ? QByteArray() : toUtf8(bytes.sliced(whole), m_encoding);
        return hasMore;
    }

    Location m_location;
    MakeLineParser m_makeParser;
    std::unique_ptr<LineParser> m_parser;
    TextEncoding m_encoding = QStringConverter::Utf8;
    std::int64_t m_offset = 0;
    std::int64_t m_lineCount = 0;
    std::size_t m_fingerprint = 0;
    QByteArray m_lastLine;
};

} // namespace

std::unique_ptr<LogTail> lineTail(const Location& location, MakeLineParser makeParser)
{
    return std::make_unique<LineTail>(location, std::move(makeParser));
}

} // namespace tensorscope
