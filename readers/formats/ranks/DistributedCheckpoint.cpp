#include "model/core/Numbers.h"
#include "readers/containers/io/IndexedFiles.h"
#include "readers/containers/zip/Compression.h"
#include "readers/formats/python/ObjectWalk.h"
#include "readers/formats/python/PlainValues.h"
#include "readers/formats/python/TorchFile.h"
#include "readers/formats/ranks/DistributedMetadata.h"
#include "readers/formats/ranks/RankFormats.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/PieceCache.h"
#include "readers/formats/weights/UnreadableTensors.h"

#include <QRegularExpression>

namespace tensorscope::dcp {
namespace {

constexpr QStringView metadataName = u".metadata";
using Shards = std::shared_ptr<const IndexedFiles>;

bool isShardName(const QString& name)
{
    return name.endsWith(u".distcp");
}

ByteRange archiveAt(const IndexedFiles& shards, const Extent& extent)
{
    ByteRange stored = shards.bytes(extent.file).slice(extent.offset, extent.length);
    if (extent.transform.isEmpty())
        return stored;
    if (!extent.transform.startsWith(u"stream.zstd/"))
        throw Error(Text::tr("the transform \"%1\" is not supported").arg(extent.transform), stored.path());
    return ByteRange(decompressedWhole(stored, limits::inflatedBytes), stored.path());
}

Tensor chunkOf(const IndexedFiles& shards, const Item& item, DType dtype, std::size_t index)
{
    const ByteRange archive = archiveAt(shards, item.extents[index]);
    return withErrorPath(archive.path(), [&] {
        const TorchFile file(archive);
        Tensor chunk = file.tensor(file.root());
        if (chunk.dtype() != dtype || chunk.shape() != shapeOf(item.boxes[index]))
            throw Error(
                Text::tr("a piece of \"%1\" in it is not as \".metadata\" describes it; they may be of "
                         "different saves")
                    .arg(item.keys.join('/')));
        return chunk;
    });
}

Tensor joinedChunks(const Shards& shards, Item described, DType dtype)
{
    requireTiling(described.shape, described.boxes);
    const auto item = std::make_shared<const Item>(std::move(described));
    const auto cache = std::make_shared<PieceCache>(std::ssize(item->boxes));
    const auto find = [shards, item, cache, dtype](const Region&, const VisitPiece& visit) {
        std::size_t index = 0;
        const LoadPiece load = [&] {
            return cache->get({std::int64_t(index)}, [&] { return chunkOf(*shards, *item, dtype, index); });
        };
        for (; index < item->boxes.size(); ++index)
            visit(item->boxes[index], load);
    };
    return piecedTensor(dtype, item->shape, {find});
}

void addTensor(Catalog& catalog, const Shards& shards, Item item)
{
    // For a flat name, whose keys are not told apart.
    static const QRegularExpression optimizer(R"(^(chained_\d+\.)?optim(izers?)?(_\d+)?\.)");
    const QString name = item.keys.join('/');
    const std::optional<DType> dtype = dtypeNamed(item.dtype.section('.', -1));
    if (!dtype || *dtype == DType::String)
        return noteTensorProblem(catalog, name,
                                 Error(Text::tr("the dtype \"%1\" is not supported").arg(item.dtype)));
    const Shape shape = item.shape;
    const Tensor tensor = tensorOrUnreadable(catalog, name, *dtype, shape,
                                             [&] { return joinedChunks(shards, std::move(item), *dtype); });
    catalog.tensors.push_back({name, tensor, name.contains(optimizer) ? Role::Optimizer : Role::Trainable});
}

void addObject(Catalog& catalog, const QString& name, const ByteRange& archive, const Task& task)
{
    const TorchFile file(archive, task);
    const pickle::Value& value = file.root();
    if (!value.object()
        && std::ranges::all_of(value.items(), [](const pickle::Value* item) { return isPlain(*item); })) {
        catalog.metadata[name] = propertyOf(value);
        return;
    }
    const std::size_t first = catalog.tensors.size();
    PickleWalker(catalog, task).add(name, value, file.storages());
    for (TensorEntry& entry : std::span(catalog.tensors).subspan(first)) {
        entry.role = Role::Other;
        entry.storage.clear();
    }
}

/// Each takes a read in some shard, so only the small ones nearest the top are read, such as the step.
void addObjects(Catalog& catalog, const IndexedFiles& shards, std::vector<Item> objects, const Task& task)
{
    constexpr int mostRead = 64;
    constexpr std::int64_t largestRead = 64 << 10;
    std::ranges::stable_sort(objects, {}, [](const Item& item) { return item.keys.size(); });
    int read = 0;
    for (const Item& object : objects) {
        if (object.extents.empty() || !hasRoomForMetadata(catalog))
            continue;
        const QString name = object.keys.join('/');
        const Extent& extent = object.extents.front();
        if (extent.length > largestRead || ++read > mostRead)
            catalog.metadata[name] = '(' + byteSizeText(extent.length) + ')';
        else if (const auto added =
                     attempt([&] { addObject(catalog, name, archiveAt(shards, extent), task); });
                 !added)
            noteTensorProblem(catalog, name, added.error());
    }
}

Catalog scan(const Probe& probe, const Task& task)
{
    const Location metadata = probe.location.child(metadataName.toString());
    if (!metadata.isFile())
        throw Error::unfinished(Text::tr("its save has not finished: it has no \".metadata\""));
    std::vector<Item> items = readMetadata(metadata.bytes(), task);

    IndexedFiles::Sizes sizes;
    for (const Item& item : items) {
        for (const Extent& extent : item.extents)
            sizes[extent.file] = std::max(sizes[extent.file], extent.offset + extent.length);
    }
    const auto shards = std::make_shared<const IndexedFiles>(probe.location, sizes, task);

    Catalog catalog{.axisOrder = AxisOrder::ChannelsFirst};
    QSet<QString> modelPaths;
    std::vector<Item> objects;
    for (Item& item : items) {
        task.throwIfStopped();
        if (item.dtype.isEmpty()) {
            objects.push_back(std::move(item));
            continue;
        }
        if (const qsizetype model = item.keys.indexOf(u"model"); model >= 0 && model + 1 < item.keys.size())
            modelPaths << item.keys.first(model + 1).join('/');
        addTensor(catalog, shards, std::move(item));
    }
    assignRoles(catalog, modelPaths);
    addObjects(catalog, *shards, std::move(objects), task);
    findStoredStep(catalog);
    return catalog;
}

bool isIn(const Location& folder, const FolderEntries& entries)
{
    return std::ranges::any_of(entries, isShardName, &FolderEntry::name)
        || (hasFileNamed(entries, metadataName)
            && probeFile(folder.child(metadataName.toString())).head.contains("state_dict_metadata"));
}

} // namespace
} // namespace tensorscope::dcp

namespace tensorscope {

FolderCheckpointFormat distributedCheckpointFormat()
{
    const QString metadata = dcp::metadataName.toString();
    return {
        .format = {.name = Text::tr("PyTorch distributed checkpoint"),
                   .globs = {metadata, "*.distcp"},
                   .scan = dcp::scan},
        .isIn = dcp::isIn,
        .ownsFile = [metadata](const QString& name) { return name == metadata || dcp::isShardName(name); },
        .watched = [metadata](const Location& folder) { return std::vector{folder.child(metadata)}; },
        .lastWritten = metadata};
}

} // namespace tensorscope
