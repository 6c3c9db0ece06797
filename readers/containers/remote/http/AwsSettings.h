#pragma once

#include "readers/containers/remote/http/Http.h"

namespace tensorscope::remote {

struct AwsSettings {
    /// Empty for Amazon's own.
    QString endpoint;
    QByteArray region;
    QByteArray certificates;
    /// Nothing for a public bucket.
    std::optional<AwsKeys> keys;

    /// From the `AWS_*` variables, and then the profile in `~/.aws`. Throws for a profile that is missing, or
    /// that would need another program or server for its keys.
    static AwsSettings current();
};

} // namespace tensorscope::remote
