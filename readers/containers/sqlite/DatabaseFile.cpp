#include "readers/containers/sqlite/DatabaseFile.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"

#include <QtEndian>

namespace tensorscope::sqlite {
namespace {

constexpr qsizetype logHeaderBytes = 32;
constexpr qsizetype frameHeaderBytes = 24;

QByteArray startOf(const OpenFile& file, std::int64_t count)
{
    QByteArray bytes(count, Qt::Uninitialized);
    bytes.truncate(file.readSome(0, count, reinterpret_cast<std::byte*>(bytes.data())));
    return bytes;
}

/// Null if there is none. The last writer to close the database removes it.
std::shared_ptr<const OpenFile> openLog(const Location& database)
{
    const Location log = database.resolved().withSuffix("-wal");
    if (!log.isFile())
        return nullptr;
    const auto opened = attempt([&] { return log.open(); });
    if (!opened && log.isFile())
        throw Error(opened.error());
    return opened.value_or(nullptr);
}

} // namespace

DatabaseFile::DatabaseFile(const Location& location)
    : m_file(location.open())
    , m_size(m_file->stamp().size)
{
    const std::shared_ptr<const OpenFile> log = openLog(location);
    const std::int64_t size = log ? log->stamp().size : 0;
    if (size > limits::inflatedBytes)
        throw Error(
            Text::tr("its write-ahead log is past the limit of %1").arg(byteSizeText(limits::inflatedBytes)));
    if (size > logHeaderBytes)
        m_log = startOf(*log, size);
    if (m_log.size() > logHeaderBytes)
        addCommittedPages();
}

/// SQLite's own reader would need to write to the shared-memory file beside it. The layout is in
/// sqlite.org/fileformat2.html: a frame counts if its salt is the header's, and its running checksum holds.
void DatabaseFile::addCommittedPages()
{
    const auto word = [this](qsizetype offset) {
        return qFromBigEndian<std::uint32_t>(m_log.constData() + offset);
    };
    const bool isBigEndian = (word(0) & 1) != 0;
    std::array<std::uint32_t, 2> sums{};
    const auto sum = [&](qsizetype offset, qsizetype count) {
        for (const qsizetype end = offset + count; offset < end; offset += 8) {
            sums[0] += (isBigEndian ? word(offset) : qbswap(word(offset))) + sums[1];
            sums[1] += (isBigEndian ? word(offset + 4) : qbswap(word(offset + 4))) + sums[0];
        }
    };
    const auto holdsSums = [&](qsizetype offset) {
        return sums == std::array{word(offset), word(offset + 4)};
    };
    m_pageBytes = word(8);
    sum(0, 24);
    if (word(0) >> 1 != 0x377f0682 >> 1 || !holdsSums(24) || m_pageBytes < 512
        || !std::has_single_bit(std::uint64_t(m_pageBytes)))
        return;

    std::vector<std::pair<std::int64_t, qsizetype>> uncommitted;
    for (qsizetype frame = logHeaderBytes; frame + frameHeaderBytes + m_pageBytes <= m_log.size();
         frame += frameHeaderBytes + m_pageBytes) {
        sum(frame, 8);
        sum(frame + frameHeaderBytes, m_pageBytes);
        if (word(frame + 8) != word(16) || word(frame + 12) != word(20) || !holdsSums(frame + 16))
            return;
        uncommitted.emplace_back(word(frame), frame + frameHeaderBytes);
        if (const std::int64_t pages = word(frame + 4); pages > 0) {
            m_size = pages * m_pageBytes;
            for (const auto& [page, place] : std::exchange(uncommitted, {}))
                m_loggedPages[page] = place;
        }
    }
}

std::int64_t DatabaseFile::read(std::int64_t offset, std::int64_t count, std::byte* out) const
{
    const auto logged =
        m_loggedPages.empty() ? m_loggedPages.end() : m_loggedPages.find(offset / m_pageBytes + 1);
    if (logged == m_loggedPages.end())
        return m_file->readSome(offset, count, out);
    count = std::min(count, m_pageBytes - offset % m_pageBytes);
    std::memcpy(out, m_log.constData() + logged->second + offset % m_pageBytes, count);
    return count;
}

QByteArray versionOf(const Location& database)
{
    // The headers count commits and restarts, which a file's time may be too coarse to show.
    QByteArray version;
    for (const std::shared_ptr<const OpenFile>& file : {database.open(), openLog(database)}) {
        if (file) {
            const FileStamp stamp = file->stamp();
            version += startOf(*file, 100) + QByteArray::number(qlonglong(stamp.size)) + ' '
                     + QByteArray::number(qlonglong(stamp.modifiedNanoseconds));
        }
    }
    return version;
}

} // namespace tensorscope::sqlite
