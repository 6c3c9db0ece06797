#include "readers/formats/tensorflow/checkpoint/CheckpointFiles.h"

#include "readers/containers/io/ByteCursor.h"
#include "readers/formats/tensorflow/checkpoint/SortedTable.h"
#include "readers/formats/tensorflow/checkpoint/Variables.h"

#include <QRegularExpression>

namespace tensorscope::tf {
namespace {

enum class TableKind { None, V1, V2 };

/// A table's first key is empty. Its value is a list of tensors in V1, and a count of shards in V2.
bool startsLikeTable(const QByteArray& head, TableKind kind)
{
    const auto fits = [&] {
        ByteCursor cursor(ByteRange(head).from(2));
        const std::uint64_t valueBytes = cursor.readVarint();
        if (kind == TableKind::V2)
            return cursor.readByte() == 0x08;
        const auto enters = [&] { return cursor.readByte() == 0x0a && cursor.readVarint() < valueBytes; };
        // The list, its first tensor, and that tensor's name.
        for (int level = 0; level < 3; ++level) {
            if (!enters())
                return false;
        }
        return true;
    };
    return head.startsWith(QByteArray(2, '\0')) && attemptParsing(fits).value_or(false);
}

/// The footer tells a compressed table, and the start one that is cut off.
TableKind tableKindOf(const Probe& probe)
{
    if (probe.path().endsWith(".index")
        && (startsLikeTable(probe.head, TableKind::V2) || hasTableFooter(probe.bytes)))
        return TableKind::V2;
    const bool mayBeCompressed =
        probe.head.left(12).contains(QByteArray(2, '\0')) && !startsLikeTable(probe.head, TableKind::V2);
    const bool isV1 =
        startsLikeTable(probe.head, TableKind::V1) || (mayBeCompressed && hasTableFooter(probe.bytes));
    return isV1 ? TableKind::V1 : TableKind::None;
}

Location withoutLast(const Location& file, qsizetype characters)
{
    return file.withPath(file.path().chopped(characters));
}

CheckpointFiles filesOfTable(const Location& table)
{
    static const QRegularExpression shardSuffix(R"(-(\d{5})-of-(\d{5})$)");
    const QRegularExpressionMatch shard = shardSuffix.match(table.path().right(15));
    const int count = shard.captured(2).toInt();
    if (shard.captured(1).toInt() >= count)
        return {table, {table}};
    CheckpointFiles files{withoutLast(table, shard.capturedLength()), {}};
    for (int number = 0; number < count; ++number)
        files.tables.push_back(shardOf(files.prefix, number, count));
    return files;
}

std::optional<CheckpointFiles> tablesWithPrefix(const Location& prefix)
{
    const QString name = prefix.name();
    const QString firstShard = name + "-00000-of-";
    const FolderListing listing = prefix.parent().list([&](const FolderEntry& entry) {
        return entry.kind == FolderEntry::Kind::File
            && (entry.name == name
                || (entry.name.startsWith(firstShard) && entry.name.size() == firstShard.size() + 5));
    });
    for (const FolderEntry& entry : listing.entries) {
        if (const Location table = prefix.parent().child(entry.name);
            tableKindOf(probeFile(table)) == TableKind::V1)
            return filesOfTable(table);
    }
    if (listing.problem)
        throw Error(*listing.problem);
    return std::nullopt;
}

/// The prefix, if the path is that of a V2 checkpoint's data shard. Nothing in its bytes tells one.
std::optional<QString> prefixOfDataShard(const QString& path)
{
    static const QRegularExpression suffix(R"(^\.data-\d{5}-of-\d{5}$)");
    constexpr qsizetype suffixLength = 20;
    if (!path.contains(".data-") || !suffix.match(path.right(suffixLength)).hasMatch())
        return std::nullopt;
    return path.chopped(suffixLength);
}

} // namespace

std::optional<CheckpointFiles> checkpointFilesOf(const Probe& probe)
{
    if (const std::optional<QString> prefix = prefixOfDataShard(probe.path()))
        return CheckpointFiles{probe.location.withPath(*prefix), {}};
    if (probe.path().endsWith(".meta")) {
        const Location prefix = withoutLast(probe.location, 5);
        if (prefix.withSuffix(".index").isFile())
            return CheckpointFiles{prefix, {}};
        // Other programs write `.meta` files too, and the search lists the folder.
        const bool mayBeGraph = probe.head.startsWith('\x0a') || probe.head.startsWith("meta_info_def");
        return mayBeGraph ? tablesWithPrefix(prefix) : std::nullopt;
    }
    const TableKind kind = tableKindOf(probe);
    if (kind == TableKind::V1)
        return filesOfTable(probe.location);
    if (kind == TableKind::V2)
        return CheckpointFiles{withoutLast(probe.location, 6), {}};
    return std::nullopt;
}

std::optional<Location> savedModelFolderOf(const Probe& probe)
{
    static const QStringList topFiles{"saved_model.pb", "saved_model.pbtxt", "keras_metadata.pb",
                                      "fingerprint.pb"};
    const QString name = probe.location.name();
    Location folder = probe.location.parent();
    if (folder.name() == "variables" && (name == "variables.index" || prefixOfDataShard(name) == "variables"))
        folder = folder.parent();
    else if (!topFiles.contains(name))
        return std::nullopt;
    return savedModelFileIn(folder) ? std::optional(folder) : std::nullopt;
}

std::optional<Location> savedModelFileIn(const Location& folder)
{
    for (const char* name : {"saved_model.pb", "saved_model.pbtxt"}) {
        if (folder.child(name).isFile())
            return folder.child(name);
    }
    return std::nullopt;
}

} // namespace tensorscope::tf
