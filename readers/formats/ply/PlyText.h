#pragma once

#include "model/core/Task.h"
#include "readers/formats/ply/PlyHeader.h"

namespace tensorscope {

/// The body of an ASCII file, as a little-endian one would have it. If the text ends early, so do the bytes.
/// What it holds beyond the last element is named in `problems`.
QByteArray binaryOfPlyText(const PlyHeader& header, const ByteRange& body, std::vector<Error>& problems,
                           const Task& task);

} // namespace tensorscope
