#pragma once

#include "model/catalog/Catalog.h"
#include "readers/containers/io/Location.h"

// The tensors of a checkpoint, without what they mean. Each is listed even if its values are missing.
namespace tensorscope::tf {

/// V1: one table, or several shards that each hold tensors or slices of their own.
Catalog scanSliceTables(const std::vector<Location>& tables, const Task& task);
/// V2: `<prefix>.index` and its data shards.
Catalog scanBundle(const Location& prefix, const Task& task);

/// `<stem>-00001-of-00002`
inline Location shardOf(const Location& stem, int shard, int count)
{
    return stem.withSuffix(QString::asprintf("-%05d-of-%05d", shard, count));
}

} // namespace tensorscope::tf
