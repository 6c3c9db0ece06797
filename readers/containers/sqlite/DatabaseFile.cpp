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

/// Null if there is none. A writer may remove it at any time.
std::shared_ptr<const OpenFile> openLog(const Location& database, const char* suffix)
{
    const Location log = database.resolved().withSuffix(suffix);
    if (!log.isFile())
        return nullptr;
    constexpr int tries = 3;
    for (int left = tries; left > 1; --left) {
        if (const auto opened = attempt([&] { return log.open(); }); opened || !log.isFile())
            return opened.value_or(nullptr);
    }
    return log.open();
}

} // namespace

DatabaseFile::DatabaseFile(const Location& location)
    : m_file(location.open())
    , m_size(m_file->stamp().size)
{
    if (readLog(location, "-wal"))
        addCommittedPages();
    else if (readLog(location, "-journal"))
        addJournalledPages();
}

bool DatabaseFile::readLog(const Location& database, const char* suffix)
{
    const std::shared_ptr<const OpenFile> log = openLog(database, suffix);
    const std::int64_t size = log ? log->stamp().size : 0;
    if (size > limits::inflatedBytes)
        throw Error(Text::tr("its journal is past the limit of %1").arg(byteSizeText(limits::inflatedBytes)));
    m_log = size > 0 ? startOf(*log, size) : QByteArray();
    return m_log.size() > logHeaderBytes;
}

/// Each segment has a header of one sector, which gets its signature before any of its pages is overwritten.
/// A record is a page's number, the page as it was, and a checksum of every 200th byte.
void DatabaseFile::addJournalledPages()
{
    const auto word = [this](qsizetype offset) {
        return qFromBigEndian<std::uint32_t>(m_log.constData() + offset);
    };
    const auto isHeader = [&](qsizetype offset) {
        return offset + logHeaderBytes <= m_log.size() && word(offset) == 0xd9d505f9
            && word(offset + 4) == 0x20a163d7;
    };
    const qsizetype sector = word(20);
    m_pageBytes = word(24);
    if (!isHeader(0) || sector < logHeaderBytes || m_pageBytes < 512 || m_pageBytes > 65536)
        return;
    m_size = std::int64_t(word(16)) * m_pageBytes;
    for (qsizetype header = 0; isHeader(header);) {
        qsizetype record = header + sector;
        for (std::uint32_t left = word(header + 8); left > 0; --left, record += m_pageBytes + 8) {
            if (record + m_pageBytes + 8 > m_log.size())
                return;
            std::uint32_t sum = word(header + 12);
            for (qsizetype byte = m_pageBytes - 200; byte > 0; byte -= 200)
                sum += std::uint8_t(m_log[record + 4 + byte]);
            if (sum != word(record + 4 + m_pageBytes))
                return;
            m_loggedPages.try_emplace(word(record), record + 4);
        }
        header = (record + sector - 1) / sector * sector;
    }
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
    for (const std::shared_ptr<const OpenFile>& file :
         {database.open(), openLog(database, "-wal"), openLog(database, "-journal")}) {
        if (file) {
            const FileStamp stamp = file->stamp();
            version += startOf(*file, 100) + QByteArray::number(qlonglong(stamp.size)) + ' '
                     + QByteArray::number(qlonglong(stamp.modifiedNanoseconds));
        }
    }
    return version;
}

} // namespace tensorscope::sqlite
