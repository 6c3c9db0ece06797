#pragma once

#include "model/catalog/Catalog.h"
#include "model/tensor/ByteSource.h"

namespace tensorscope::tf {

/// The graph in a file, which is read again when it is first needed. Its variables are the catalog's tensors.
/// With a `refusal`, it is only described.
GraphSource graphInFile(const ByteRange& graphFile, const QString& fetchScript, const QString& refusal = {});

} // namespace tensorscope::tf
