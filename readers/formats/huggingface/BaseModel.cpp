#include "readers/formats/huggingface/BaseModel.h"

#include <QDir>

namespace tensorscope::huggingface {
namespace {

/// Where huggingface_hub keeps the revision of a model that it has downloaded.
Location cachedSnapshot(const Adapter& adapter)
{
    const QString caches = qEnvironmentVariable("XDG_CACHE_HOME", QDir::homePath() + "/.cache");
    const QString home = qEnvironmentVariable("HF_HOME", caches + "/huggingface");
    const Location hub(qEnvironmentVariable("HF_HUB_CACHE", home + "/hub"));
    const Location model = hub.child("models--" + QString(adapter.base).replace('/', "--"));
    const Location snapshots = model.child("snapshots");

    const Location reference =
        model.child("refs").checkedChild(adapter.revision.isEmpty() ? "main" : adapter.revision);
    if (reference.isFile()) {
        constexpr std::int64_t mostBytes = 256;
        return snapshots.checkedChild(QString::fromUtf8(reference.bytes().readAll(mostBytes)).trimmed());
    }
    if (!adapter.revision.isEmpty())
        return snapshots.checkedChild(adapter.revision);
    const FolderEntries all = snapshots.list([](const FolderEntry&) { return true; }).entries;
    return all.size() == 1 ? snapshots.child(all.front().name) : snapshots;
}

} // namespace

std::vector<Location> withRunFolder(const Location& folder)
{
    const Location whole = folder.withPath(absolutePath(folder.path()));
    if (whole.name().startsWith(u"checkpoint-"))
        return {whole, whole.parent()};
    return {whole};
}

Location findBaseWeights(const Adapter& adapter, const Location& adapterFolder)
{
    if (adapter.base.isEmpty())
        throw Error(Text::tr("its adapter_config.json names no base model"));
    std::vector<Location> folders{adapterFolder.withPath(adapter.base)};
    const QString lastPart = adapter.base.section('/', -1, -1, QString::SectionSkipEmpty);
    for (const Location& folder : withRunFolder(adapterFolder))
        folders.push_back(folder.parent().child(lastPart));
    folders.push_back(cachedSnapshot(adapter));

    QStringList tried;
    for (const Location& folder : folders) {
        for (const char* name : {"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin",
                                 "pytorch_model.bin.index.json"}) {
            if (folder.child(name).isKnownToExist())
                return folder.child(name);
        }
        tried << folder.path();
    }
    throw Error(Text::tr("its base model \"%1\" is not found. There are no weights in %2")
                    .arg(adapter.base, tried.join(", ")));
}

} // namespace tensorscope::huggingface
