#include "fuzz/Exercise.h"
#include "fuzz/Targets.h"
#include "readers/FolderCheckpoint.h"
#include "readers/containers/zip/ZipArchive.h"
#include "support/Containers.h"

#include <QDir>

// An input is a whole folder: each file's path, and then its contents. Checksums would turn most
// changes away, so archives are given without them, and OCDBT's are made true on the way to the folder.
namespace tensorscope::testing {
namespace {

const QByteArray ocdbtMagic = "\x0c\xdb";
constexpr int ocdbtHeaderBytes = 14;

/// Gives each manifest or node in a file its true checksum.
QByteArray withOcdbtChecksums(QByteArray bytes)
{
    for (qsizetype start = bytes.indexOf(ocdbtMagic); start >= 0 && start + ocdbtHeaderBytes < bytes.size();
         start = bytes.indexOf(ocdbtMagic, start + 1)) {
        const auto length = tf::loadUnaligned<std::int64_t>(bytes.constData() + start + 4);
        if (length > ocdbtHeaderBytes && length <= bytes.size() - start) {
            const std::string_view checked(bytes.constData() + start, length - 4);
            bytes.replace(start + length - 4, 4, events::raw<quint32>(tf::crc32c(checked)));
        }
    }
    return bytes;
}

/// The same archive with no checksums.
QByteArray uncheckedArchive(const QByteArray& bytes)
{
    const ZipArchive archive{ByteRange(bytes)};
    QMap<QByteArray, QByteArray> entries;
    for (const ZipEntry& entry : archive.entries())
        entries[entry.name.toUtf8()] = archive.read(entry, entry.size);
    return zipFile(entries);
}

int runFolder(const QByteArray& input, const Scratch& scratch)
{
    constexpr qsizetype mostPieces = 200;
    const QDir root(scratch.path("checkpoint"));
    QDir(root).removeRecursively();
    const QByteArrayList pieces = piecesOf(input).mid(0, mostPieces);
    for (qsizetype index = 0; index + 1 < pieces.size(); index += 2) {
        const QString name = QString::fromLatin1(pieces[index]);
        QFile file(root.path() + '/' + name);
        if (!name.contains(u"..") && !name.contains(QChar(0)) && root.mkpath(folderOf(file.fileName()))
            && file.open(QIODevice::WriteOnly))
            file.write(withOcdbtChecksums(pieces[index + 1]));
    }
    const Location folder(root.path());
    const FolderCheckpointFormat* format =
        recogniseFolder(folder, folder.list([](const FolderEntry&) { return true; }).entries);
    if (!format)
        return 0;
    tolerate([&] { return int(format->watched(folder).size()); });
    return tolerate([&] { return exercise(scanAs(format->format, {.location = folder})); });
}

FuzzTarget folderTarget(const QString& name, const QStringList& folders)
{
    const auto seeds = [folders] {
        QByteArrayList inputs;
        for (const QString& folder : folders) {
            QByteArrayList pieces;
            for (const QString& path : fixturesLike({folder + "/*"})) {
                pieces << QDir(fixture(folder)).relativeFilePath(path).toUtf8()
                       << (path.endsWith(u".pt") ? uncheckedArchive(contentsOf(path)) : contentsOf(path));
            }
            inputs << joinedPieces(pieces);
        }
        return inputs;
    };
    return {name, runFolder, seeds};
}

} // namespace

std::vector<FuzzTarget> shardedTargets()
{
    const QString cases = "cases/sharded/";
    const QString rare = "formats/pieces/";
    return {folderTarget("distributed-checkpoint",
                         {cases + "dcp-tensor-parallel/sharded", rare + "recipe", rare + "flat"}),
            folderTarget("deepspeed",
                         {cases + "deepspeed-zero2/global_step4", cases + "deepspeed-zero3/global_step4"}),
            folderTarget("orbax", {cases + "orbax-items/checkpoint_000007", cases + "orbax-plain/state",
                                   cases + "orbax-zarr3/state", rare + "deep-tree"}),
            folderTarget("zarr", {cases + "zarr-v2/activations.zarr", cases + "zarr-v3/activations.zarr",
                                  rare + "rare.zarr"})};
}

} // namespace tensorscope::testing
