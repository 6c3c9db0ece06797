#pragma once

#include "model/run/Snapshot.h"

namespace tensorscope {

/// Throws if writing `path` would replace something that is open, or a log, checkpoint or settings file
/// anywhere. An earlier export may be replaced. docs/exporting.md states the rule for users.
void requireReplaceable(const QString& path, const Snapshot& open);

} // namespace tensorscope
