#include "readers/formats/keras/KerasFormats.h"

#include "model/core/Limits.h"
#include "model/core/Names.h"
#include "model/tensor/Checksum.h"
#include "model/tensor/Sources.h"
#include "readers/containers/zip/ZipArchive.h"
#include "readers/formats/keras/ConfigJson.h"
#include "readers/formats/keras/KerasModel.h"
#include "readers/formats/keras/ShardedWeights.h"

namespace tensorscope {
namespace {

const QString archiveWeights = "model.weights.h5";
const QString archiveConfig = "config.json";
const QString archiveMetadata = "metadata.json";

Catalog scanHdf5(const Probe& probe, const Task& task)
{
    Hdf5File file = readHdf5(probe.bytes, task);
    const QByteArray description = file.text({}, "model_config").toUtf8();
    const QString version = file.text({}, "keras_version");
    return keras::catalogOf(std::move(file), description, version, task);
}

bool isHdf5File(const Probe& probe)
{
    // Looking past the head takes several reads, which is too much for every file of a folder.
    const bool looksFurther =
        !probe.isFoundInFolder || matchesAnyPattern(probe.path().toLower(), {"*.h5", "*.hdf5", "*.hdf"});
    return isHdf5(ByteRange(probe.head)) || (looksFurther && isHdf5(probe.bytes));
}

bool isKerasArchive(const Probe& probe)
{
    if (!isZip(probe.head))
        return false;
    if (const Result<ZipArchive> archive = attempt([&] { return ZipArchive(probe.bytes); }))
        return archive->find(archiveWeights)
            || (archive->find(archiveConfig) && probe.path().endsWith(".keras"));
    return firstZipEntryName(probe.head) == archiveMetadata && probe.head.contains("keras_version");
}

/// The library jumps about in a file, which a compressed stream cannot do. Keras itself stores the entry.
ByteRange seekableBytes(const ZipArchive& archive, const ZipEntry& entry, const QString& path)
{
    return entry.isStored() ? archive.open(entry)
                            : ByteRange(archive.read(entry, limits::inflatedBytes), path);
}

Catalog scanKerasArchive(const Probe& probe, const Task& task)
{
    const ZipArchive archive(probe.bytes);
    const ZipEntry* const weights = archive.find(archiveWeights);
    if (!weights)
        throw Error(Text::tr("the archive holds no %1; sharded and npz weights are not supported")
                        .arg(archiveWeights));
    Hdf5File file = readHdf5(seekableBytes(archive, *weights, probe.path()), task);

    const auto textOfEntry = [&](const QString& name) {
        const ZipEntry* const entry = archive.find(name);
        const Result<QByteArray> text =
            attempt([&] { return entry ? archive.read(*entry, limits::headerBytes) : QByteArray(); });
        if (!text)
            file.catalog.problems.push_back(text.error());
        return text.value_or(QByteArray());
    };
    const QByteArray description = textOfEntry(archiveConfig);
    const QByteArray metadataText = textOfEntry(archiveMetadata);
    const inference::Arguments metadata(
        attempt([&] { return keras::parseConfig(metadataText).toMap(); }).value_or(QVariantMap()));
    for (const QString& name : metadata.values().keys())
        file.catalog.metadata[name] = metadata.value(name).toString();

    // One checksum covers all the weights, so it is verified once, for whichever is first read whole.
    const ChecksumCheck check = untilPassed(archive.checker(*weights));
    for (TensorEntry& entry : file.catalog.tensors)
        entry.tensor = withChecksum(entry.tensor, check);
    return keras::catalogOf(std::move(file), description, metadata.text("keras_version", "3"), task);
}

} // namespace

std::vector<Format> kerasFormats()
{
    const Format hdf5{.name = Text::tr("HDF5"),
                      .globs = {"*.h5", "*.hdf5"},
                      .recognises = isHdf5File,
                      .scan = scanHdf5,
                      .mayStoreStep = true};
    return {
        {.name = Text::tr("Keras model"),
         .globs = {"*.keras"},
         .recognises = isKerasArchive,
         .scan = scanKerasArchive,
         .mayStoreStep = true},
        keras::shardedWeightsFormat(hdf5),
        hdf5,
    };
}

} // namespace tensorscope
