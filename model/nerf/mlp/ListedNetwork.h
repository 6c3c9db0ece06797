#pragma once

#include "model/catalog/Catalog.h"

namespace tensorscope::nerf {

/// If the catalog is a nameless list of arrays that is plainly a NeRF, as the original saves one, this puts
/// its weights in named layers and gives it a graph, which takes raw points. It reads no values.
void describeListedNetwork(Catalog& catalog);

} // namespace tensorscope::nerf
