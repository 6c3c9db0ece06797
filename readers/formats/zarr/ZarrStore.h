#pragma once

#include "readers/FolderCheckpoint.h"

namespace tensorscope {

/// A group or a lone array, of version 2 or 3.
FolderCheckpointFormat zarrFormat();

} // namespace tensorscope
