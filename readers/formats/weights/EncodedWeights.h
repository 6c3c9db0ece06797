#pragma once

#include "model/catalog/Catalog.h"
#include "readers/containers/io/Location.h"

namespace tensorscope {

/// Makes each quantized weight of the model in `file` the weight that it stands for, and its scales and
/// packed integers encodings. One that cannot be decoded is listed with no values, and a problem gives the
/// reason.
void decodeWeights(Catalog& catalog, const Location& file, const Task& task);

} // namespace tensorscope
