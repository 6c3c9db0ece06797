#include "model/run/CatalogCache.h"

#include "model/compare/Drift.h"
#include "model/core/Parallel.h"
#include "model/graph/Graph.h"
#include "model/heatmap/ShownTensor.h"
#include "model/tensor/Sources.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {
namespace {

Catalog catalogWithTensors(int count, float value = 1)
{
    Catalog catalog;
    for (int index = 0; index < count; ++index)
        catalog.tensors.push_back({QString("w%1").arg(index), memoryTensor<float>({1}, {value})});
    return catalog;
}

/// Checkpoints that count their scans. The cache has room for `room` large ones.
class CountedFiles {
public:
    static constexpr int large = 100;

    explicit CountedFiles(int room)
        : m_cache({.bytes = room * footprintOf(catalogWithTensors(large)),
                   .largestSmall = footprintOf(catalogWithTensors(large / 2))})
    {
    }

    /// Each of its tensors holds its number, from 1.
    void add(int count, int tensors = large)
    {
        for (; count > 0; --count) {
            const std::size_t index = scans.size();
            scans.push_back(0);
            const auto scan = [this, index, tensors](const Task&) {
                ++scans[index];
                return catalogWithTensors(tensors, float(index + 1));
            };
            checkpoints.push_back({.path = QString("step_%1").arg(index),
                                   .step = Step(index),
                                   .contents = m_cache.contents(scan, [this] { return isUnchanged; })});
        }
    }

    void use(std::initializer_list<int> indexes) const
    {
        for (const int index : indexes)
            checkpoints[index].catalog();
    }

    Snapshot snapshot() const
    {
        Run run;
        run.name = ".";
        run.parts.push_back({.name = "model", .checkpoints = checkpoints});
        Source source{.spec = {.name = "made"}, .isFolder = true};
        source.runs.push_back(std::make_shared<Run>(std::move(run)));
        return {{std::make_shared<Source>(std::move(source))}};
    }

    std::vector<int> scans;
    std::vector<Checkpoint> checkpoints;
    bool isUnchanged = true;

private:
    CatalogCache m_cache;
};

} // namespace

class CatalogCacheTest : public QObject {
    Q_OBJECT

private slots:
    void theLeastRecentlyUsedIsReleasedAndScannedAgain()
    {
        CountedFiles files(3);
        files.add(4);
        const std::weak_ptr first = files.checkpoints[0].catalog();
        const std::weak_ptr second = files.checkpoints[1].catalog();
        files.use({2, 0, 3});
        QVERIFY(!first.expired());
        QVERIFY(second.expired());
        files.use({0, 2, 3});
        QCOMPARE(files.checkpoints[1].catalog()->tensors[0].tensor.readAll<float>(), std::vector<float>{2});
        QCOMPARE(files.scans, std::vector({1, 2, 1, 1}));
    }

    void twoStayWhateverTheyTake()
    {
        CountedFiles files(0);
        files.add(2);
        files.use({0, 1, 0, 1});
        QCOMPARE(files.scans, std::vector({1, 1}));
    }

    void largeOnesDoNotPushOutSmallOnes()
    {
        CountedFiles files(1);
        files.add(3, 5);
        files.add(3);
        files.use({0, 1, 2, 3, 4, 5, 0, 1, 2, 3});
        QCOMPARE(files.scans, std::vector({1, 1, 1, 2, 1, 1}));
    }

    void theCheckpointOnShowIsNotScannedAgain()
    {
        CountedFiles files(0);
        files.add(4);
        const TensorChoice choice(files.snapshot(), {"made", ".", "model", "w1"});
        const TensorChoice::Loaded shown = choice.load(0, {});
        files.use({1, 2, 3});
        QCOMPARE(choice.load(0, {}).catalog, shown.catalog);
        QCOMPARE(files.scans, std::vector({1, 1, 1, 1}));
    }

    void aChangedFileIsNotTakenForTheOneThatWasScanned()
    {
        CountedFiles files(0);
        files.add(3);
        files.use({0, 1, 2});
        files.isUnchanged = false;
        const auto again = attempt([&] { return files.checkpoints[0].catalog(); });
        QVERIFY(!again);
        QCOMPARE(again.error().kind(), Error::Kind::Changed);
        QCOMPARE(again.error().path(), "step_0");
    }

    void aCatalogGoesWithItsCheckpoint()
    {
        CountedFiles files(3);
        files.add(1);
        const std::weak_ptr catalog = files.checkpoints[0].catalog();
        QVERIFY(!catalog.expired());
        files.checkpoints.clear();
        QVERIFY(catalog.expired());
    }

    void aLargeCatalogIsNotFreedOnTheGuiThread()
    {
        const auto freedOn = std::make_shared<std::atomic<std::thread::id>>();
        const auto scan = [freedOn](const Task&) {
            const std::shared_ptr<void> note(nullptr,
                                             [freedOn](void*) { *freedOn = std::this_thread::get_id(); });
            return Catalog{.model = GraphSource([note](const Catalog&, const Task&) { return Graph(); })};
        };
        const CatalogCache cache({.largestSmall = 0});
        cache.contents(scan, [] { return true; })->get({});
        QTRY_VERIFY(freedOn->load() != std::thread::id());
        QVERIFY(freedOn->load() != std::this_thread::get_id());
    }

    void workersGetTheRightCatalogsWhileOthersAreReleased()
    {
        CountedFiles files(0);
        files.add(5);
        std::atomic<int> right = 0;
        parallelFor(500, {}, [&](std::int64_t index) {
            const CatalogPointer catalog = files.checkpoints[index % 5].catalog();
            right += int(catalog->tensors[0].tensor.readAll<float>()[0] == float(index % 5 + 1));
        });
        QCOMPARE(right.load(), 500);
    }

    void driftScansEachOnceAndThenOnlyWhatIsNew()
    {
        CountedFiles files(0);
        files.add(5);
        const std::weak_ptr first = files.checkpoints[0].catalog();
        DriftCache cache;
        measureDrift(files.snapshot(), {{"made", "."}}, cache);
        // The newest is looked at first, for the rows' names.
        QCOMPARE(files.scans, std::vector({1, 1, 1, 1, 2}));
        QVERIFY(first.expired());

        files.add(1);
        const Drift drift = measureDrift(files.snapshot(), {{"made", "."}}, cache);
        QCOMPARE(files.scans, std::vector({1, 1, 1, 1, 2, 1}));
        QCOMPARE(drift.rows.back().cells[0].value, std::optional(1.0));
        QCOMPARE(drift.rows.back().cells[3].value, std::optional(0.25));
    }
};

TENSORSCOPE_SUITE(CatalogCacheTest);

} // namespace tensorscope::testing

#include "CatalogCacheTest.moc"
