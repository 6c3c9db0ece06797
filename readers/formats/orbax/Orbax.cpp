#include "readers/formats/orbax/Orbax.h"

#include "model/core/Limits.h"
#include "readers/containers/io/IndexedFiles.h"
#include "readers/containers/json/Json.h"
#include "readers/formats/flax/Flax.h"
#include "readers/formats/orbax/Ocdbt.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/UnreadableTensors.h"

#include <QSet>

namespace tensorscope::orbax {
namespace {

const QString stepMetadataName = QStringLiteral("_CHECKPOINT_METADATA");
const QString treeMetadataName = QStringLiteral("_METADATA");
/// Old versions keep the tree in MessagePack, with its small values, and a placeholder for each array.
const QString aggregateName = QStringLiteral("checkpoint");
const QString placeholder = QStringLiteral("PLACEHOLDER://");

/// Null if there is no such file.
Json jsonFile(const Location& file)
{
    return withErrorPath(file.path(), [&] {
        return file.isFile() ? parseJson(file.bytes().readAll(limits::headerBytes)) : Json();
    });
}

void addPlainValues(Catalog& catalog, const QString& prefix, const Properties& values)
{
    for (const auto& [name, value] : values) {
        if (hasRoomForMetadata(catalog))
            catalog.metadata[joinedName(prefix, name)] = value;
    }
}

bool holdsTree(const Location& item)
{
    return std::ranges::any_of(QStringList{treeMetadataName, ocdbtManifestName.toString(), aggregateName},
                               [&](const QString& name) { return item.child(name).isFile(); });
}

/// The folder itself, where it is one.
std::vector<Location> itemsIn(const Location& folder)
{
    if (holdsTree(folder))
        return {folder};
    const FolderListing listing =
        folder.list([](const FolderEntry& entry) { return entry.kind == FolderEntry::Kind::Folder; });
    if (listing.problem)
        throw Error(*listing.problem);
    std::vector<Location> items;
    for (const FolderEntry& entry : listing.entries)
        items.push_back(folder.child(entry.name));
    return items;
}

std::vector<zarr::ArrayKey> arraysOfTree(const Json& tree)
{
    std::vector<zarr::ArrayKey> arrays;
    for (const Json& leaf : tree) {
        const Json& value = member(leaf, "value_metadata");
        if (member(value, "skip_deserialize") == true || textOf(member(value, "value_type")) == u"string")
            continue;
        QStringList keys;
        for (const Json& key : member(leaf, "key_metadata"))
            keys << propertyText(propertyFromJson(member(key, "key")));
        arrays.push_back({keys.join('/'), keys.join('.')});
    }
    return arrays;
}

/// Adds the values that it holds itself, and gives the arrays that it only names.
std::vector<zarr::ArrayKey> readAggregate(Catalog& catalog, const Location& file, const Task& task)
{
    catalog = scanAs(flaxFormat(), probeFile(file), task);
    if (!hasRoomForMetadata(catalog))
        catalog.problems.emplace_back(Text::tr("its tree is too large, and the last arrays are left out"),
                                      file.path());
    std::vector<zarr::ArrayKey> arrays;
    std::erase_if(catalog.metadata, [&](const auto& entry) {
        const QString text = propertyText(entry.second);
        if (text.startsWith(placeholder))
            arrays.push_back({entry.first, text.mid(placeholder.size())});
        return text.startsWith(placeholder);
    });
    return arrays;
}

Catalog readItem(const Location& item, const Task& task)
{
    const Json metadata = jsonFile(item.child(treeMetadataName));
    const Location manifest = item.child(ocdbtManifestName.toString());
    const bool hasManifest = manifest.isFile();
    if (!hasManifest && (member(metadata, "use_ocdbt") == true || item.child("ocdbt.process_0").status()))
        throw missingShard(manifest.path());
    Ocdbt values = hasManifest ? readOcdbt(item, task) : Ocdbt{zarr::folderStore(item)};
    values.store.hasEveryChunk = member(metadata, "store_array_data_equal_to_fill_value") == true;

    Catalog catalog;
    std::vector<zarr::ArrayKey> arrays;
    if (item.child(aggregateName).isFile())
        arrays = readAggregate(catalog, item.child(aggregateName), task);
    if (const Json& tree = member(metadata, "tree_metadata"); !tree.is_null()) {
        arrays = arraysOfTree(tree);
    } else if (arrays.empty()) {
        for (const QString& key : std::as_const(values.arrays))
            arrays.push_back({key, key});
    }
    zarr::addArrays(catalog, values.store, arrays, task);
    addPlainValues(catalog, {}, flatProperties(jsonFile(item.child("_strings.json"))));
    sortByName(catalog);
    return catalog;
}

void addItem(Catalog& catalog, const QString& prefix, Catalog item)
{
    for (TensorEntry& entry : item.tensors) {
        entry.name = entry.name.isEmpty() ? prefix : joinedName(prefix, entry.name);
        entry.role = Role::Trainable;
        // NNX wraps each array in a variable.
        if (const QString suffix = "/value"; entry.name.endsWith(suffix)) {
            entry.label = entry.name.chopped(suffix.size());
            entry.layer = entry.label.contains('/') ? folderOf(entry.label) : entry.label;
        }
        catalog.tensors.push_back(std::move(entry));
    }
    addPlainValues(catalog, prefix, item.metadata);
    for (const Error& problem : item.problems)
        noteProblem(catalog, problem);
}

Catalog scan(const Probe& probe, const Task& task)
{
    const Location& folder = probe.location;
    const Json step = jsonFile(folder.child(stepMetadataName));
    const auto isTemporary = [](const Location& place) {
        return place.name().contains(u".orbax-checkpoint-tmp");
    };
    if (isTemporary(folder) || isTemporary(folder.parent()))
        throw Error::unfinished(Text::tr("its save has not finished"));

    Catalog catalog{.axisOrder = AxisOrder::ChannelsLast};
    if (step.contains("commit_timestamp_nsecs") && step["commit_timestamp_nsecs"].is_null())
        catalog.problems.push_back(Error::unfinished(Text::tr("its save was never marked as finished")));
    std::vector<Location> trees;
    for (const Location& item : itemsIn(folder)) {
        if (isTemporary(item))
            throw Error::unfinished(Text::tr("its save has not finished"), item.path());
        if (holdsTree(item))
            trees.push_back(item);
        else if (const auto plain = attemptParsing([&] { return jsonFile(item.child("metadata")); }))
            addPlainValues(catalog, item.name(), flatProperties(*plain));
    }
    // The step's metadata lists its items, so one that was not copied can be named.
    std::size_t treeCount = trees.size();
    const Json& handlers = member(step, "item_handlers");
    for (auto handler = handlers.begin(); handlers.is_object() && handler != handlers.end(); ++handler) {
        const Location item = folder.checkedChild(QString::fromStdString(handler.key()));
        const QString type = textOf(*handler);
        if ((type.contains(u"PyTree") || type.contains(u"Standard")) && !holdsTree(item)) {
            noteProblem(catalog, Error::unfinished(Text::tr("this item is missing or empty"), item.path()));
            ++treeCount;
        }
    }
    for (const Location& item : trees) {
        if (Result<Catalog> tree = attemptParsing([&] { return readItem(item, task); }))
            addItem(catalog, treeCount > 1 ? item.name() : QString(), std::move(*tree));
        else
            catalog.problems.push_back(tree.error());
    }
    if (catalog.tensors.empty() && !catalog.problems.empty())
        throw Error(catalog.problems.back());
    if (trees.empty())
        throw Error::unfinished(Text::tr("it holds no tree of arrays; its save may not have finished"));
    addPlainValues(catalog, "metrics", flatProperties(member(step, "metrics")));
    assignRoles(catalog);
    findStoredStep(catalog);
    return catalog;
}

bool isIn(const Location& folder, const FolderEntries& entries)
{
    if (hasFileNamed(entries, stepMetadataName) || hasFileNamed(entries, ocdbtManifestName))
        return true;
    if (hasFileNamed(entries, treeMetadataName))
        return probeFile(folder.child(treeMetadataName)).head.contains("_metadata\"");
    // TensorFlow has a text of that name.
    const auto isArray = [&](const FolderEntry& entry) {
        return entry.kind == FolderEntry::Kind::Folder && entry.name.contains('.');
    };
    return hasFileNamed(entries, aggregateName) && std::ranges::any_of(entries, isArray)
        && probeFile(folder.child(aggregateName)).head.contains(placeholder.toLatin1());
}

std::vector<Location> watchedIn(const Location& folder)
{
    std::vector<Location> watched{folder.child(stepMetadataName)};
    for (const Location& item : itemsIn(folder))
        watched.insert(watched.end(),
                       {item, item.child(treeMetadataName), item.child(ocdbtManifestName.toString())});
    return watched;
}

bool ownsFile(const QString& name)
{
    static const QSet<QString> names{stepMetadataName,    treeMetadataName, ocdbtManifestName.toString(),
                                     aggregateName,       "_sharding",      "_strings.json",
                                     "commit_success.txt"};
    return names.contains(name);
}

} // namespace
} // namespace tensorscope::orbax

namespace tensorscope {

FolderCheckpointFormat orbaxFormat()
{
    return {.format = {.name = Text::tr("Orbax checkpoint"),
                       .globs = {orbax::stepMetadataName, orbax::treeMetadataName},
                       .scan = orbax::scan,
                       .mayStoreStep = true},
            .isIn = orbax::isIn,
            .ownsFile = orbax::ownsFile,
            .ownsSubfolders = true,
            .watched = orbax::watchedIn};
}

} // namespace tensorscope
