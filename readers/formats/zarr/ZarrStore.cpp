#include "readers/formats/zarr/ZarrStore.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/core/Parallel.h"
#include "readers/containers/json/Json.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/UnreadableTensors.h"
#include "readers/formats/zarr/ZarrArray.h"

#include <QSet>

namespace tensorscope::zarr {
namespace {

const QStringList& markerNames()
{
    static const QStringList names{"zarr.json", ".zarray", ".zgroup"};
    return names;
}

/// A group or an array.
struct Node {
    QString key;
    Location folder;
    /// Nothing for a plain folder, which may still hold arrays.
    std::optional<Location> marker;
    bool isArray = false;
    FolderEntries subfolders;
    Properties attributes;
};

Json jsonIn(const Location& file)
{
    return withErrorPath(file.path(), [&] { return parseJson(file.bytes().readAll(limits::headerBytes)); });
}

/// An array's folder is never listed.
void lookInto(Node& node)
{
    for (const QString& name : markerNames()) {
        if (!node.marker && node.folder.child(name).isFile())
            node.marker = node.folder.child(name);
    }
    if (node.marker && node.marker->name() == u"zarr.json") {
        // Reading it as an array will say what is wrong with it.
        const Json described = attemptParsing([&] { return jsonIn(*node.marker); }).value_or(Json());
        node.isArray = textOf(member(described, "node_type")) != u"group";
        node.attributes = flatProperties(member(described, "attributes"));
    } else if (node.marker) {
        node.isArray = node.marker->name() == u".zarray";
        if (const Location file = node.folder.child(".zattrs"); file.isFile())
            node.attributes = flatProperties(attemptParsing([&] { return jsonIn(file); }).value_or(Json()));
    }
    if (node.isArray)
        return;
    FolderListing listing =
        node.folder.list([](const FolderEntry& entry) { return entry.kind == FolderEntry::Kind::Folder; });
    if (listing.problem)
        throw Error(*listing.problem);
    node.subfolders = std::move(listing.entries);
}

/// A level at a time, until there are more than `most`.
std::vector<Node> nodesIn(const Location& store, std::size_t most, const Task& task)
{
    std::vector<Node> nodes{{.folder = store}};
    QSet<QString> linked{store.resolved().path()};
    for (std::size_t first = 0; first < nodes.size();) {
        const std::size_t end = nodes.size();
        parallelForIo(std::int64_t(end - first), task,
                      [&](std::int64_t index) { lookInto(nodes[first + index]); });
        for (; first < end; ++first) {
            for (const FolderEntry& entry : std::exchange(nodes[first].subfolders, {})) {
                const Location folder = nodes[first].folder.child(entry.name);
                const QString target = entry.isLink ? folder.resolved().path() : QString();
                if (nodes.size() > most || (entry.isLink && linked.contains(target)))
                    continue;
                linked << target;
                nodes.push_back({joinedName(nodes[first].key, entry.name), folder});
            }
        }
    }
    return nodes;
}

Catalog scan(const Probe& probe, const Task& task)
{
    constexpr std::size_t mostNodes = 100'000;
    const std::vector<Node> nodes = nodesIn(probe.location, mostNodes, task);
    if (nodes.size() > mostNodes)
        throw Error(
            Text::tr("the store is past the limit of %1 arrays and groups").arg(groupedText(mostNodes)));
    Catalog catalog;
    std::vector<ArrayKey> arrays;
    for (const Node& node : nodes) {
        if (node.isArray)
            arrays.push_back({node.key, node.key});
        for (const auto& [name, value] : node.attributes) {
            if (hasRoomForMetadata(catalog))
                catalog.metadata[joinedName(node.key, name)] = value;
        }
    }
    addArrays(catalog, folderStore(probe.location), arrays, task);
    if (catalog.tensors.empty() && !catalog.problems.empty())
        throw Error(catalog.problems.front());
    sortByName(catalog);
    assignRoles(catalog);
    findStoredStep(catalog);
    return catalog;
}

/// An array that grows has its description rewritten, and a chunk that comes changes its folder's time.
std::vector<Location> watchedIn(const Location& store)
{
    constexpr std::size_t mostNodes = 64;
    std::vector<Location> watched;
    for (const Node& node : nodesIn(store, mostNodes, {})) {
        watched.push_back(node.folder);
        if (node.marker)
            watched.push_back(*node.marker);
        if (node.isArray && node.marker->name() == u"zarr.json")
            watched.push_back(node.folder.child("c"));
    }
    return watched;
}

/// `0.1.2`, `c` or `c.0.1`
bool isChunkName(const QString& name)
{
    const auto isOfIndex = [](QChar character) { return character.isDigit() || character == u'.'; };
    return std::ranges::all_of(QStringView(name).mid(name.startsWith('c') ? 1 : 0), isOfIndex);
}

} // namespace
} // namespace tensorscope::zarr

namespace tensorscope {

FolderCheckpointFormat zarrFormat()
{
    const auto isIn = [](const Location&, const FolderEntries& entries) {
        return std::ranges::any_of(zarr::markerNames(),
                                   [&](const QString& name) { return hasFileNamed(entries, name); });
    };
    const auto ownsFile = [](const QString& name) {
        return name.startsWith(u".z") || name == u"zarr.json" || zarr::isChunkName(name);
    };
    return {.format = {.name = Text::tr("Zarr store"), .globs = zarr::markerNames(), .scan = zarr::scan},
            .isIn = isIn,
            .ownsFile = ownsFile,
            .ownsSubfolders = true,
            .watched = zarr::watchedIn,
            .holdsData = true};
}

} // namespace tensorscope
