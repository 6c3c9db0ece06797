#pragma once

#include "readers/containers/remote/http/Http.h"

#include <QDateTime>

namespace tensorscope::remote {

/// The request's headers, with those of AWS's Signature Version 4 for its keys. libcurl can sign too, but its
/// releases disagree on how a name is escaped, and 8.14 gets some wrong.
QByteArrayList signedHeaders(const HttpRequest& request, const AwsKeys& keys, const QDateTime& now);

} // namespace tensorscope::remote
