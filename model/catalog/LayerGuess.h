#pragma once

#include "model/catalog/Catalog.h"
#include "model/graph/Layer.h"

#include <span>

namespace tensorscope {

/// Rows for weights that the file puts in no layer. A row is a name up to its last `.` or `/`; in a
/// nameless list it is a kernel and the bias after it. A type is given only where the shapes tell it.
std::vector<Layer> guessLayers(const Catalog& catalog, std::span<const std::size_t> weights);

} // namespace tensorscope
