#pragma once

#include "readers/FolderCheckpoint.h"

namespace tensorscope {

/// A step's folder with its items, or one item's.
FolderCheckpointFormat orbaxFormat();

} // namespace tensorscope
