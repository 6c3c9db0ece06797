#include "readers/formats/keras/ShardedWeights.h"

#include "model/core/Limits.h"
#include "model/core/Parallel.h"
#include "readers/FileNames.h"
#include "readers/Unrecognised.h"
#include "readers/formats/keras/KerasModel.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/ShardedModel.h"
#include "readers/formats/weights/UnreadableTensors.h"

#include <QRegularExpression>
#include <QSet>

// A shard holds whole variables, at the paths that they have in one file. A layer's may lie in several
// shards, of which only the first names the layer. The index is written anew after each shard.
namespace tensorscope::keras {
namespace {

/// `<base>_<number>.weights.h5`
struct NumberedShard {
    Location base;
    int number = 0;

    static QString ending(int number) { return QString("_%1.weights.h5").arg(number, 5, 10, QChar('0')); }
    Location sibling(int other) const { return base.withSuffix(ending(other)); }
};

std::optional<NumberedShard> numberedShard(const Location& file)
{
    if (!file.path().endsWith(u".weights.h5"))
        return std::nullopt;
    static const QRegularExpression ending(R"(_(\d{5,9})\.weights\.h5$)");
    const QRegularExpressionMatch match = ending.match(matchable(file.path()));
    if (!match.hasMatch())
        return std::nullopt;
    return NumberedShard{file.withPath(file.path().left(match.capturedStart())), match.captured(1).toInt()};
}

bool isNamedAsIndex(const Location& file)
{
    return file.path().endsWith(u"weights.json");
}

/// The file itself, or the index that names it. The shard after the last named one may still be written.
std::optional<Location> weightsIndexOf(const Location& file)
{
    const std::optional<NumberedShard> shard = numberedShard(file);
    if (!shard)
        return file;
    for (const Location& index : {shard->base.withSuffix(".weights.json"), shard->base.withSuffix(".json")}) {
        if (!isNamedAsIndex(index) || !index.isFile())
            continue;
        const QByteArray text = index.bytes().readAll(limits::headerBytes);
        const auto names = [&](int number) { return text.contains(NumberedShard::ending(number).toUtf8()); };
        if (names(shard->number) || names(shard->number - 1))
            return index;
    }
    return std::nullopt;
}

Hdf5File readWeightsShard(const Location& shard, const Task& task)
{
    const Probe probe = probeShard(shard);
    if (!isHdf5(probe.bytes))
        throw diagnoseUnreadable(probe).value_or(Error(Text::tr("this shard is no HDF5 file")));
    return readHdf5(probe.bytes, task);
}

void addWeightsShard(Hdf5File& model, QSet<QString>& names, Hdf5File shard, const QString& path)
{
    for (TensorEntry& entry : shard.catalog.tensors) {
        if (names.contains(entry.name)) {
            const QString cause = Text::tr("\"%1\" is in an earlier shard too, so they are not of one save");
            noteProblem(model.catalog, Error(cause.arg(entry.name), path));
            continue;
        }
        names.insert(entry.name);
        if (!entry.storage.isEmpty())
            entry.storage.prepend(fileNameOf(path) + ':');
        model.catalog.tensors.push_back(std::move(entry));
    }
    for (auto group = shard.groups.cbegin(); group != shard.groups.cend(); ++group)
        model.groups[group.key()].insert(group.value());
    model.catalog.metadata.merge(shard.catalog.metadata);
    for (const Error& problem : shard.catalog.problems)
        noteProblem(model.catalog, problem.naming(path));
}

/// The index of a save that was cut short is whole, and lacks only the shards from there on.
void noteUnnamedShard(Catalog& catalog, const Location& indexFile, const Location& lastNamed)
{
    const std::optional<NumberedShard> last = numberedShard(lastNamed);
    if (!last)
        return;
    const Location next = last->sibling(last->number + 1);
    const std::optional<FileStamp> stamp = next.fileStamp();
    if (!stamp)
        return;
    const QString cause =
        Text::tr("the index does not name this shard: either the save did not finish and the "
                 "model is incomplete, or it is left from an earlier save");
    const bool isOlder =
        stamp->modifiedNanoseconds < indexFile.fileStamp().value_or(FileStamp()).modifiedNanoseconds;
    noteProblem(catalog, Error(cause, next.path(), isOlder ? Error::Kind::Failed : Error::Kind::Unfinished));
}

/// A variable is labelled by its place among its layer's, which cannot be told if some are missing.
void unlabelPartialLayers(Catalog& catalog, const ShardIndex& index, const QSet<QString>& damaged)
{
    const auto isDamaged = [&](const QString& shard) { return damaged.contains(shard); };
    for (TensorEntry& entry : catalog.tensors) {
        if (std::ranges::any_of(index.spread.value('/' + entry.name.section('/', 0, -2)), isDamaged))
            entry.label.clear();
    }
}

Catalog scanWeightsShards(const Location& indexFile, const Task& task)
{
    const ShardIndex index = readShardIndex(indexFile);
    std::vector<Result<Hdf5File>> shards(index.shards.size());
    parallelFor(std::ssize(shards), task, [&](std::int64_t number) {
        shards[number] = attempt([&] { return readWeightsShard(index.shards[number], task.quiet()); });
    });

    Hdf5File model;
    // The model's own group, which marks a file of Keras 3, is only in the first shard.
    model.groups.insert("vars", {});
    QSet<QString> names;
    QSet<QString> damaged;
    for (std::size_t number = 0; number < shards.size(); ++number) {
        const Location& file = index.shards[number];
        if (!shards[number] || !shards[number]->catalog.problems.empty())
            damaged.insert(file.name());
        if (shards[number])
            addWeightsShard(model, names, std::move(*shards[number]), file.path());
        else
            noteProblem(model.catalog, shards[number].error().naming(file.path()));
    }
    if (model.catalog.tensors.empty() && !model.catalog.problems.empty())
        throw Error(model.catalog.problems.front());
    noteUnnamedShard(model.catalog, indexFile, index.shards.back());
    sortByName(model.catalog);

    Catalog catalog = catalogOf(std::move(model), {}, {}, task);
    unlabelPartialLayers(catalog, index, damaged);
    catalog.format = Text::tr("Keras weights, in shards");
    return catalog;
}

/// Unlike checkpoints numbered from 0, shards have the model's own group only in the first.
bool isShardWithoutIndex(const NumberedShard& shard, const Task& task)
{
    const auto holdsModel = [&](int number) {
        return readWeightsShard(shard.sibling(number), task).groups.contains("vars");
    };
    return attempt([&] { return holdsModel(0) && !holdsModel(std::max(shard.number, 1)); }).value_or(false);
}

} // namespace

Format shardedWeightsFormat(Format whole)
{
    const auto recognises = [isWhole = whole.recognises](const Probe& probe) {
        if (isNamedAsIndex(probe.location))
            return probe.head.contains("\"weight_map\"");
        // Its index may come later, and only a format of sets is asked again when a folder gains a file.
        return numberedShard(probe.location) && (isWhole(probe) || weightsIndexOf(probe.location));
    };
    const auto scan = [whole = std::move(whole)](const Probe& probe, const Task& task) {
        if (const std::optional<Location> index = weightsIndexOf(probe.location))
            return scanWeightsShards(*index, task);
        Catalog catalog = scanAs(whole, probe, task);
        const NumberedShard shard = numberedShard(probe.location).value();
        if (isShardWithoutIndex(shard, task)) {
            const QString cause =
                Text::tr("it is only one shard of a model, and no %1.weights.json names it");
            catalog.problems.push_back(Error::unfinished(cause.arg(shard.base.name())));
        }
        return catalog;
    };
    const auto setName = [](const Probe& probe) {
        const std::optional<Location> index = weightsIndexOf(probe.location);
        return index ? nameOfShards(*index, index->path().chopped(qstrlen("json")) + "h5") : probe.path();
    };
    return {.name = Text::tr("Keras weights in shards"),
            .globs = {"*.weights.json"},
            .recognises = recognises,
            .scan = scan,
            .setName = setName,
            .mayStoreStep = true};
}

} // namespace tensorscope::keras
