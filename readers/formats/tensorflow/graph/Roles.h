#pragma once

#include "model/catalog/Catalog.h"

// Which variables are parameters, going by TensorFlow's habits of naming.
namespace tensorscope::tf {

namespace pb {
class MetaGraphDef;
}

/// Whether one part of a name is that of an optimizer or its slot: `Adam`, `RMSProp_1`.
bool isOptimizerScope(QStringView part);

Role roleByName(const QString& name, const Tensor& tensor);

/// By the graph's list of trainable variables where it has one, and otherwise by name.
void assignRoles(Catalog& catalog, const pb::MetaGraphDef& meta);

} // namespace tensorscope::tf
