#include "model/catalog/Gaussians.h"
#include "readers/containers/zip/ZipArchive.h"
#include "readers/formats/python/ObjectWalk.h"
#include "readers/formats/python/PythonFormats.h"
#include "readers/formats/python/TorchFile.h"
#include "readers/formats/python/TrainerFiles.h"
#include "readers/formats/weights/Conventions.h"

#include <span>

namespace tensorscope {
namespace {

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
    const ZipEntry& object = objectEntryOf(archive);
    const QString folder = object.name.section('/', 0, 0) + '/';

    Catalog catalog;
    PickleWalker walker(catalog, task);
    const auto addRecord = [&](const ZipEntry& entry, const QString& name) {
        const TorchRecord record = readTorchRecord(archive, entry, task);
        if (name.isEmpty() || !record.object.root->items().empty())
            walker.add(name, *record.object.root, record.storages, scriptClasses(archive, folder + "code/"));
    };
    addRecord(object, {});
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
    describeGaussians(catalog);
    return catalog;
}

Catalog scanLegacyTorchFile(const Probe& probe, const Task& task)
{
    const TorchRecord file = readLegacyTorchFile(probe.bytes, task);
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
