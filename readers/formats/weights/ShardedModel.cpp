#include "readers/formats/weights/ShardedModel.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/core/Parallel.h"
#include "readers/FileNames.h"
#include "readers/Unrecognised.h"
#include "readers/containers/json/Json.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/UnreadableTensors.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

constexpr QStringView indexEnding = u".index.json";

/// `<start>-<number>-of-<count><extension>`
struct ShardName {
    QString start;
    QString number;
    QString count;
    QString extension;

    QString wholeName() const { return start.endsWith(extension) ? start : start + extension; }
};

std::optional<ShardName> shardNameOf(const QString& path)
{
    static const QRegularExpression ending(R"(-(\d{1,6})-of-(\d{1,6})(\.[a-z]+)$)");
    const QRegularExpressionMatch match = ending.match(matchable(path));
    if (!match.hasMatch())
        return std::nullopt;
    return ShardName{path.left(match.capturedStart()), match.captured(1), match.captured(2),
                     match.captured(3)};
}

Location indexOf(const Location& file)
{
    const auto shard = shardNameOf(file.path());
    return shard ? file.withPath(shard->wholeName() + indexEnding.toString()) : file;
}

void requireFewShards(std::int64_t count)
{
    constexpr std::int64_t mostShards = 10'000;
    if (count > mostShards)
        throw Error(Text::tr("the model is past the limit of %1 shards").arg(groupedText(mostShards)));
}

std::vector<Location> shardsByName(const Location& file, const ShardName& shard)
{
    const auto numbered = [&](int number) {
        return file.withPath(shard.start + '-'
                             + QString::number(number).rightJustified(shard.number.size(), '0') + "-of-"
                             + shard.count + shard.extension);
    };
    // Most writers count from 1. A few count from 0, and either end at the count or before it.
    const int count = std::max(shard.count.toInt(), shard.number.toInt());
    requireFewShards(count);
    const bool hasZero = numbered(0).isFile();
    std::vector<Location> shards;
    for (int number = hasZero ? 0 : 1; number <= count; ++number) {
        if (number < count || !hasZero || numbered(number).isFile())
            shards.push_back(numbered(number));
    }
    return shards;
}

Catalog scanShard(const Location& shard, const std::vector<Format>& formats, const Task& task)
{
    const Probe probe = probeShard(shard);
    if (const Format* format = recognise(probe, formats))
        return scanAs(*format, probe, task);
    throw diagnoseUnreadable(probe).value_or(
        Error(Text::tr("this shard is in no known format"), shard.path()));
}

void addShard(Catalog& model, Catalog shard, std::size_t index)
{
    for (TensorEntry& entry : shard.tensors) {
        if (!entry.storage.isEmpty())
            entry.storage.prepend(QString::number(index) + ':');
        model.tensors.push_back(std::move(entry));
    }
    model.format = Text::tr("%1, in shards").arg(shard.format);
    model.axisOrder = shard.axisOrder;
    model.metadata.merge(shard.metadata);
    for (const Error& problem : shard.problems)
        noteProblem(model, problem);
}

Catalog scanShards(const Probe& probe, const std::vector<Format>& formats, const Task& task)
{
    const Location indexFile = indexOf(probe.location);
    const auto shard = shardNameOf(probe.path());
    const std::vector<Location> files = !shard || indexFile.isFile() ? readShardIndex(indexFile).shards
                                                                     : shardsByName(probe.location, *shard);
    std::vector<Result<Catalog>> shards(files.size());
    const auto scan = [&](std::int64_t index) {
        shards[index] = attempt([&] { return scanShard(files[index], formats, task.quiet()); });
    };
    parallelForIo(std::ssize(files), task, scan, probe.path());

    Catalog model;
    for (std::size_t index = 0; index < shards.size(); ++index) {
        if (shards[index])
            addShard(model, std::move(*shards[index]), index);
        else
            noteProblem(model, shards[index].error());
    }
    if (model.tensors.empty() && !model.problems.empty())
        throw Error(model.problems.front());
    sortByName(model);
    findStoredStep(model);
    return model;
}

} // namespace

ShardIndex readShardIndex(const Location& indexFile)
{
    return withErrorPath(indexFile.path(), [&] {
        const Json json = parseJson(indexFile.bytes().readAll(limits::headerBytes));
        ShardIndex index;
        QSet<QString> names;
        for (const auto& item : member(json, "weight_map").items()) {
            // A single name counts as a list of one.
            QStringList own;
            for (const Json& shard : item.value()) {
                own << textOf(shard);
                names.insert(own.back());
            }
            if (own.size() > 1)
                index.spread.insert(QString::fromStdString(item.key()), own);
        }
        if (names.isEmpty())
            throw Error(Text::tr("the index names no shards"));
        requireFewShards(names.size());
        for (const QString& name : std::as_const(names))
            index.shards.push_back(indexFile.parent().checkedChild(name));
        std::ranges::sort(index.shards, NaturalOrder(), &Location::path);
        return index;
    });
}

Probe probeShard(const Location& shard)
{
    if (!shard.isFile())
        throw Error::unfinished(Text::tr("this shard is missing, so the model is incomplete"), shard.path());
    return probeFile(shard);
}

QString nameOfShards(const Location& indexFile, const QString& wholePath)
{
    return indexFile.withPath(wholePath).isFile() ? indexFile.path() : wholePath;
}

Format shardedModelFormat(std::vector<Format> shardFormats)
{
    const auto formats = std::make_shared<const std::vector<Format>>(std::move(shardFormats));
    const auto recognises = [formats](const Probe& probe) {
        if (probe.path().endsWith(indexEnding))
            return probe.head.contains("\"weight_map\"");
        return probe.path().contains(u"-of-") && shardNameOf(probe.path())
            && (recognise(probe, *formats) || indexOf(probe.location).isFile());
    };
    const auto setName = [](const Probe& probe) {
        const Location indexFile = indexOf(probe.location);
        return nameOfShards(indexFile, indexFile.path().chopped(indexEnding.size()));
    };
    return {
        .name = Text::tr("model in shards"),
        .globs = {"*.index.json"},
        .recognises = recognises,
        .scan = [formats](const Probe& probe, const Task& task) { return scanShards(probe, *formats, task); },
        .setName = setName};
}

} // namespace tensorscope
