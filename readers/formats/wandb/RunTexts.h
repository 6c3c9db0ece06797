#pragma once

#include "readers/Format.h"

// What a .wandb file holds as text. Both are read from all of the file, when they are shown. `version` tells
// one state of it from another.
namespace tensorscope::wandb {

/// The last values, and those that the user set, such as a test score: a table of names and values.
std::shared_ptr<const LoggedSeries> summaryText(const Location& file, std::int64_t version);
/// The end of what the training printed.
std::shared_ptr<const LoggedSeries> consoleText(const Location& file, std::int64_t version);

} // namespace tensorscope::wandb
