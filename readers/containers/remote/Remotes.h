#pragma once

#include "readers/containers/io/Location.h"

namespace tensorscope {

/// The disk, or the one connection to a remote path's origin, which is made when it is first needed.
std::shared_ptr<const FileSystem> fileSystemOf(const QString& path);

/// Of a path that the user gave, in any spelling. For one that a file gives, use Location::withPath.
Location locationOf(const QString& typed);

} // namespace tensorscope
