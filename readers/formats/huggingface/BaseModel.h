#pragma once

#include "model/catalog/Adapter.h"
#include "readers/containers/io/Location.h"

namespace tensorscope::huggingface {

/// The file that holds or lists the weights of the adapter's base. Throws, with the places that were tried.
Location findBaseWeights(const Adapter& adapter, const Location& adapterFolder);

/// The folder, and if it is a Trainer's `checkpoint-N`, the run's folder too.
std::vector<Location> withRunFolder(const Location& folder);

} // namespace tensorscope::huggingface
