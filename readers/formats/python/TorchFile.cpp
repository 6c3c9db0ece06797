#include "readers/formats/python/TorchFile.h"

#include "readers/containers/zip/ZipArchive.h"
#include "readers/formats/python/TorchTensor.h"

namespace tensorscope {
namespace {

Tensor readableTensor(const pickle::Value& value, const StorageLookup& storages)
{
    if (!value.object() || !isTorchTensor(*value.object()))
        throw pickle::damaged(Text::tr("a tensor is expected"));
    Catalog catalog;
    addTorchTensor(catalog, {}, *value.object(), storages);
    if (!catalog.problems.empty())
        throw Error(catalog.problems.front());
    return catalog.tensors.front().tensor;
}

} // namespace

TorchFile::TorchFile(const ByteRange& bytes, const Task& task)
{
    constexpr std::int64_t headBytes = 32;
    if (!isLegacyTorchFile(bytes.slice(0, std::min(headBytes, bytes.size())).readAll(headBytes)))
        m_archive = std::make_shared<ZipArchive>(bytes);
    TorchRecord record = m_archive ? readTorchRecord(*m_archive, objectEntryOf(*m_archive), task)
                                   : readLegacyTorchFile(bytes, task);
    m_pickle = std::move(record.object);
    m_storages = std::move(record.storages);
}

Tensor TorchFile::tensor(const pickle::Value& value) const
{
    return readableTensor(value, m_storages);
}

Tensor TorchFile::uncheckedTensor(const pickle::Value& value) const
{
    return readableTensor(value, [this](const QString& key) {
        const TorchStorage storage = m_storages(key);
        return TorchStorage{storage.bytes, storage.order};
    });
}

const ZipEntry* findObjectEntry(const ZipArchive& archive)
{
    // All entries lie in one folder, named as the file was when it was saved.
    const auto found = std::ranges::find_if(
        archive.entries(), [](const ZipEntry& entry) { return entry.name.section('/', 1) == u"data.pkl"; });
    return found == archive.entries().end() ? nullptr : &*found;
}

const ZipEntry& objectEntryOf(const ZipArchive& archive)
{
    const ZipEntry* object = findObjectEntry(archive);
    if (!object)
        throw Error(Text::tr("the file is damaged: \"%1\" is missing from it").arg("data.pkl"));
    return *object;
}

TorchRecord readTorchRecord(const ZipArchive& archive, const ZipEntry& entry, const Task& task)
{
    const ZipEntry* byteOrder = archive.find(entry.name.section('/', 0, 0) + "/byteorder");
    const bool isBig = byteOrder && archive.read(*byteOrder, limits::mebibyte) == "big";
    // A pickle is large only where it holds arrays, which can stay on disk.
    const bool isSmall = entry.size <= 16 * limits::mebibyte;
    ByteCursor cursor(isSmall ? ByteRange(archive.read(entry, limits::headerBytes), archive.path())
                              : archive.open(entry));
    return {pickle::readPickle(cursor, task), zipStorages(archive, entry.name.chopped(4) + '/',
                                                          isBig ? std::endian::big : std::endian::little)};
}

} // namespace tensorscope
