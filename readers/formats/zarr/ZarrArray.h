#pragma once

#include "model/catalog/Catalog.h"
#include "readers/containers/io/Location.h"

namespace tensorscope::zarr {

/// Keys with `/` in them, and their values.
struct Store {
    /// For errors.
    QString path;
    /// Nothing for a key that has no value. Any thread may call it.
    std::function<std::optional<ByteRange>(const QString& key)> find;
    /// Its writer saves every chunk, so an absent one is lost, and does not stand for the fill value.
    bool hasEveryChunk = false;
};

/// Each key is a file.
Store folderStore(const Location& folder);

struct ArrayKey {
    /// The tensor's.
    QString name;
    /// Empty for an array that is the whole store.
    QString key;
};

/// Adds a tensor for each array of version 2 or 3, or else a problem. It reads no chunk.
void addArrays(Catalog& catalog, const Store& store, const std::vector<ArrayKey>& arrays, const Task& task);

} // namespace tensorscope::zarr
