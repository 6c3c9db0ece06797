#pragma once

#include "model/catalog/Catalog.h"
#include "readers/containers/io/Location.h"

namespace tensorscope {

/// Calls an optimizer's numbered slots after the parameters in the same file, or if that holds none, in the
/// model that was saved beside it.
void labelSlots(Catalog& catalog, const Location& file, const Task& task);

} // namespace tensorscope
