#include "readers/containers/zip/Inflate.h"

#include <zlib.h>

#include <cstring>
#include <map>
#include <mutex>

namespace tensorscope {
namespace {

/// zlib tells its own header from gzip's.
enum class Wrapping { Raw, GzipOrZlib };

constexpr std::int64_t inflateBlockBytes = 256 << 10;

/// A position in a compressed stream. A copy carries on from the same place.
class Inflater {
public:
    Inflater(ByteRange compressed, Wrapping wrapping)
        : m_compressed(std::move(compressed))
        , m_wrapping(wrapping)
    {
        if (inflateInit2(&m_stream, wrapping == Wrapping::Raw ? -MAX_WBITS : MAX_WBITS + 32) != Z_OK)
            throw std::bad_alloc();
    }

    Inflater(const Inflater& other)
        : m_compressed(other.m_compressed)
        , m_wrapping(other.m_wrapping)
        , m_fetched(other.consumed())
        , m_produced(other.m_produced)
        , m_hasEnded(other.m_hasEnded)
    {
        if (inflateCopy(&m_stream, const_cast<z_stream*>(&other.m_stream)) != Z_OK)
            throw std::bad_alloc();
        m_stream.avail_in = 0;
    }

    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&m_stream); }

    std::int64_t consumed() const { return m_fetched - m_stream.avail_in; }
    /// Also counts what a call gave before it threw.
    std::int64_t produced() const { return m_produced; }
    bool hasEnded() const { return m_hasEnded; }

    /// Fills `out` unless the stream ends first.
    void inflateInto(char* out, std::int64_t count)
    {
        m_stream.next_out = reinterpret_cast<Bytef*>(out);
        m_stream.avail_out = uInt(count);
        while (m_stream.avail_out > 0 && !m_hasEnded) {
            if (m_stream.avail_in == 0)
                fetch(count);
            const uInt room = m_stream.avail_out;
            const int status = inflate(&m_stream, Z_NO_FLUSH);
            m_produced += room - m_stream.avail_out;
            if (status == Z_STREAM_END)
                endMember();
            else if (status != Z_OK && m_stream.avail_out > 0)
                throw failure(status);
        }
    }

private:
    void fetch(std::int64_t wanted)
    {
        const std::int64_t count = std::min(std::max<std::int64_t>(wanted / 4, 4096), //
                                            m_compressed.size() - m_fetched);
        m_input = m_compressed.slice(m_fetched, count).readAll(count);
        m_fetched += count;
        m_stream.next_in = reinterpret_cast<Bytef*>(m_input.data());
        m_stream.avail_in = uInt(count);
    }

    /// Appending to a gzip file adds a member, and all of them are one stream.
    void endMember()
    {
        const bool continues = m_wrapping == Wrapping::GzipOrZlib && m_compressed.contains(consumed(), 2)
                            && isGzip(m_compressed.slice(consumed(), 2).readAll(2));
        if (continues)
            inflateReset(&m_stream);
        m_hasEnded = !continues;
    }

    Error failure(int status) const
    {
        if (status == Z_BUF_ERROR)
            return Error::unfinished(Text::tr("the compressed data is truncated"), m_compressed.path());
        const QString reason = QString::fromLatin1(m_stream.msg ? m_stream.msg : zError(status));
        return Error(Text::tr("the compressed data is damaged: %1").arg(reason), m_compressed.path());
    }

    ByteRange m_compressed;
    Wrapping m_wrapping;
    z_stream m_stream{};
    QByteArray m_input;
    std::int64_t m_fetched = 0;
    std::int64_t m_produced = 0;
    bool m_hasEnded = false;
};

class InflatingSource : public ByteSource {
public:
    InflatingSource(ByteRange compressed, Wrapping wrapping, std::int64_t size)
        : m_compressed(std::move(compressed))
        , m_wrapping(wrapping)
        , m_size(size)
    {
    }

    std::int64_t size() const override { return m_size; }
    QString path() const override { return m_compressed.path(); }
    bool hasRandomAccess() const override { return false; }

    void read(std::int64_t offset, std::int64_t count, std::byte* out) const override
    {
        const std::scoped_lock lock(m_mutex);
        for (const std::int64_t end = offset + count; offset < end;) {
            const QByteArray& bytes = block(offset / inflateBlockBytes);
            const std::int64_t start = offset % inflateBlockBytes;
            const std::int64_t length = std::min<std::int64_t>(end - offset, bytes.size() - start);
            std::memcpy(out, bytes.constData() + start, length);
            out += length;
            offset += length;
        }
        // An archive may have thousands of large entries, so one that was read through keeps no blocks.
        if (offset == m_size && count > 4096)
            m_recent.clear();
    }

private:
    const QByteArray& block(std::int64_t index) const
    {
        if (const auto found = m_recent.find(index); found != m_recent.end())
            return found->second;

        // Taken out, so that a failure leaves no half-advanced stream behind.
        std::unique_ptr<Inflater> inflater = inflaterBefore(index * inflateBlockBytes);
        QByteArray bytes;
        while (inflater->produced() <= index * inflateBlockBytes)
            bytes = nextBlock(*inflater);
        // Its window is larger than many an entry, and is of no use at the end.
        if (inflater->produced() < m_size)
            m_inflater = std::move(inflater);
        // The block before stays, as buffered readers step back a little.
        std::erase_if(m_recent, [index](const auto& entry) { return entry.first != index - 1; });
        return m_recent[index] = bytes;
    }

    std::unique_ptr<Inflater> inflaterBefore(std::int64_t offset) const
    {
        const auto after = m_bookmarks.upper_bound(offset);
        const Inflater* bookmark = after == m_bookmarks.begin() ? nullptr : &std::prev(after)->second;
        const std::int64_t nearest = bookmark ? bookmark->produced() : 0;
        if (m_inflater && m_inflater->produced() <= offset && m_inflater->produced() >= nearest)
            return std::move(m_inflater);
        return bookmark ? std::make_unique<Inflater>(*bookmark)
                        : std::make_unique<Inflater>(m_compressed, m_wrapping);
    }

    QByteArray nextBlock(Inflater& inflater) const
    {
        constexpr std::int64_t mostBookmarks = 256;
        const std::int64_t blocksApart =
            std::max<std::int64_t>(16, m_size / inflateBlockBytes / mostBookmarks);
        const std::int64_t start = inflater.produced();
        if (start > 0 && start % (blocksApart * inflateBlockBytes) == 0)
            m_bookmarks.try_emplace(start, inflater);

        QByteArray bytes(std::min(inflateBlockBytes, m_size - start), Qt::Uninitialized);
        inflater.inflateInto(bytes.data(), bytes.size());
        if (inflater.produced() != start + bytes.size())
            throw Error(Text::tr("the compressed data is damaged: it is shorter than stated"), path());
        return bytes;
    }

    ByteRange m_compressed;
    Wrapping m_wrapping;
    std::int64_t m_size;
    mutable std::mutex m_mutex;
    mutable std::unique_ptr<Inflater> m_inflater;
    mutable std::map<std::int64_t, QByteArray> m_recent;
    mutable std::map<std::int64_t, Inflater> m_bookmarks;
};

} // namespace

ByteRange inflated(const ByteRange& compressed, std::int64_t size)
{
    constexpr std::int64_t bestRatio = 1032;
    if (size < 0 || size / bestRatio > compressed.size())
        throw Error(Text::tr("the compressed data is damaged: it cannot hold as much as stated"),
                    compressed.path());
    return ByteRange(std::make_shared<InflatingSource>(compressed, Wrapping::Raw, size));
}

bool isGzip(const QByteArray& head)
{
    return head.startsWith("\x1f\x8b");
}

QByteArray gzipHead(const ByteRange& compressed, std::int64_t count)
{
    QByteArray head(count, Qt::Uninitialized);
    Inflater inflater(compressed, Wrapping::GzipOrZlib);
    std::ignore = attempt([&] { inflater.inflateInto(head.data(), count); });
    return head.first(inflater.produced());
}

Decompressed gunzipped(const ByteRange& compressed, const Task& task)
{
    Inflater inflater(compressed, Wrapping::GzipOrZlib);
    QByteArray scratch(inflateBlockBytes, Qt::Uninitialized);
    const Result<void> outcome = attempt([&] {
        while (!inflater.hasEnded()) {
            task.throwIfStopped();
            task.report(double(inflater.consumed()), double(compressed.size()));
            inflater.inflateInto(scratch.data(), scratch.size());
        }
    });

    const auto source =
        std::make_shared<InflatingSource>(compressed, Wrapping::GzipOrZlib, inflater.produced());
    return {ByteRange(source), outcome ? std::nullopt : std::optional(outcome.error())};
}

} // namespace tensorscope
