#pragma once

#include "readers/containers/remote/RemoteStore.h"

namespace tensorscope::remote {

struct S3Page {
    /// Whether any key begins with the prefix, if only the folder's own marker.
    bool hasKeys = false;
    /// Empty on the last page.
    QString nextToken;
};

/// Adds one answer of ListObjectsV2 to the folder whose keys begin with `prefix`.
S3Page addS3Page(const QByteArray& xml, const QString& prefix, Listing& listing);

} // namespace tensorscope::remote
