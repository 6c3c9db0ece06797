#include "model/core/Module.h"
#include "readers/containers/remote/RemoteStore.h"
#include "readers/containers/remote/http/Http.h"

#include <QFile>
#include <QScopeGuard>

#include <curl/curl.h>

#include <mutex>

namespace tensorscope::remote {
namespace {

/// It holds its connections open between transfers. A "multi" handle, as a plain one cannot be stopped while
/// it waits.
using Connections = std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)>;

class ConnectionPool {
public:
    ConnectionPool() { curl_global_init(CURL_GLOBAL_DEFAULT); }

    Connections take()
    {
        const std::scoped_lock lock(m_mutex);
        if (m_idle.empty())
            return {curl_multi_init(), curl_multi_cleanup};
        Connections last = std::move(m_idle.back());
        m_idle.pop_back();
        return last;
    }

    void putBack(Connections connections)
    {
        const std::scoped_lock lock(m_mutex);
        m_idle.push_back(std::move(connections));
    }

private:
    std::mutex m_mutex;
    std::vector<Connections> m_idle;
};

struct Receiver {
    HttpResponse response;
    std::int64_t mostBytes = 0;

    static std::size_t addHeader(char* data, std::size_t, std::size_t count, Receiver* self)
    {
        const QByteArray line(data, qsizetype(count));
        // A proxy's answer comes before the server's.
        if (line.startsWith("HTTP/"))
            self->response.headers.clear();
        else if (const qsizetype colon = line.indexOf(':'); colon > 0)
            self->response.headers[line.first(colon).toLower()] = line.sliced(colon + 1).trimmed();
        return count;
    }

    static std::size_t addBody(char* data, std::size_t, std::size_t count, Receiver* self)
    {
        HttpResponse& response = self->response;
        response.body.append(data, qsizetype(count));
        response.isTooLong =
            std::max(response.body.size(), response.headers.value("content-length").toLongLong())
            > self->mostBytes;
        return response.isTooLong ? 0 : count;
    }
};

/// The library knows only Debian's place for the system's certificates, and the archive runs elsewhere too.
QByteArray certificatesFor(const HttpRequest& request)
{
    for (const QByteArray& named :
         {request.certificates, qgetenv("CURL_CA_BUNDLE"), qgetenv("SSL_CERT_FILE")}) {
        if (!named.isEmpty())
            return named;
    }
    for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                             "/etc/ssl/ca-bundle.pem"}) {
        if (QFile::exists(path))
            return path;
    }
    return {};
}

void setUp(CURL* easy, const HttpRequest& request, Receiver& receiver, curl_slist*& headers)
{
    const auto set = [easy](CURLoption option, auto value) { curl_easy_setopt(easy, option, value); };
    for (const QByteArray& line : request.headers)
        headers = curl_slist_append(headers, line.constData());
    if (const QByteArray certificates = certificatesFor(request); !certificates.isEmpty())
        set(CURLOPT_CAINFO, certificates.constData());
    set(CURLOPT_URL, request.url.constData());
    set(CURLOPT_HTTPHEADER, headers);
    set(CURLOPT_USERAGENT, "Tensorscope");
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_NETRC, long(request.usesNetrc ? CURL_NETRC_OPTIONAL : CURL_NETRC_IGNORED));
    set(CURLOPT_PATH_AS_IS, 1L);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_QUICK_EXIT, 1L); // A stop does not wait for a name server.
    set(CURLOPT_CONNECTTIMEOUT, long(longestSilence.count()));
    set(CURLOPT_LOW_SPEED_TIME, long(longestSilence.count()));
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_BUFFERSIZE, 512L << 10);
    set(CURLOPT_HEADERFUNCTION, &Receiver::addHeader);
    set(CURLOPT_HEADERDATA, &receiver);
    set(CURLOPT_WRITEFUNCTION, &Receiver::addBody);
    set(CURLOPT_WRITEDATA, &receiver);
}

CURLcode perform(CURL* easy, CURLM* connections, const Task& task)
{
    curl_multi_add_handle(connections, easy);
    const auto remove = qScopeGuard([&] { curl_multi_remove_handle(connections, easy); });
    int running = 0;
    while (curl_multi_perform(connections, &running) == CURLM_OK && running > 0 && !task.isStopped())
        curl_multi_poll(connections, nullptr, 0, int(stopCheckPause.count()), nullptr);
    const CURLMsg* const ended = curl_multi_info_read(connections, &running);
    return ended ? ended->data.result : CURLE_ABORTED_BY_CALLBACK;
}

HttpResponse transfer(const HttpRequest& request, const Task& task)
{
    // It is never destroyed, as a worker may still be here at exit.
    static ConnectionPool& pool = *new ConnectionPool;
    Connections connections = pool.take();
    Receiver receiver{.mostBytes = request.mostBytes};
    curl_slist* headers = nullptr;
    CURL* const easy = curl_easy_init();
    const auto release = qScopeGuard([&] {
        curl_easy_cleanup(easy);
        curl_slist_free_all(headers);
        pool.putBack(std::move(connections));
    });
    setUp(easy, request, receiver, headers);
    const CURLcode code = perform(easy, connections.get(), task);

    if (code != CURLE_OK && !receiver.response.isTooLong) {
        const bool isOfCertificate =
            code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
        return {.failure = isOfCertificate ? Text::tr("the server's certificate cannot be verified; "
                                                      "SSL_CERT_FILE names the authorities to trust")
                                           : QString::fromUtf8(curl_easy_strerror(code)),
                .isFailureFinal = isOfCertificate || code == CURLE_URL_MALFORMAT};
    }
    long status = 0;
    const char* redirect = nullptr;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(easy, CURLINFO_REDIRECT_URL, &redirect);
    receiver.response.status = int(status);
    receiver.response.redirect = redirect;
    return std::move(receiver.response);
}

} // namespace
} // namespace tensorscope::remote

const void* tensorscopeModuleTable()
{
    static constexpr tensorscope::remote::HttpModule table{tensorscope::remote::transfer};
    return &table;
}
