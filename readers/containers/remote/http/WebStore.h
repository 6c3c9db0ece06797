#pragma once

#include "readers/containers/remote/RemoteStore.h"

namespace tensorscope::remote {

/// The files of `https://host[:port]` or `http://…`. It has no folders, but a file's neighbours can be named.
std::unique_ptr<RemoteStore> webStore(const QString& origin);

} // namespace tensorscope::remote
