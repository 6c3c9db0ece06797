#include "readers/formats/tensorflow/wire/RecordScanner.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"

namespace tensorscope::tf {
namespace {

/// Small enough to stay in the cache between reading, checking and decoding.
constexpr std::int64_t scanBufferBytes = 120 << 10;

} // namespace

void Damage::note(std::int64_t offset, std::int64_t count, const QString& cause)
{
    append({1, count, offset, cause});
}

void Damage::append(const Damage& later)
{
    if (later.places > 0 && (places == 0 || later.firstOffset < firstOffset)) {
        firstOffset = later.firstOffset;
        firstCause = later.firstCause;
    }
    places += later.places;
    bytes += later.bytes;
}

void Damage::report(const QString& path, std::vector<Error>& problems) const
{
    if (places == 0)
        return;
    const QString where =
        places == 1 ? Text::tr("at offset %1").arg(firstOffset)
                    : Text::tr("in %1 places, first at offset %2").arg(groupedText(places)).arg(firstOffset);
    problems.emplace_back(
        Text::tr("the file is damaged %1: %2; %3 skipped").arg(where, firstCause, byteSizeText(bytes)), path);
}

RecordScanner::RecordScanner(ByteRange bytes, std::int64_t position, Task task)
    : m_bytes(std::move(bytes))
    , m_position(position)
    , m_task(std::move(task))
{
}

bool RecordScanner::seekHeader(std::int64_t stop)
{
    const std::optional<std::int64_t> header = findHeader(m_position, stop);
    m_position = header.value_or(m_position);
    return header.has_value();
}

std::optional<RecordBatch> RecordScanner::next(std::int64_t stop)
{
    while (m_position < stop && m_bytes.size() - m_position >= recordHeaderBytes) {
        std::string_view bytes = window(m_position, recordHeaderBytes);
        if (startsWithRecordHeader(bytes)) {
            const auto length = loadUnaligned<std::uint64_t>(bytes.data());
            if (length <= limits::inflatedBytes) {
                if (!m_bytes.contains(m_position, std::int64_t(length) + recordFramingBytes))
                    break;
                bytes = window(m_position, std::int64_t(length) + recordFramingBytes);
            }
            if (const std::size_t sound = soundRecordBytes(bytes, stop - m_position); sound > 0)
                return RecordBatch{std::exchange(m_position, m_position + sound), bytes.substr(0, sound)};
        }
        if (!passBadRecord())
            break;
    }
    return std::nullopt;
}

/// At least so many bytes from `offset`, or all that the file has.
std::string_view RecordScanner::window(std::int64_t offset, std::int64_t atLeast)
{
    const std::int64_t available = m_bytes.size() - offset;
    const std::int64_t bufferEnd = m_bufferStart + m_buffer.size();
    if (offset < m_bufferStart || offset + std::min(atLeast, available) > bufferEnd) {
        m_task.throwIfStopped();
        // What is already here is kept, so that a compressed stream never has to go back.
        const std::int64_t kept = offset >= m_bufferStart ? std::max<std::int64_t>(bufferEnd - offset, 0) : 0;
        if (kept > 0)
            std::memmove(m_buffer.data(), m_buffer.data() + (offset - m_bufferStart), kept);
        m_buffer.resize(std::min(available, std::max(atLeast, scanBufferBytes)));
        m_bufferStart = offset;
        m_bytes.read(offset + kept, m_buffer.size() - kept,
                     reinterpret_cast<std::byte*>(m_buffer.data() + kept));
    }
    return std::string_view(m_buffer.constData(), m_buffer.size()).substr(offset - m_bufferStart);
}

std::optional<std::int64_t> RecordScanner::findHeader(std::int64_t from, std::int64_t stop)
{
    stop = std::min(stop, m_bytes.size() - recordHeaderBytes + 1);
    while (from < stop) {
        std::string_view bytes = window(from, recordHeaderBytes);
        for (; from < stop && bytes.size() >= recordHeaderBytes; ++from, bytes.remove_prefix(1)) {
            if (loadUnaligned<std::uint64_t>(bytes.data()) <= limits::inflatedBytes
                && startsWithRecordHeader(bytes))
                return from;
        }
    }
    return std::nullopt;
}

bool RecordScanner::isZeroFrom(std::int64_t offset)
{
    while (offset < m_bytes.size()) {
        const std::string_view bytes = window(offset, 1);
        if (bytes.find_first_not_of('\0') != std::string_view::npos)
            return false;
        offset += std::ssize(bytes);
    }
    return true;
}

/// False if no record follows.
bool RecordScanner::skipDamage(std::int64_t searchFrom, const QString& cause)
{
    const std::optional<std::int64_t> header = findHeader(searchFrom, m_bytes.size());
    if (header) {
        m_damage.note(m_position, *header - m_position, cause);
        m_position = *header;
    } else if (m_damagedEnd.places == 0 && !isZeroFrom(m_position)) {
        m_damagedEnd.note(m_position, m_bytes.size() - m_position, cause);
    }
    return header.has_value();
}

bool RecordScanner::passBadRecord()
{
    const std::string_view header = window(m_position, recordHeaderBytes);
    if (!startsWithRecordHeader(header))
        return skipDamage(m_position + 1, Text::tr("a record's length fails its checksum"));

    const auto length = loadUnaligned<std::uint64_t>(header.data());
    if (length > limits::inflatedBytes) {
        return skipDamage(
            m_position + 1,
            Text::tr("a record is longer than the limit of %1").arg(byteSizeText(limits::inflatedBytes)));
    }

    // A writer that was killed leaves a record cut short, with later ones inside the length that it claims.
    // No long stretch is searched twice, or nested headers could make the work quadratic.
    const std::int64_t end = m_position + std::int64_t(length) + recordFramingBytes;
    constexpr std::uint64_t shortRecordBytes = 4096;
    const bool searchesInside =
        (m_position >= m_searchedUntil || length <= shortRecordBytes) && !findHeader(end, end + 1);
    if (searchesInside)
        m_searchedUntil = std::max(m_searchedUntil, end);
    return skipDamage(searchesInside ? m_position + 1 : end, Text::tr("a record fails its checksum"));
}

} // namespace tensorscope::tf
