#pragma once

#include "app/cli/Command.h"

namespace tensorscope {

/// Runs `work`, which must open its sources itself and print nothing before it has read them. If a file is
/// rewritten meanwhile, this says so, waits for the writer to finish, and runs it again.
ExitCode retryOnChange(Console& console, const std::function<ExitCode()>& work);

} // namespace tensorscope
