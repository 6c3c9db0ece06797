#pragma once

#include "model/tensor/DType.h"
#include "readers/containers/pickle/Pickle.h"

namespace tensorscope {

class ZipArchive;

/// The bytes that PyTorch tensors are views of.
struct TorchStorage {
    ByteRange bytes;
    std::endian order = std::endian::little;
    /// Verifies a checksum, where the file has one.
    std::function<void(const Task&)> check;
};

/// Gives the storage with a key, or throws.
using StorageLookup = std::function<TorchStorage(const QString& key)>;

/// What a class such as `torch.FloatStorage` holds.
struct StorageType {
    DType dtype;
    /// `qint8` and its like.
    QString quantizedName;
};

/// Throws for an unknown class.
StorageType storageType(const QString& className);

/// The storages under `folder`, which ends in a slash. The archive must outlive the lookup.
StorageLookup zipStorages(const ZipArchive& archive, const QString& folder, std::endian order);

/// A saved object, and the storages of its tensors.
struct TorchRecord {
    pickle::Pickle object;
    StorageLookup storages;
};

/// The format of PyTorch before 1.6, which is also how tensors are stored in a plain pickle.
bool isLegacyTorchFile(const QByteArray& head);
TorchRecord readLegacyTorchFile(const ByteRange& bytes, const Task& task = {});

} // namespace tensorscope
