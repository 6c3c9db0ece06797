#include "fuzz/Exercise.h"
#include "fuzz/JsonEdits.h"
#include "fuzz/Targets.h"
#include "model/graph/Activations.h"
#include "model/graph/Graph.h"
#include "readers/Registry.h"
#include "readers/containers/zip/ZipArchive.h"
#include "readers/formats/exported/ExportedArchive.h"
#include "support/Containers.h"

namespace tensorscope::testing {
namespace {

using ArchiveEntries = QMap<QByteArray, QByteArray>;

const std::vector<ArchiveEntries>& exportedArchives()
{
    static const std::vector<ArchiveEntries> archives = [] {
        std::vector<ArchiveEntries> all;
        for (const QByteArray& file : seedsLike({"exported/*.pt2"})()) {
            const ZipArchive archive{ByteRange(file)};
            ArchiveEntries& entries = all.emplace_back();
            for (const ZipEntry& entry : archive.entries())
                entries[entry.name.toUtf8()] = archive.read(entry, entry.size);
        }
        return all;
    }();
    return archives;
}

int runEveryChild(const Graph& graph)
{
    static const Tensor input = scanFile(fixture("exported/input.npy")).tensors.front().tensor;
    int ran = 0;
    for (const QString& path : graph.aliases.keys()) {
        if (!path.contains('.'))
            ran += tolerate([&] { return exercise(inference::activationOf(graph, path, input)); });
    }
    return ran;
}

/// The first byte picks an archive, and its program or its lists of tensors; the rest edits that. Then it is
/// run.
int runEditedProgram(const QByteArray& input, const Scratch&)
{
    if (input.isEmpty())
        return 0;
    const std::size_t choice = std::uint8_t(input[0]);
    ArchiveEntries entries = exportedArchives()[choice / 2 % exportedArchives().size()];
    for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
        const bool isConfig = entry.key().endsWith("_config.json");
        if (!entry.key().endsWith(".json") || isConfig != (choice % 2 == 1))
            continue;
        Json description = parseJson(*entry);
        applyEdits(description, input.sliced(1));
        *entry = QByteArray::fromStdString(description.dump());
    }
    return tolerate([&] {
        const Catalog catalog = scanAs(exportedProgramFormat(), probeOf(ByteRange(zipFile(entries))));
        return exercise(catalog) + runEveryChild(*catalog.graph());
    });
}

QByteArrayList editedProgramSeeds()
{
    QByteArrayList seeds;
    for (std::size_t choice = 0; choice < 2 * exportedArchives().size(); ++choice)
        seeds << char(choice) + QByteArray("Edit");
    return seeds;
}

/// Without checksums, which would turn most changes away.
QByteArrayList exportedArchiveSeeds()
{
    QByteArrayList seeds;
    for (const ArchiveEntries& entries : exportedArchives())
        seeds << zipFile(entries);
    return seeds;
}

} // namespace

std::vector<FuzzTarget> exportedTargets()
{
    const auto runArchive = [](const QByteArray& input, const Scratch& scratch) {
        return exercise({exportedProgramFormat()}, ByteRange(input, scratch.path("model.pt2")));
    };
    return {{"pt2", runArchive, exportedArchiveSeeds}, {"pt2-program", runEditedProgram, editedProgramSeeds}};
}

} // namespace tensorscope::testing
