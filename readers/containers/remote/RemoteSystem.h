#pragma once

#include "readers/containers/remote/RemoteStore.h"

namespace tensorscope::remote {

/// A store as a file system, which spares it the questions that it has lately answered, and pauses after an
/// outage. A path with no origin, as a file there may give, is one on the same server; one with another
/// origin does not exist.
std::shared_ptr<const FileSystem> remoteSystem(const QString& origin, std::unique_ptr<RemoteStore> store);

} // namespace tensorscope::remote
