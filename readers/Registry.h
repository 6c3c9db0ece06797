#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// In the order in which they are asked: those with a sure signature before those that must guess.
const std::vector<Format>& formats();

Probe probeOf(ByteRange bytes);
/// Opens the file once, and does not mind if it grows meanwhile.
Probe probeFile(const QString& path);
/// Null if no format claims the file.
const Format* recognise(const Probe& probe, const std::vector<Format>& among = formats());
/// The format's scan, with the file named in its errors and problems.
Catalog scanAs(const Format& format, const Probe& probe, const Task& task = {});
/// Scans one file, whatever its format. Errors name the file.
Catalog scanFile(const QString& path, const Task& task = {});

} // namespace tensorscope
