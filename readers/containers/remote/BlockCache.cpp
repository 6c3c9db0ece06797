#include "readers/containers/remote/BlockCache.h"

#include "model/core/Limits.h"

#include <QCache>

#include <cstring>
#include <mutex>

namespace tensorscope::remote {
namespace {

/// Small, as a log's first and last blocks travel again each time that it grows.
constexpr std::int64_t blockBytes = 8 << 10;
/// A file this small is fetched whole when it is first seen, which saves a trip.
constexpr std::int64_t smallFileBytes = 128 << 10;
constexpr std::int64_t mostFetchedAtOnce = 8 * limits::mebibyte;
constexpr std::int64_t mostReadAhead = 4 * limits::mebibyte;

class Blocks {
public:
    struct Version {
        std::int64_t number = 0;
        bool isFirst = false;
    };

    /// A number for a file with one stamp. The blocks of its earlier versions are never asked for again.
    Version versionOf(const QString& path, const FileStamp& stamp)
    {
        const std::scoped_lock lock(m_mutex);
        const auto* const known = m_versions.object(path);
        if (known && known->first == stamp)
            return known->second;
        const Version fresh{++m_lastVersion, !known};
        m_versions.insert(path, new std::pair(stamp, fresh));
        return fresh;
    }

    /// Null if it is not kept.
    QByteArray find(std::int64_t version, std::int64_t block)
    {
        const std::scoped_lock lock(m_mutex);
        const QByteArray* const bytes = m_blocks.object({version, block});
        return bytes ? *bytes : QByteArray();
    }

    /// `bytes` begin at the start of `block`.
    void keep(std::int64_t version, std::int64_t block, const QByteArray& bytes)
    {
        const std::scoped_lock lock(m_mutex);
        for (qsizetype start = 0; start < bytes.size(); start += blockBytes)
            m_blocks.insert({version, block++}, new QByteArray(bytes.mid(start, blockBytes)));
    }

private:
    static constexpr qsizetype mostFiles = 100'000;
    static constexpr std::int64_t mostBytes = 256 * limits::mebibyte;

    std::mutex m_mutex;
    QCache<QString, std::pair<FileStamp, Version>> m_versions{mostFiles};
    QCache<std::pair<qint64, qint64>, QByteArray> m_blocks{mostBytes / blockBytes};
    std::int64_t m_lastVersion = 0;
};

Blocks& blocks()
{
    static Blocks all;
    return all;
}

class CachedFile : public OpenFile {
public:
    CachedFile(QString path, const FileStamp& stamp, std::unique_ptr<RemoteFile> file)
        : m_path(std::move(path))
        , m_file(std::move(file))
        , m_stamp(stamp)
    {
    }

    FileStamp stamp() const override
    {
        const std::scoped_lock lock(m_mutex);
        return m_stamp;
    }

    std::int64_t readSome(std::int64_t offset, std::int64_t count, std::byte* out) const override
    {
        const FileStamp seen = stamp();
        const Blocks::Version version = blocks().versionOf(m_path, seen);
        const std::int64_t end = std::min(offset + count, seen.size);
        std::int64_t position = offset;
        while (position < end) {
            const std::int64_t block = position / blockBytes;
            QByteArray bytes = blocks().find(version.number, block);
            if (bytes.isNull())
                bytes = fetch(version, seen, block, end);
            const std::int64_t skipped = position - block * blockBytes;
            const std::int64_t taken = std::min<std::int64_t>(bytes.size() - skipped, end - position);
            if (taken <= 0)
                break;
            std::memcpy(out + (position - offset), bytes.constData() + skipped, taken);
            position += taken;
        }
        return position - offset;
    }

private:
    /// From the start of `block` towards `wantedEnd` or past it, as far as the next block that is kept.
    QByteArray fetch(const Blocks::Version& version, const FileStamp& seen, std::int64_t block,
                     std::int64_t wantedEnd) const
    {
        const std::int64_t start = block * blockBytes;
        const bool takesAll = version.isFirst && seen.size <= smallFileBytes;
        const std::int64_t reach = std::min(
            {takesAll ? seen.size : wantedEnd + readAhead(start), start + mostFetchedAtOnce, seen.size});
        std::int64_t end = start + blockBytes;
        while (end < reach && blocks().find(version.number, end / blockBytes).isNull())
            end += blockBytes;
        end = std::min(end, seen.size);

        const RemoteFile::Piece piece = m_file->fetch(start, end - start, seen);
        if (piece.stamp == seen && piece.bytes.size() == end - start)
            blocks().keep(version.number, block, piece.bytes);
        const std::scoped_lock lock(m_mutex);
        if (piece.stamp != seen)
            m_stamp = piece.stamp;
        m_inOrder = {start == m_inOrder.second ? m_inOrder.first : start, end};
        return piece.bytes;
    }

    /// As much again as has been read in order, so at most half of what travels is wasted.
    std::int64_t readAhead(std::int64_t start) const
    {
        const std::scoped_lock lock(m_mutex);
        return start == m_inOrder.second ? std::min(start - m_inOrder.first, mostReadAhead) : 0;
    }

    const QString m_path;
    const std::unique_ptr<RemoteFile> m_file;
    mutable std::mutex m_mutex;
    mutable FileStamp m_stamp;
    mutable std::pair<std::int64_t, std::int64_t> m_inOrder;
};

} // namespace

std::shared_ptr<const OpenFile> cachedFile(const QString& path, const FileStamp& stamp,
                                           std::unique_ptr<RemoteFile> file)
{
    return std::make_shared<CachedFile>(path, stamp, std::move(file));
}

} // namespace tensorscope::remote
