#include "model/core/Limits.h"
#include "readers/containers/json/Json.h"
#include "readers/containers/zip/ZipArchive.h"
#include "readers/formats/python/PythonFormats.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/UnreadableTensors.h"

// A zip archive of `data`, which is JSON, and a whole PyTorch file for the policy, for each optimizer, and
// for other variables.
namespace tensorscope {
namespace {

const QString settingsEntry = "data";
const QString policyEntry = "policy.pth";
const QString versionEntry = "_stable_baselines3_version";

bool isStableBaselinesModel(const Probe& probe)
{
    if (!isZip(probe.head))
        return false;
    if (const Result<ZipArchive> archive = attemptParsing([&] { return ZipArchive(probe.bytes); }))
        return archive->find(policyEntry) && (archive->find(settingsEntry) || archive->find(versionEntry));
    return firstZipEntryName(probe.head) == settingsEntry && probe.head.contains("\":serialized:\"");
}

Catalog scanTorchEntry(const ZipArchive& archive, const ZipEntry& entry, const QString& path,
                       const Task& task)
{
    static const std::vector<Format> formats{torchFormat(), legacyTorchFormat()};
    // An archive is read from its end, which a compressed stream cannot do. The library itself stores the
    // entry.
    const Probe probe = probeOf(
        entry.isStored() ? archive.open(entry) : ByteRange(archive.read(entry, limits::inflatedBytes), path));
    const Format* format = recognise(probe, formats);
    if (!format)
        throw Error(Text::tr("it is no PyTorch file"));
    return format->scan(probe, task);
}

void addTorchEntry(Catalog& model, const QString& stem, Catalog inner)
{
    for (TensorEntry& entry : inner.tensors) {
        entry.name = entry.name.isEmpty() ? stem : joinedName(stem, entry.name);
        if (!entry.label.isEmpty())
            entry.label = joinedName(stem, entry.label);
        if (!entry.storage.isEmpty())
            entry.storage.prepend(stem + ':');
        if (stem != u"policy")
            entry.role = stem.endsWith(u"optimizer") ? Role::Optimizer : Role::Other;
        model.tensors.push_back(std::move(entry));
    }
    // An optimizer's rates, and which of its slots each is for.
    for (const auto& [key, value] : inner.metadata) {
        if (key.startsWith(u"param_groups/") && hasRoomForMetadata(model))
            model.metadata[joinedName(stem, key)] = value;
    }
    for (const Error& problem : inner.problems)
        noteProblem(model, problem);
}

void addModelSettings(Catalog& model, const Json& settings)
{
    for (const auto& [key, value] : settings.items()) {
        // What JSON cannot hold is there as pickled code, of which only the class is of interest.
        const bool isPickled = !member(value, ":serialized:").is_null();
        if (hasRoomForMetadata(model))
            model.metadata[QString::fromStdString(key)] =
                propertyFromJson(isPickled ? member(value, ":type:") : value);
    }
    if (const auto step = integerOf(member(settings, "num_timesteps")); step && *step >= 0)
        model.storedStep = step;
}

Catalog scanStableBaselinesModel(const Probe& probe, const Task& task)
{
    const ZipArchive archive(probe.bytes);
    std::vector<const ZipEntry*> files;
    for (const ZipEntry& entry : archive.entries()) {
        if (entry.name.endsWith(u".pth"))
            files.insert(entry.name == policyEntry ? files.begin() : files.end(), &entry);
        // Each has the limits of a file of its own.
        if (constexpr std::size_t mostFiles = 16; files.size() > mostFiles)
            throw Error(Text::tr("the model is past the limit of %1 PyTorch files").arg(mostFiles));
    }

    Catalog model{.axisOrder = AxisOrder::ChannelsFirst};
    const auto keepGoing = [&](const ZipEntry& entry, const auto& work) {
        if (const Result<void> done = attemptParsing(work); !done)
            noteTensorProblem(model, entry.name, done.error());
    };
    for (const ZipEntry* file : files) {
        keepGoing(*file, [&] {
            addTorchEntry(model, file->name.chopped(4), scanTorchEntry(archive, *file, probe.path(), task));
        });
    }
    if (const ZipEntry* entry = archive.find(settingsEntry))
        keepGoing(*entry,
                  [&] { addModelSettings(model, parseJson(archive.read(*entry, limits::headerBytes))); });
    if (model.tensors.empty() && !model.problems.empty())
        throw Error(model.problems.front());
    return model;
}

} // namespace

Format stableBaselinesFormat()
{
    return {.name = Text::tr("Stable-Baselines3 model"),
            .globs = {"*.zip"},
            .recognises = isStableBaselinesModel,
            .scan = scanStableBaselinesModel,
            .mayStoreStep = true};
}

} // namespace tensorscope
