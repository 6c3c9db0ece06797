#pragma once

#include "model/catalog/Catalog.h"
#include "model/graph/Layer.h"
#include "readers/formats/python/ScriptClasses.h"
#include "readers/formats/python/TorchStorage.h"

namespace tensorscope {

/// Fills a catalog from the pickles of one file, which share one limit on how far they may expand.
class PickleWalker {
public:
    PickleWalker(Catalog& catalog, Task task);

    /// Adds all that a pickled value holds, under `name`: arrays and tensors with their roles, the layers of
    /// modules, and plain values as metadata. Keys and indexes are joined with `/`, and a module's with `.`.
    void add(const QString& name, const pickle::Value& root, const StorageLookup& storages = {},
             const ScriptClassLookup& classes = {});
    /// The same for a pickle that stands alone. If it is a dict and holds no array, the rectangular nests of
    /// lists of numbers under its keys are tensors.
    void addWhole(const QString& name, const pickle::Pickle& pickle);

private:
    void merge(Catalog found);

    Catalog& m_catalog;
    std::shared_ptr<std::vector<Layer>> m_layers = std::make_shared<std::vector<Layer>>();
    Task m_task;
    std::int64_t m_spent = 0;
};

} // namespace tensorscope
