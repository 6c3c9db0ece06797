#pragma once

#include "model/core/Task.h"

#include <QHash>
#include <QUrl>

#include <optional>

namespace tensorscope::remote {

struct AwsKeys {
    QByteArray id;
    QByteArray secret;
    QByteArray sessionToken;
    QByteArray region;
};

/// Always a GET: a signed URL allows nothing else, and HEAD's errors give no reason.
struct HttpRequest {
    /// Percent-encoded, and sent as it is.
    QByteArray url;
    QByteArrayList headers;
    /// A longer body is not waited for.
    std::int64_t mostBytes = 0;
    /// Empty for the system's.
    QByteArray certificates;
    std::optional<AwsKeys> keys;
    bool usesNetrc = false;
};

struct HttpResponse {
    /// 0 if there was no whole answer; `failure` then says why.
    int status = 0;
    QString failure;
    /// Trying again would not help, as with a certificate.
    bool isFailureFinal = false;
    /// By their names in lower case.
    QHash<QByteArray, QByteArray> headers;
    QByteArray body;
    bool isTooLong = false;
    /// Where a redirect leads, in full.
    QByteArray redirect;
};

/// Follows redirects, without credentials once they leave the origin, and tries again after a passing fault.
/// Throws an Outage if the server stays out of reach. No error holds a URL, whose query may be a secret.
HttpResponse httpGet(HttpRequest request);

/// For a response that is no success: `the server answered 403 (AccessDenied)`.
Error httpRefusal(const HttpResponse& response);

/// All that needs libcurl. The folder curl/ implements it.
struct HttpModule {
    static constexpr auto moduleName = "http";

    /// One exchange. It gives up soon after `task` is stopped.
    HttpResponse (*transfer)(const HttpRequest& request, const Task& task);
};

} // namespace tensorscope::remote
