#pragma once

#include "model/catalog/Catalog.h"
#include "readers/formats/python/TorchStorage.h"

namespace tensorscope {

/// Whether `object` is a call that rebuilds a dense PyTorch tensor or parameter.
bool isTorchTensor(const pickle::Object& object);
/// Whether it is a parameter that is trained.
bool requiresGrad(const pickle::Object& object);
bool isQuantizedTensor(const pickle::Object& object);

/// Adds a tensor for which isTorchTensor() holds. Throws if not even its dtype and shape can be read.
void addTorchTensor(Catalog& catalog, const QString& name, const pickle::Object& object,
                    const StorageLookup& storages);

} // namespace tensorscope
