#pragma once

#include "model/catalog/Catalog.h"
#include "readers/python/TorchStorage.h"

namespace tensorscope {

/// Adds all that a pickled value holds, under `name`: arrays and tensors with their roles, the layers of
/// modules, and plain values as metadata. Keys and indexes are joined with `/`, and a module's with `.`.
void addPickled(Catalog& catalog, const QString& name, const pickle::Value& root,
                const StorageLookup& storages, const Task& task);

} // namespace tensorscope
