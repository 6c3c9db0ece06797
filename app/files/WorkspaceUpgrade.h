#pragma once

#include "model/spec/Workspace.h"

namespace tensorscope {

/// In a workspace of version 1, a run is a folder with logs, and tags and parts are called after their files.
/// Once the sources have been read, this makes each selection, colour and hidden run follow its training.
void upgradeNames(Workspace& workspace, const Snapshot& snapshot);

} // namespace tensorscope
