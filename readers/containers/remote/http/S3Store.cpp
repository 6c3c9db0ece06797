#include "readers/containers/remote/http/S3Store.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/core/Paths.h"
#include "readers/containers/remote/Access.h"
#include "readers/containers/remote/http/AwsSettings.h"
#include "readers/containers/remote/http/RangedFiles.h"
#include "readers/containers/remote/http/S3Listing.h"

#include <QRegularExpression>

namespace tensorscope::remote {
namespace {

bool isPlainName(const QString& name)
{
    static const QRegularExpression plain(R"(\A[A-Za-z0-9][\w.-]*\z)");
    return plain.match(name).hasMatch();
}

QString keyPrefixOf(const QString& folder)
{
    return childPath(folder, {}).sliced(1);
}

/// A folder has no time, so its names stand in for one.
FileStamp folderStampOf(const Listing& listing)
{
    const QStringList names = listing.items.keys();
    return {.size = std::int64_t(qHashRange(names.begin(), names.end()) >> 24), .isFolder = true};
}

class S3Store : public RemoteStore {
public:
    explicit S3Store(QString origin)
        : m_origin(std::move(origin))
        , m_bucket(m_origin.section("://", 1))
        , m_files(
              [this](const QString& path, HttpRequest request) { return get(path, {}, std::move(request)); })
    {
    }

    Status status(const QString& path, bool isLikelyFolder) override
    {
        const bool listsFirst = isLikelyFolder || path == u"/";
        Result<Status> folder = listsFirst ? folderStatus(path) : Status();
        if (folder && folder->stamp)
            return *folder;
        const auto file = path == u"/" ? tl::unexpected(HttpResponse{.status = 404}) : m_files.stamp(path);
        if (file && file->size > 0)
            return {*file};
        if (!listsFirst)
            folder = folderStatus(path);
        if (folder && folder->stamp)
            return *folder;
        if (file)
            return {*file};

        // Without the right to list, a key that does not exist is denied too.
        const bool isDenied = file.error().status == 403;
        if (!folder && (isAdmittedPath(m_origin + path) || isLikelyFolder))
            throw Error(folder.error());
        if (file.error().status != 404 && (folder || !isDenied))
            throw httpRefusal(file.error());
        return {};
    }

    Listing list(const QString& path) override
    {
        Listing listing;
        for (QString token;;) {
            const Result<S3Page> page = listPage(path, token, listing);
            // A file by itself may be readable, so that is no fault of the connection.
            if (!page)
                return {listing.items, page.error()};
            if (page->nextToken.isEmpty())
                return listing;
            if (listing.items.size() > mostListedEntries || page->nextToken == token)
                return {listing.items,
                        Error(Text::tr("its listing does not end within the limit of %1 entries")
                                  .arg(groupedText(mostListedEntries)))};
            token = page->nextToken;
        }
    }

    std::unique_ptr<RemoteFile> open(const QString& path) override { return m_files.open(path); }

private:
    /// Gives the server's refusal, and throws any other fault.
    Result<S3Page> listPage(const QString& folder, const QString& token, Listing& listing)
    {
        // In the order and the spelling in which they are signed.
        const QByteArray query =
            (token.isEmpty() ? "" : "continuation-token=" + QUrl::toPercentEncoding(token) + '&')
            + "delimiter=%2F&list-type=2&prefix=" + QUrl::toPercentEncoding(keyPrefixOf(folder));
        const HttpResponse response = get("/", query, {.mostBytes = 16 * limits::mebibyte});
        if (response.status != 200)
            return tl::unexpected(httpRefusal(response));
        return addS3Page(response.body, keyPrefixOf(folder), listing);
    }

    /// Only its first page is looked at, as it is asked for at every poll.
    Result<Status> folderStatus(const QString& path)
    {
        const auto listing = std::make_shared<Listing>();
        return listPage(path, {}, *listing).map([&](const S3Page& page) {
            if (!page.hasKeys && page.nextToken.isEmpty() && path != u"/")
                return Status();
            return Status{folderStampOf(*listing), page.nextToken.isEmpty() ? listing : nullptr};
        });
    }

    QByteArray bucketUrl(const AwsSettings& settings) const
    {
        if (!isPlainName(m_bucket) || !isPlainName(settings.region))
            throw Error(
                Text::tr("a bucket's and a region's names have only letters, digits, dots and dashes"));
        if (const QString endpoint = settings.endpoint; !endpoint.isEmpty()) {
            if (!originOf(endpoint).startsWith(u"http"))
                throw Error(Text::tr("the endpoint of S3 must begin with https:// or http://"));
            return childPath(endpoint, m_bucket).toUtf8();
        }
        // Amazon's certificates do not cover a name with dots.
        const QString form = m_bucket.contains('.') ? "https://s3.%2.%3/%1" : "https://%1.s3.%2.%3";
        return form
            .arg(m_bucket, settings.region,
                 settings.region.startsWith("cn-") ? "amazonaws.com.cn" : "amazonaws.com")
            .toUtf8();
    }

    HttpResponse get(const QString& path, const QByteArray& query, HttpRequest request)
    {
        // They are read each time, as a session's keys are renewed while a run is followed.
        AwsSettings settings = AwsSettings::current();
        const auto getIn = [&](const QByteArray& region) {
            settings.region = region.isEmpty() ? settings.region : region;
            request.url = bucketUrl(settings) + QUrl::toPercentEncoding(path, "/")
                        + (query.isEmpty() ? "" : '?' + query);
            request.certificates = settings.certificates;
            request.keys = settings.keys;
            if (request.keys)
                request.keys->region = settings.region;
            return httpGet(request);
        };
        std::unique_lock lock(m_mutex);
        const QByteArray known = m_region;
        lock.unlock();
        HttpResponse response = getIn(known);
        const QByteArray region = response.headers.value("x-amz-bucket-region");
        if (response.status < 300 || region.isEmpty() || region == settings.region)
            return response;
        lock.lock();
        m_region = region;
        lock.unlock();
        return getIn(region);
    }

    const QString m_origin;
    const QString m_bucket;
    RangedFiles m_files;
    std::mutex m_mutex;
    /// The bucket's own, once the server has named it.
    QByteArray m_region;
};

} // namespace

std::unique_ptr<RemoteStore> s3Store(const QString& origin)
{
    return std::make_unique<S3Store>(origin);
}

} // namespace tensorscope::remote
