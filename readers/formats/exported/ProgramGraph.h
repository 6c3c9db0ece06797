#pragma once

#include "model/catalog/Catalog.h"
#include "readers/formats/exported/Program.h"

namespace tensorscope::exported {

/// A node for each statement, named after its first output, and a row for each module with weights. Throws
/// if a statement takes a value that nothing gives.
Graph graphOf(const Program& program, const Catalog& catalog, const Task& task);

} // namespace tensorscope::exported
