#pragma once

#include "app/cli/Console.h"
#include "model/compare/DriftMap.h"

// What `drift` prints, as JSON or as a table.
namespace tensorscope {

/// One for each measure. They have the same rows and steps.
using ShownDrifts = std::vector<std::shared_ptr<const Drift>>;

void printDrifts(Console& console, const ShownDrifts& drifts);
void printGrid(Console& console, const Drift& drift, const DepthGrid& grid, std::size_t column);

} // namespace tensorscope
