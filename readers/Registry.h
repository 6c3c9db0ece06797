#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// In the order in which they are asked: those with a sure signature before those that must guess.
const std::vector<Format>& formats();

/// Null if no format claims the file.
const Format* recognise(const Probe& probe);
/// Scans one local file, whatever its format. Errors name the file.
Catalog scanFile(const QString& path, const Task& task = {});

} // namespace tensorscope
