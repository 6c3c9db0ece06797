#pragma once

#include "model/run/Source.h"
#include "readers/Format.h"

// Does with what was read all that a user could. Each function gives the number of things that were readable.
namespace tensorscope::testing {

/// Gives 0 if `work` throws a proper Error. Unlike attempt(), it lets any other exception through.
int tolerate(const std::function<int()>& work);

int exercise(const Tensor& tensor);
int exercise(const Catalog& catalog);
int exercise(const Log& log, const std::vector<Part>& parts);
int exercise(const Source& source);

/// Scans the bytes as each of the formats that recognises them.
int exercise(const std::vector<Format>& formats, const ByteRange& bytes);

} // namespace tensorscope::testing
