#pragma once

#include "model/tensor/Tensor.h"
#include "readers/formats/python/TorchStorage.h"

namespace tensorscope {

struct ZipEntry;

/// What one `torch.save` wrote, old or new, for a reader that knows what is where in it.
class TorchFile {
public:
    explicit TorchFile(const ByteRange& bytes, const Task& task = {});

    const pickle::Value& root() const { return *m_pickle.root; }
    const StorageLookup& storages() const { return m_storages; }
    /// Throws unless the value is a tensor that can be read. It outlives this.
    Tensor tensor(const pickle::Value& value) const;
    /// The same without its checksum, for a buffer of which only a small part is ever needed at once.
    Tensor uncheckedTensor(const pickle::Value& value) const;

private:
    std::shared_ptr<const ZipArchive> m_archive;
    pickle::Pickle m_pickle;
    StorageLookup m_storages;
};

/// The `data.pkl` of an archive; null if it has none.
const ZipEntry* findObjectEntry(const ZipArchive& archive);
/// The same, but it throws.
const ZipEntry& objectEntryOf(const ZipArchive& archive);
/// One of an archive's pickles, and the storages that go with it. The archive must outlive those.
TorchRecord readTorchRecord(const ZipArchive& archive, const ZipEntry& entry, const Task& task);

} // namespace tensorscope
