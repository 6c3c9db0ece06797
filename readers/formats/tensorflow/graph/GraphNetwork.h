#pragma once

#include "model/catalog/Catalog.h"
#include "model/tensor/ByteSource.h"

namespace tensorscope::tf {

/// The graph in a file as a network, with each node under its own name. The file is read again when the
/// network is first needed. `variables` are the tensors of its checkpoint.
std::shared_ptr<const Lazy<inference::Network>> networkOfGraph(const ByteRange& graphFile,
                                                               const std::vector<TensorEntry>& variables);

} // namespace tensorscope::tf
