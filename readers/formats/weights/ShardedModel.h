#pragma once

#include "readers/Format.h"

#include <QMap>

namespace tensorscope {

/// A JSON file whose `weight_map` gives the shard, or the shards, of each tensor or group.
struct ShardIndex {
    /// In natural order. They may be missing.
    std::vector<Location> shards;
    /// The keys that lie in several shards, and the names of those.
    QMap<QString, QStringList> spread;
};

ShardIndex readShardIndex(const Location& indexFile);
/// Throws, naming it, if it is missing.
Probe probeShard(const Location& shard);
/// For `Format::setName`: what the model would be called in one file, unless there is such a file too.
QString nameOfShards(const Location& indexFile, const QString& wholePath);

/// Hugging Face's `model-00001-of-00002.safetensors` and the like, with or without their `.index.json`, as
/// one model. A shard may be in any of `shardFormats`.
Format shardedModelFormat(std::vector<Format> shardFormats);

} // namespace tensorscope
