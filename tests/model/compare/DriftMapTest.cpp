#include "model/compare/DriftMap.h"

#include "MadeRuns.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <QDir>

namespace tensorscope::testing {
namespace {

class CountedSource : public TensorSource {
public:
    CountedSource(Tensor tensor, std::atomic<std::int64_t>& reads)
        : m_tensor(std::move(tensor))
        , m_reads(reads)
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        m_reads += count;
        m_tensor.readRun(first, count, out);
    }

private:
    Tensor m_tensor;
    std::atomic<std::int64_t>& m_reads;
};

/// One checkpoint that claims to be large, of a weight and a slot of 4,096 values each.
Snapshot countedRun(std::atomic<std::int64_t>& reads, float value = 2)
{
    const Tensor counted(DType::Float32, {4096},
                         std::make_shared<CountedSource>(vectorOf(std::vector(4096, value)), reads));
    Run run;
    run.parts = {{.name = "model",
                  .checkpoints = {madeCheckpoint(1, {{"w", counted}, {"m", counted, Role::Optimizer}})}}};
    run.parts[0].checkpoints[0].bytes = std::int64_t(1) << 30;
    return madeSnapshot(run);
}

std::shared_ptr<const Drift> mapOf(const std::vector<std::vector<TensorEntry>>& steps,
                                   const DriftChoice& choice)
{
    Run run;
    run.parts = {{.name = "model"}};
    for (const std::vector<TensorEntry>& tensors : steps)
        run.parts[0].checkpoints.push_back(madeCheckpoint(std::ssize(run.parts[0].checkpoints), tensors));
    DriftCache cache;
    return std::make_shared<const Drift>(
        measureDrift(madeSnapshot(run), DriftRequest::ofMap(madeAddress(), choice), cache));
}

std::vector<TensorEntry> sortedOnes(QStringList names)
{
    std::ranges::sort(names, NaturalOrder());
    std::vector<TensorEntry> tensors;
    for (const QString& name : names)
        tensors.push_back({name, vectorOf({1})});
    return tensors;
}

} // namespace

class DriftMapTest : public QObject {
    Q_OBJECT

private slots:
    void onePassGivesAllPlainMeasuresAndSkipsHiddenRows()
    {
        std::atomic<std::int64_t> reads = 0;
        const Snapshot snapshot = countedRun(reads);
        DriftCache cache;
        const auto lastValue = [&](DriftMeasure measure, DriftRole role) {
            const Drift drift =
                measureDrift(snapshot, DriftRequest::ofMap(madeAddress(), {measure, role}), cache);
            return drift.rows.back().cells[0].value.value_or(-1);
        };
        QCOMPARE(lastValue(DriftMeasure::Norm, DriftRole::Model), 128.0);
        QCOMPARE(lastValue(DriftMeasure::MaxAbs, DriftRole::Model), 2.0);
        QCOMPARE(reads.load(), 4096);
        QCOMPARE(lastValue(DriftMeasure::Rms, DriftRole::All), 2.0);
        QCOMPARE(reads.load(), 8192);
    }

    void aLaterLaunchReadsOnlyASampleUnlessTheValuesOrTheKeptFileChanged()
    {
        const Scratch scratch;
        std::atomic<std::int64_t> reads = 0;
        const auto launch = [&](float value) {
            reads = 0;
            DriftCache cache(scratch.path());
            const DriftRequest request = DriftRequest::ofMap(madeAddress(), {DriftMeasure::Rms});
            return measureDrift(countedRun(reads, value), request, cache)
                .rows.at(0)
                .cells[0]
                .value.value_or(-1);
        };
        QCOMPARE(launch(2), 2.0);
        QCOMPARE(launch(2), 2.0);
        QVERIFY(reads < 4096);

        const QString kept = QDir(scratch.path()).entryList(QDir::Files).at(0);
        QByteArray damaged = contentsOf(scratch.path(kept));
        damaged[24] = char(damaged[24] ^ 1);
        scratch.write(kept, damaged);
        QCOMPARE(launch(2), 2.0);
        QVERIFY(reads > 4096);
        QCOMPARE(launch(3), 3.0);
    }

    void aTransformerThatIsStoredByNameIsShownAsItRuns()
    {
        const QStringList names{
            "wte.weight",      "h.2.ln_1.weight",     "h.2.attn.c_attn.weight", "h.2.attn.c_proj.weight",
            "h.2.ln_2.weight", "h.2.mlp.c_fc.weight", "h.2.mlp.c_proj.weight",  "h.10.ln_1.weight",
            "ln_f.weight",     "head.weight"};
        const auto drift = mapOf({sortedOnes(names)}, {DriftMeasure::Norm});
        QStringList shown;
        std::ranges::transform(drift->rows, std::back_inserter(shown), &DriftRow::name);
        QCOMPARE(shown, names);
        const DepthGrid grid = depthGrid(*drift, {DriftMeasure::Norm}, {});
        QCOMPARE(grid.blocks, QStringList({"h.2", "h.10"}));
        QCOMPARE(grid.kinds, QStringList({"norm 1", "qkv", "o", "norm 2", "up", "down"}));
        QVERIFY(!grid.at(1, 1));
    }

    void expertsShareACellAndUnlikeLayersHaveNoGrid()
    {
        const DriftChoice choice{DriftMeasure::Norm};
        const auto experts = mapOf({sortedOnes({"b.0.experts.0.w1.weight", "b.0.experts.1.w1.weight",
                                                "b.0.experts.0.w1.bias", "b.1.experts.0.w1.weight"})},
                                   choice);
        const DepthGrid grid = depthGrid(*experts, choice, {});
        QCOMPARE(grid.kinds, QStringList{"gate"});
        QCOMPARE(grid.cellAt(0, 0, 0).value.value_or(0), std::sqrt(2.0));
        VERIFY_CONTAINS(
            errorOf([&] {
                depthGrid(*mapOf({sortedOnes({"stem.weight", "head.weight"})}, choice), choice, {});
            }),
            "numbered blocks");
    }

    void aFoldedBlockIsItsTensorsEndToEnd()
    {
        const std::vector<std::vector<TensorEntry>> steps{
            {{"b.0.weight", vectorOf({3, 4, 0})}, {"b.0.bias", vectorOf({0})}, {"b.0.scale", vectorOf({12})}},
            {{"b.0.weight", vectorOf({3, 4, 6})},
             {"b.0.bias", vectorOf({8})},
             {"b.0.scale", vectorOf({12})}}};
        const auto folded = [&](DriftMeasure measure) {
            const DriftChoice choice{.measure = measure, .isFolded = true};
            return shownDrift(mapOf(steps, choice), choice, {})->rows.at(0).cells[0];
        };
        QCOMPARE(folded(DriftMeasure::Change).kind, DriftCell::Kind::Moved);
        QCOMPARE(float(*folded(DriftMeasure::Change).value), 10.0F / 13);
        QCOMPARE(folded(DriftMeasure::Norm).kind, DriftCell::Kind::Moved);
        QCOMPARE(float(*folded(DriftMeasure::Norm).value), 13.0F);
        QCOMPARE(float(*folded(DriftMeasure::Rms).value), 13 / std::sqrt(5.0F));
        QCOMPARE(float(*folded(DriftMeasure::Zeros).value), 0.4F);
        QCOMPARE(float(*folded(DriftMeasure::MaxAbs).value), 12.0F);
    }

    void aNanShowsInItsCellAndItsBlock()
    {
        const DriftChoice choice{.measure = DriftMeasure::Norm, .isFolded = true};
        const auto drift =
            mapOf({{{"b.0.weight", vectorOf({3, std::nanf(""), 4})}, {"b.0.bias", vectorOf({0})}}}, choice);
        QCOMPARE(drift->rows[0].cells[0].value, std::optional(5.0));
        QCOMPARE(drift->rows[1].cells[0].kind, DriftCell::Kind::Zero);
        QCOMPARE(shownDrift(drift, choice, {})->rows.at(0).cells[0].kind, DriftCell::Kind::Nonfinite);
    }

    void anUnreadableCheckpointLeavesAGap()
    {
        Run run = madeTraining();
        run.parts[0].checkpoints[2].contents =
            std::make_shared<Lazy<Catalog>>([](const Task&) -> Catalog { throw Error("it ends early"); });
        DriftCache cache;
        const Drift drift =
            measureDrift(madeSnapshot(run), DriftRequest::ofMap(madeAddress(), {DriftMeasure::Norm}), cache);
        QCOMPARE(drift.rows[0].measuredColumn(2), 2U);
        QCOMPARE(drift.rows[0].cells[2].kind, DriftCell::Kind::Missing);
        QCOMPARE(drift.problems.size(), 1U);
    }
};

TENSORSCOPE_SUITE(DriftMapTest);

} // namespace tensorscope::testing

#include "DriftMapTest.moc"
