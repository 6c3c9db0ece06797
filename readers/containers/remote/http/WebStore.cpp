#include "readers/containers/remote/http/WebStore.h"

#include "readers/containers/remote/Access.h"
#include "readers/containers/remote/http/RangedFiles.h"

namespace tensorscope::remote {
namespace {

bool isWebPage(const HttpResponse& response)
{
    return response.headers.value("content-type").startsWith("text/html");
}

/// An address is encoded already, but for the spaces and letters that a browser shows plainly. QUrl would
/// also respell the rest, which breaks a signature.
QByteArray encodedOnce(const QString& text)
{
    return QUrl::toPercentEncoding(text, "/:@!$&'()*+,;=?").replace("%25", "%");
}

class WebStore : public RemoteStore {
public:
    explicit WebStore(QString origin)
        : m_origin(std::move(origin))
        , m_files(std::bind_front(&WebStore::get, this))
    {
    }

    Status status(const QString& path, bool /*isLikelyFolder*/) override
    {
        const auto stamp = m_files.stamp(path);
        if (stamp)
            return {*stamp};
        // A signature is for one file, so its neighbours are denied whether they exist or not.
        const int status = stamp.error().status;
        if (status == 404 || status == 410 || (status / 100 == 4 && !isAdmittedPath(m_origin + path)))
            return {};
        throw httpRefusal(stamp.error());
    }

    Listing list(const QString& /*path*/) override
    {
        return {.problem = Error(Text::tr("a web address names one file, and cannot be listed"))};
    }

    std::unique_ptr<RemoteFile> open(const QString& path) override { return m_files.open(path); }

private:
    HttpResponse get(const QString& path, HttpRequest request) const
    {
        const QString query = queryOf(m_origin + path);
        request.url = m_origin.toUtf8() + encodedOnce(query.isEmpty() ? path : path + '?' + query);
        request.usesNetrc = true;
        HttpResponse response = httpGet(request);
        // Many servers answer every address with a page.
        if (response.status / 100 == 2 && isWebPage(response) && !isAdmittedPath(m_origin + path))
            response.status = 404;
        return response;
    }

    const QString m_origin;
    RangedFiles m_files;
};

} // namespace

std::unique_ptr<RemoteStore> webStore(const QString& origin)
{
    return std::make_unique<WebStore>(origin);
}

} // namespace tensorscope::remote
