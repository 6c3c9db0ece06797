#include "readers/containers/remote/http/Http.h"

#include "model/core/JobScope.h"
#include "model/core/Module.h"
#include "readers/containers/remote/RemoteStore.h"
#include "readers/containers/remote/http/AwsSignature.h"

#include <QRegularExpression>

#include <thread>

namespace tensorscope::remote {
namespace {

using namespace std::chrono_literals;

bool mayPass(const HttpResponse& response)
{
    return response.status == 0 ? !response.isFailureFinal
                                : QList{408, 429, 500, 502, 503, 504}.contains(response.status);
}

HttpResponse getPatiently(const HttpRequest& request)
{
    constexpr int mostTries = 5;
    const Task task = JobScope::task();
    const auto giveUpAt = std::chrono::steady_clock::now() + longestSilence;
    std::chrono::milliseconds pause = 100ms;
    for (int tries = 1;; ++tries, pause *= 2) {
        HttpRequest sent = request;
        if (request.keys)
            sent.headers = signedHeaders(request, *request.keys, QDateTime::currentDateTimeUtc());
        HttpResponse response = moduleTable<HttpModule>().transfer(sent, task);
        task.throwIfStopped();
        if (response.status != 0 && !mayPass(response))
            return response;
        const std::chrono::seconds asked(response.headers.value("retry-after").toInt());
        const auto resumeAt =
            std::chrono::steady_clock::now() + std::max<std::chrono::milliseconds>(pause, asked);
        if (!mayPass(response) || tries == mostTries || resumeAt > giveUpAt)
            throw Outage(response.status == 0 ? Text::tr("the connection failed: %1").arg(response.failure)
                                              : httpRefusal(response).cause());
        while (std::chrono::steady_clock::now() < resumeAt && !task.isStopped())
            std::this_thread::sleep_for(stopCheckPause);
    }
}

auto serverOf(const QUrl& url)
{
    return std::tuple(url.scheme(), url.host(), url.port(url.scheme() == u"https" ? 443 : 80));
}

} // namespace

HttpResponse httpGet(HttpRequest request)
{
    constexpr int mostRedirects = 10;
    for (int redirects = 0; redirects <= mostRedirects; ++redirects) {
        HttpResponse response = getPatiently(request);
        if (response.redirect.isEmpty())
            return response;
        const QUrl from = QUrl::fromEncoded(request.url);
        const QUrl to = QUrl::fromEncoded(response.redirect);
        if (to.scheme() != u"https" && (to.scheme() != u"http" || from.scheme() != u"http"))
            throw Error(
                Text::tr("the server redirects to an address that is not https, which is not followed"), {},
                Error::Kind::Io);
        if (serverOf(to) != serverOf(from)) {
            request.keys.reset();
            request.usesNetrc = false;
        }
        request.url = response.redirect;
    }
    throw Error(Text::tr("the server redirects more than %1 times").arg(mostRedirects), {}, Error::Kind::Io);
}

Error httpRefusal(const HttpResponse& response)
{
    // Only S3's word for the error is shown, as its sentence may repeat a key.
    static const QRegularExpression code("<Code>([A-Za-z]{1,60})</Code>");
    QString reason = code.match(QString::fromUtf8(response.body.left(1024))).captured(1);
    if (reason.isEmpty() && (response.status == 401 || response.status == 403))
        reason = Text::tr("access is denied");
    const QString answer = Text::tr("the server answered %1").arg(response.status);
    return Error(reason.isEmpty() ? answer : QString("%1 (%2)").arg(answer, reason), {}, Error::Kind::Io);
}

} // namespace tensorscope::remote
