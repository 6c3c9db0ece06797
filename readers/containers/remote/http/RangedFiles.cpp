#include "readers/containers/remote/http/RangedFiles.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"

#include <QRegularExpression>

namespace tensorscope::remote {
namespace {

constexpr std::int64_t mostWholeBytes = 64 * limits::mebibyte;

FileStamp stampOfResponse(const HttpResponse& response, std::int64_t size, const QByteArray& tag)
{
    const QString modified = QString::fromLatin1(response.headers.value("last-modified"));
    return httpStamp(size, QDateTime::fromString(QString(modified).replace("GMT", "+0000"), Qt::RFC2822Date),
                     tag);
}

/// Of a 206, or of a 416 for a range past the end.
RemoteFile::Piece pieceOfRange(const HttpResponse& response, std::int64_t offset, std::int64_t count)
{
    static const QRegularExpression form(R"(\Abytes (?:(\d{1,18})-\d+|\*)/(\d{1,18})\z)");
    const auto range = form.match(QString::fromLatin1(response.headers.value("content-range")));
    // S3 leaves the size out. The file is then empty, or has shrunk.
    if (response.status == 416)
        return {{}, {.size = range.captured(2).toLongLong()}};
    const std::int64_t size = range.captured(2).toLongLong();
    if (!range.hasCaptured(1) || range.captured(1).toLongLong() != offset || response.body.isEmpty()
        || response.body.size() > std::min(count, size - offset))
        throw Error(Text::tr("the server gave another range than was asked for"), {}, Error::Kind::Io);
    return {response.body, stampOfResponse(response, size, response.headers.value("etag"))};
}

} // namespace

FileStamp httpStamp(std::int64_t size, const QDateTime& modified, QByteArray tag)
{
    constexpr std::int64_t second = 1'000'000'000;
    if (size == 0)
        return {};
    const auto fraction = tag.isEmpty() ? 0 : 1 + std::int64_t(qHash(tag.replace('"', ""), 0) % (second - 1));
    const std::int64_t seconds = modified.isValid() ? modified.toSecsSinceEpoch() : 0;
    return {.size = size,
            .modifiedNanoseconds = std::clamp<std::int64_t>(seconds, 0, 8 * second) * second + fraction};
}

class RangedFiles::File : public RemoteFile {
public:
    File(RangedFiles& files, QString path)
        : m_files(files)
        , m_path(std::move(path))
    {
    }

    Piece fetch(std::int64_t offset, std::int64_t count, const FileStamp& expected) override
    {
        if (const auto whole = m_files.keptWhole(m_path); whole && whole->piece.stamp == expected)
            return {whole->piece.bytes.mid(offset, count), expected};
        Piece all{{}, expected};
        // A server may give less than was asked for.
        while (all.bytes.size() < count && offset + all.bytes.size() < all.stamp.size) {
            const auto part = m_files.fetch(m_path, offset + all.bytes.size(), count - all.bytes.size());
            if (!part)
                throw part.error().status == 404 ? systemError({}, ENOENT) : httpRefusal(part.error());
            all.bytes += part->bytes;
            // A listing's time may be rounded otherwise than a header's.
            all.stamp = hasSameTag(part->stamp, expected) ? expected : part->stamp;
            if (part->bytes.isEmpty())
                break;
        }
        return all;
    }

private:
    static bool hasSameTag(const FileStamp& left, const FileStamp& right)
    {
        constexpr std::int64_t second = 1'000'000'000;
        return left.size == right.size && left.modifiedNanoseconds % second != 0
            && (left.modifiedNanoseconds - right.modifiedNanoseconds) % second == 0;
    }

    RangedFiles& m_files;
    const QString m_path;
};

RangedFiles::RangedFiles(Get get)
    : m_get(std::move(get))
    , m_wholeFiles(4 * mostWholeBytes)
{
}

tl::expected<FileStamp, HttpResponse> RangedFiles::stamp(const QString& path)
{
    return fetch(path, 0, 1).map([](const RemoteFile::Piece& piece) { return piece.stamp; });
}

std::unique_ptr<RemoteFile> RangedFiles::open(const QString& path)
{
    return std::make_unique<File>(*this, path);
}

std::optional<RangedFiles::WholeFile> RangedFiles::keptWhole(const QString& path)
{
    const std::scoped_lock lock(m_mutex);
    const WholeFile* const whole = m_wholeFiles.object(path);
    return whole ? std::optional(*whole) : std::nullopt;
}

tl::expected<RemoteFile::Piece, HttpResponse> RangedFiles::fetch(const QString& path, std::int64_t offset,
                                                                 std::int64_t count)
{
    std::optional<WholeFile> whole = keptWhole(path);
    const QByteArray range =
        "Range: bytes=" + QByteArray::number(offset) + '-' + QByteArray::number(offset + count - 1);
    const HttpResponse response =
        m_get(path, {.headers = QByteArrayList{range} + (whole ? whole->conditions : QByteArrayList()),
                     .mostBytes = mostWholeBytes});
    if (response.status == 206 || response.status == 416)
        return pieceOfRange(response, offset, count);
    if (response.status == 200 && response.isTooLong)
        throw Error(
            Text::tr("the server ignores ranges, and would send the whole file, which is past the limit "
                     "of %1 for that; download it, or use a server that has ranges")
                .arg(byteSizeText(mostWholeBytes)));
    if (response.status == 200) {
        const QByteArray tag = response.headers.value("etag");
        const QByteArray modified = response.headers.value("last-modified");
        const QByteArray version = tag.isEmpty() ? QByteArray::number(quint64(qHash(response.body, 0))) : tag;
        whole = WholeFile{{response.body, stampOfResponse(response, response.body.size(), version)}};
        if (!tag.isEmpty() || !modified.isEmpty())
            whole->conditions << (tag.isEmpty() ? "If-Modified-Since: " + modified : "If-None-Match: " + tag);
        const std::scoped_lock lock(m_mutex);
        m_wholeFiles.insert(path, new WholeFile(*whole), response.body.size() + 1);
    } else if (response.status != 304 || !whole) {
        return tl::unexpected(response);
    }
    return RemoteFile::Piece{whole->piece.bytes.mid(offset, count), whole->piece.stamp};
}

} // namespace tensorscope::remote
