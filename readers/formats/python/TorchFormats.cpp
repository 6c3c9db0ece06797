#include "readers/containers/zip/ZipArchive.h"
#include "readers/formats/python/ObjectWalk.h"
#include "readers/formats/python/PythonFormats.h"
#include "readers/formats/python/TrainerFiles.h"
#include "readers/formats/weights/Conventions.h"

#include <span>

namespace tensorscope {
namespace {

/// All entries lie in one folder, named as the file was when it was saved.
const ZipEntry* findObjectEntry(const ZipArchive& archive)
{
    const auto found = std::ranges::find_if(
        archive.entries(), [](const ZipEntry& entry) { return entry.name.section('/', 1) == u"data.pkl"; });
    return found == archive.entries().end() ? nullptr : &*found;
}

bool isTorchArchive(const Probe& probe)
{
    if (!isZip(probe.head))
        return false;
    // A cut-off archive has no directory, so its first entry must tell.
    const QString first = firstZipEntryName(probe.head).section('/', 1);
    return first == u"data.pkl" || first == u"data/0" || findObjectEntry(ZipArchive(probe.bytes));
}

Catalog scanTorchArchive(const Probe& probe, const Task& task)
{
    const ZipArchive archive(probe.bytes);
    const ZipEntry* object = findObjectEntry(archive);
    if (!object)
        throw Error(Text::tr("the file is damaged: \"%1\" is missing from it").arg("data.pkl"));
    const QString folder = object->name.section('/', 0, 0) + '/';
    const ZipEntry* byteOrder = archive.find(folder + "byteorder");
    const bool isBig = byteOrder && archive.read(*byteOrder, limits::mebibyte) == "big";

    Catalog catalog;
    PickleWalker walker(catalog, task);
    const auto addRecord = [&](const ZipEntry& entry, const QString& name) {
        // A pickle is large only where it holds arrays, which can stay on disk.
        const bool isSmall = entry.size <= 16 * limits::mebibyte;
        ByteCursor cursor(isSmall ? ByteRange(archive.read(entry, limits::headerBytes), probe.path())
                                  : archive.open(entry));
        const pickle::Pickle record = pickle::readPickle(cursor, task);
        const auto order = isBig ? std::endian::big : std::endian::little;
        if (name.isEmpty() || !record.root->items().empty())
            walker.add(name, *record.root, zipStorages(archive, entry.name.chopped(4) + '/', order),
                       scriptClasses(archive, folder + "code/"));
    };
    addRecord(*object, {});
    if (const ZipEntry* constants = archive.find(folder + "constants.pkl")) {
        catalog.format = Text::tr("TorchScript model");
        // Freezing a module moves its weights here.
        const bool isFrozen = std::ranges::none_of(catalog.tensors, &TensorEntry::isParameter);
        const std::size_t first = catalog.tensors.size();
        addRecord(*constants, "constants");
        for (TensorEntry& entry : std::span(catalog.tensors).subspan(first)) {
            entry.role = isFrozen ? Role::NonTrainable : Role::Other;
            entry.storage.clear();
        }
    }
    findStoredStep(catalog);
    return catalog;
}

Catalog scanLegacyTorchFile(const Probe& probe, const Task& task)
{
    const LegacyTorchFile file = readLegacyTorchFile(probe.bytes, task);
    Catalog catalog;
    PickleWalker(catalog, task).add({}, *file.object.root, file.storages);
    findStoredStep(catalog);
    return catalog;
}

} // namespace

Format torchFormat()
{
    return {.name = Text::tr("PyTorch checkpoint"),
            .globs = {"*.pt", "*.pth", "*.ckpt", "*.bin", "*.tar"},
            .recognises = isTorchArchive,
            .scan = scanTorchArchive,
            .mayStoreStep = true,
            .readHeader = lightningHeader};
}

Format legacyTorchFormat()
{
    return {.name = Text::tr("PyTorch checkpoint (before 1.6)"),
            .globs = {"*.pt", "*.pth"},
            .recognises = [](const Probe& probe) { return isLegacyTorchFile(probe.head); },
            .scan = scanLegacyTorchFile,
            .mayStoreStep = true,
            .readHeader = lightningHeader};
}

} // namespace tensorscope
