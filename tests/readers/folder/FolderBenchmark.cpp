#include "model/catalog/LayerTable.h"
#include "support/EventWriter.h"
#include "support/Reading.h"

#include <QElapsedTimer>
#include <QFile>

#include <cstdio>
#include <ctime>
#include <thread>

// How long it takes to open and to follow many runs, and to list a model too large for memory.
namespace tensorscope::testing {
namespace {

void benchmarkManyRuns()
{
    constexpr int runs = 2000;
    const Scratch scratch;
    QByteArray log = events::fileHeader();
    for (int step = 0; step < 100; ++step)
        log += events::scalar("loss", step, 1);
    for (int run = 0; run < runs; ++run)
        scratch.write(QString("run%1/events.out.tfevents.1").arg(run), log);

    SourceReader reader(sourceSpecFor(scratch.path()));
    QElapsedTimer timer;
    timer.start();
    reader.refresh({});
    std::printf("open %d runs of 100 points: %lld ms\n", runs, timer.elapsed());

    const auto follow = [&](int seconds) {
        for (int round = 0; round < 2 * seconds; ++round) {
            std::this_thread::sleep_for(std::chrono::milliseconds(500));
            reader.refresh({});
        }
    };
    constexpr int seconds = 11;
    follow(seconds);
    const std::clock_t before = std::clock();
    follow(seconds);
    std::printf("follow them while idle, twice a second: %.2f %% of one core\n",
                100.0 * double(std::clock() - before) / CLOCKS_PER_SEC / seconds);
}

void benchmarkShardedModel()
{
    constexpr int shards = 20;
    constexpr std::int64_t tensorsInEach = 50;
    constexpr std::int64_t tensorBytes = 2 * 5000 * 10000;
    const Scratch scratch;
    for (int shard = 1; shard <= shards; ++shard) {
        QStringList entries;
        for (std::int64_t index = 0; index < tensorsInEach; ++index) {
            const QString entry =
                R"("block.%1.%2.weight":{"dtype":"BF16","shape":[5000,10000],"data_offsets":[%3,%4]})";
            entries << entry.arg(shard).arg(index).arg(index * tensorBytes).arg((index + 1) * tensorBytes);
        }
        const QByteArray header = safetensorsFile('{' + entries.join(',').toUtf8() + '}');
        const QString name =
            QString("model-%1-of-000%2.safetensors").arg(shard, 5, 10, QChar('0')).arg(shards);
        QFile::resize(scratch.write(name, header), header.size() + tensorsInEach * tensorBytes);
    }

    QElapsedTimer timer;
    timer.start();
    const SourcePointer source = readSource(sourceSpecFor(scratch.path()));
    const LayerTable table = layerTable(*source->runs.front()->mainPart()->checkpoints.front().catalog());
    std::printf("layer table of a sparse model of %s in %d shards: %lld ms\n",
                qPrintable(byteSizeText(table.count.bytes)), shards, timer.elapsed());
}

} // namespace
} // namespace tensorscope::testing

int main()
{
    tensorscope::testing::benchmarkShardedModel();
    tensorscope::testing::benchmarkManyRuns();
}
