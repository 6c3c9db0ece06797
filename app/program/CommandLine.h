#pragma once

#include "app/cli/Command.h"

namespace tensorscope {

/// Sets the fields from the flags among `words`, and gives the other words. Throws on a bad flag.
/// The console learns which were given, and warns of a value that is empty or is overridden.
QStringList parseFlags(const QStringList& words, const Fields& fields, Console* console = nullptr);
bool asksForHelp(const QStringList& words);

/// Runs the command that `words` begin with, which must be one. `prepare` is told what it needs first.
ExitCode runCommand(const QStringList& words, Console& console,
                    const std::function<void(Command::Needs)>& prepare = {});

} // namespace tensorscope
