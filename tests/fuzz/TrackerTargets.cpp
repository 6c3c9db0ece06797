#include "fuzz/Exercise.h"
#include "fuzz/Targets.h"
#include "readers/formats/mlflow/MlflowFormats.h"
#include "readers/formats/wandb/RecordLog.h"
#include "readers/formats/wandb/WandbFormats.h"
#include "support/WandbWriter.h"

namespace tensorscope::testing {
namespace {

int exerciseTracker(const Format& format, const QString& path)
{
    return tolerate([&] {
        const std::unique_ptr<LogTail> tail = format.openLog(Location(path));
        while (tail->readMore(1 << 16, {})) { }
        int read = 0;
        for (const TrackedRun& run : tail->contents().runs)
            read += 1 + exercise(LogContents{*run.log}, {});
        return read;
    });
}

/// As a file, as lines of JSON, or as records, which get true checksums.
int runWandb(const QByteArray& input, const Scratch& scratch)
{
    if (input.startsWith('{'))
        return exerciseTracker(wandbJsonFormat(), scratch.write("wandb-history.jsonl", input));
    return exerciseTracker(
        wandbFormat(),
        scratch.write("run-a.wandb", input.startsWith(":W&B") ? input : records::file(piecesOf(input))));
}

QByteArrayList wandbSeeds()
{
    QByteArrayList seeds = seedsLike({"*/wandb-history.jsonl", "*/wandb-bad-block/*.wandb"})();
    for (const QString& path : fixturesLike({"*.wandb"})) {
        QByteArrayList records;
        std::int64_t position = 0;
        const auto keep = [&](std::int64_t, std::string_view record) {
            records << QByteArray(record.data(), std::ssize(record));
        };
        wandb::readRecords(*Location(path).open(), position, 1 << 14, {keep});
        seeds << joinedPieces(records);
    }
    return seeds;
}

/// A database with its write-ahead log and its journal, or a run's description and one of its metrics.
int runMlflow(const QByteArray& input, const Scratch& scratch)
{
    const QByteArrayList pieces = piecesOf(input);
    const bool isDatabase = input.startsWith("SQLite");
    scratch.write(isDatabase ? "mlflow.db-wal" : "1/run/metrics/loss", pieces.value(1));
    scratch.write("mlflow.db-journal", pieces.value(2));
    return isDatabase ? exerciseTracker(mlflowDatabaseFormat(), scratch.write("mlflow.db", pieces.front()))
                      : exerciseTracker(mlflowRunFormat(), scratch.write("1/run/meta.yaml", pieces.front()));
}

QByteArrayList mlflowSeeds()
{
    const QByteArray database = contentsOf(fixture("cases/trackers/mlflow-sqlite/mlflow.db"));
    QByteArrayList seeds{
        joinedPieces({database, QByteArray::fromHex("377f0682002de21800001000") + QByteArray(5000, '\0')})};
    seeds << joinedPieces({database,
                           {},
                           QByteArray::fromHex("d9d505f920a163d70000000100000000000000a00000020000001000")
                               + QByteArray(5000, '\0')});
    for (const QString& metric : fixturesLike({"*/mlflow-files/*/metrics/loss"}))
        seeds << joinedPieces({contentsOf(folderOf(folderOf(metric)) + "/meta.yaml"), contentsOf(metric)});
    return seeds;
}

} // namespace

std::vector<FuzzTarget> trackerTargets()
{
    return {{"wandb", runWandb, wandbSeeds}, {"mlflow", runMlflow, mlflowSeeds}};
}

} // namespace tensorscope::testing
