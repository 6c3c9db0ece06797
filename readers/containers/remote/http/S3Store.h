#pragma once

#include "readers/containers/remote/RemoteStore.h"

namespace tensorscope::remote {

/// The objects of `s3://bucket`. A folder is the keys that begin with its path.
std::unique_ptr<RemoteStore> s3Store(const QString& origin);

} // namespace tensorscope::remote
