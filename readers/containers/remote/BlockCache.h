#pragma once

#include "readers/containers/remote/RemoteStore.h"

namespace tensorscope::remote {

/// `file` as readers see it: in blocks that are kept in memory for as long as its stamp stays the same, and
/// read further ahead the longer that it is read in order. Nothing is kept on disk. `path` has its origin.
std::shared_ptr<const OpenFile> cachedFile(const QString& path, const FileStamp& stamp,
                                           std::unique_ptr<RemoteFile> file);

} // namespace tensorscope::remote
