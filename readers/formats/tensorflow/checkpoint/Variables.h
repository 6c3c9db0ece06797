#pragma once

#include "model/catalog/Catalog.h"

// The tensors of a checkpoint, without what they mean. Each is listed even if its values are missing.
namespace tensorscope::tf {

namespace pb {
class TensorShape;
}

/// V1: one table, or several shards that each hold tensors or slices of their own.
Catalog scanSliceTables(const QStringList& paths, const Task& task);
/// V2: `<prefix>.index` and its data shards.
Catalog scanBundle(const QString& prefix, const Task& task);

/// `<stem>-00001-of-00002`
QString shardPath(const QString& stem, int shard, int count);

/// Adds the tensor that `make` gives, or an unreadable one. A type or shape that we cannot hold is a problem.
void addVariable(Catalog& catalog, const QString& name, int dataType, const pb::TensorShape& shape,
                 const QString& path, const std::function<Tensor(DType, const Shape&)>& make);

} // namespace tensorscope::tf
