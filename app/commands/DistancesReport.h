#pragma once

#include "app/cli/Command.h"
#include "model/compare/Distances.h"

namespace tensorscope {

/// What `diff` says of three or more checkpoints: its warnings, the JSON or else perhaps the table, and its
/// exit.
ExitCode reportDistances(Console& console, const Distances& distances, const QStringList& paths,
                         bool wantsTable);

} // namespace tensorscope
