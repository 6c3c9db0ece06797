#pragma once

#include "model/catalog/Catalog.h"

namespace tensorscope::tf {

namespace pb {
class TensorShape;
}

/// Adds the tensor that `make` gives, or an unreadable one. A type or shape that we cannot hold is a problem.
void addVariable(Catalog& catalog, const QString& name, int dataType, const pb::TensorShape& shape,
                 const QString& path, const std::function<Tensor(DType, const Shape&)>& make);

} // namespace tensorscope::tf
