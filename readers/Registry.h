#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// In the order in which they are asked: those with a sure signature before those that must guess.
const std::vector<Format>& formats();

/// All that can be opened, for dialogs and help: those above, and those whose checkpoint is a folder.
std::vector<Format> listedFormats();

/// Null if no format claims the file.
const Format* recognise(const Probe& probe);
/// Scans one local file, whatever its format. Errors name the file.
Catalog scanFile(const QString& path, const Task& task = {});

} // namespace tensorscope
