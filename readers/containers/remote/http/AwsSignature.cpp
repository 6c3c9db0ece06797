#include "readers/containers/remote/http/AwsSignature.h"

#include <QMessageAuthenticationCode>

#include <map>

namespace tensorscope::remote {
namespace {

QByteArray hashOf(const QByteArray& bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex();
}

QByteArray escapedOnce(const QByteArray& encoded, const QByteArray& kept = {})
{
    return QByteArray::fromPercentEncoding(encoded).toPercentEncoding(kept);
}

QByteArray canonicalQuery(const QUrl& url)
{
    std::multimap<QByteArray, QByteArray> sorted;
    for (const QString& item : url.query(QUrl::FullyEncoded).split('&', Qt::SkipEmptyParts))
        sorted.emplace(escapedOnce(item.section('=', 0, 0).toUtf8()),
                       escapedOnce(item.section('=', 1).toUtf8()));
    QByteArrayList items;
    for (const auto& [name, value] : sorted)
        items << name + '=' + value;
    return items.join('&');
}

} // namespace

QByteArrayList signedHeaders(const HttpRequest& request, const AwsKeys& keys, const QDateTime& now)
{
    const QUrl url = QUrl::fromEncoded(request.url);
    const QByteArray time = now.toUTC().toString("yyyyMMdd'T'HHmmss'Z'").toUtf8();
    std::map<QByteArray, QByteArray> headers{{"host", url.authority(QUrl::FullyEncoded).toUtf8()},
                                             {"x-amz-content-sha256", hashOf({})},
                                             {"x-amz-date", time}};
    if (!keys.sessionToken.isEmpty())
        headers["x-amz-security-token"] = keys.sessionToken;
    QByteArrayList names;
    QByteArrayList lines = request.headers;
    QByteArray canonical =
        "GET\n" + escapedOnce(url.path(QUrl::FullyEncoded).toUtf8(), "/") + '\n' + canonicalQuery(url) + '\n';
    for (const auto& [name, value] : headers) {
        names << name;
        lines << name + ": " + value;
        canonical += name + ':' + value + '\n';
    }
    canonical += '\n' + names.join(';') + '\n' + hashOf({});

    const QByteArrayList scope{time.left(8), keys.region, "s3", "aws4_request"};
    const QByteArray message =
        "AWS4-HMAC-SHA256\n" + time + '\n' + scope.join('/') + '\n' + hashOf(canonical);
    QByteArray signature = "AWS4" + keys.secret;
    for (const QByteArray& part : scope + QByteArrayList{message})
        signature = QMessageAuthenticationCode::hash(part, signature, QCryptographicHash::Sha256);
    return lines << "Authorization: AWS4-HMAC-SHA256 Credential=" + keys.id + '/' + scope.join('/')
                        + ", SignedHeaders=" + names.join(';') + ", Signature=" + signature.toHex();
}

} // namespace tensorscope::remote
