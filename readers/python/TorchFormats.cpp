#include "model/core/Numbers.h"
#include "readers/python/ObjectWalk.h"
#include "readers/python/PythonFormats.h"
#include "readers/weights/Conventions.h"
#include "readers/zip/ZipArchive.h"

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
        ByteCursor cursor(isSmall ? ByteRange(archive.read(entry, limits::headerBytes), probe.path)
                                  : archive.open(entry));
        const pickle::Pickle record = pickle::readPickle(cursor, task);
        const auto order = isBig ? std::endian::big : std::endian::little;
        if (name.isEmpty() || !record.root->items().empty())
            walker.add(name, *record.root, zipStorages(archive, entry.name.chopped(4) + '/', order));
    };
    addRecord(*object, {});
    if (const ZipEntry* constants = archive.find(folder + "constants.pkl")) {
        catalog.format = Text::tr("TorchScript model");
        // Freezing a module moves its weights here.
        const bool isFrozen = catalog.tensors.empty();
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

bool isPlainPickle(const Probe& probe)
{
    // Two bytes are too weak a signature, so the next must begin a frame, a container or a call.
    const QByteArray& head = probe.head;
    if (head.size() > 2 && head[0] == '\x80' && head[1] >= 2 && head[1] <= 5)
        return QByteArray("\x95}]()cXU").contains(head[2]);
    // Protocols 0 and 1 have no signature.
    return head.startsWith("(dp0\n") || head.startsWith("(dp1\n") || head.startsWith("(lp0\n")
        || head.startsWith("(lp1\n") || head.startsWith("cnumpy.") || head.startsWith("ccollections\n")
        || ((head.startsWith("}q") || head.startsWith("]q")) && head.contains("cnumpy"));
}

Catalog scanPlainPickle(const Probe& probe, const Task& task)
{
    // `pickle.dump` may be called again and again on one file.
    ByteCursor cursor(probe.bytes);
    Catalog catalog;
    PickleWalker walker(catalog, task);
    const pickle::Pickle first = pickle::readPickle(cursor, task);
    const bool hasMore = !cursor.atEnd() && cursor.remainder().slice(0, 1).readAll(1) == probe.head.left(1);
    walker.add(hasMore ? QString("0") : QString(), *first.root);
    const Result<void> rest = attempt([&] {
        for (int index = 1; hasMore && !cursor.atEnd(); ++index)
            walker.add(QString::number(index), *pickle::readPickle(cursor, task).root);
    });
    if (!rest)
        catalog.problems.push_back(rest.error());
    else if (!cursor.atEnd())
        catalog.problems.emplace_back(
            Text::tr("the %1 after the pickle are left out").arg(byteSizeText(cursor.remaining())));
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
            .mayStoreStep = true};
}

Format legacyTorchFormat()
{
    return {.name = Text::tr("PyTorch checkpoint (before 1.6)"),
            .globs = {"*.pt", "*.pth"},
            .recognises = [](const Probe& probe) { return isLegacyTorchFile(probe.head); },
            .scan = scanLegacyTorchFile,
            .mayStoreStep = true};
}

Format pickleFormat()
{
    return {.name = Text::tr("Python pickle"),
            .globs = {"*.pkl", "*.pickle"},
            .recognises = isPlainPickle,
            .scan = scanPlainPickle};
}

} // namespace tensorscope
