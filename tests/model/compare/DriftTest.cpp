#include "MadeRuns.h"
#include "model/compare/Suspects.h"
#include "model/run/Timeline.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {
namespace {

Drift driftOf(const Run& run)
{
    DriftCache cache;
    return measureDrift(madeSnapshot(run), {madeAddress()}, cache);
}

} // namespace

class DriftTest : public QObject {
    Q_OBJECT

private slots:
    void accidentsAreToldApart()
    {
        const Drift drift =
            driftOf(madeTraining([](const QString& name, Step step, std::vector<float>& values) {
                if (name == "b.weight" && step == 200)
                    std::ranges::transform(values, values.begin(), [](float value) { return value * 20; });
                if (name == "b.weight" && step == 400)
                    std::ranges::transform(values, values.begin(), std::negate());
                if (name == "b.weight" && step == 600)
                    values[0] = std::nanf("");
                if (name == "c.weight")
                    values.assign(64, 1);
            }));
        using enum DriftCell::Kind;
        std::vector<DriftCell::Kind> kinds;
        for (const DriftCell& cell : drift.rows[1].cells.all())
            kinds.push_back(cell.kind);
        QCOMPARE(drift.steps, std::vector<Step>({100, 200, 300, 400, 500, 600}));
        QCOMPARE(kinds, std::vector({Exploded, Moved, Reset, Moved, Nonfinite}));
        QCOMPARE(drift.rows[2].cells[3].kind, Frozen);
    }

    void aWeightThatIsLeavingZeroHasNotExploded()
    {
        const Drift drift =
            driftOf(madeTraining([](const QString& name, Step step, std::vector<float>& values) {
                if (name == "b.weight")
                    values.assign(64, step == 100 ? 0.001F : step == 200 ? 0.03F : 0.9F);
            }));
        QCOMPARE(drift.rows[1].cells[0].kind, DriftCell::Kind::Moved);
        QCOMPARE(drift.rows[1].cells[1].kind, DriftCell::Kind::Exploded);
    }

    void aBiasThatIsLeavingZeroIsNeitherResetNorExploded()
    {
        Part part{.name = "model"};
        for (const float size : {0.008F, 0.07F, 0.8F, 20.0F}) {
            const Step step = std::ssize(part.checkpoints);
            std::vector<float> values = normalValues(64, 1, size);
            std::ranges::transform(values, values.begin(),
                                   [&](float value) { return step % 2 ? value : -value; });
            part.checkpoints.push_back(madeCheckpoint(step, {{"bias", vectorOf(values)}}));
        }
        Run run;
        run.parts = {part};
        const std::vector<DriftCell> cells = driftOf(run).rows.at(0).cells.all();
        QCOMPARE(cells[0].kind, DriftCell::Kind::Moved);
        QCOMPARE(cells[1].kind, DriftCell::Kind::Moved);
        QCOMPARE(cells[2].kind, DriftCell::Kind::Exploded);
    }

    void anUnreadableCheckpointIsBridgedAndReported()
    {
        Run run = madeTraining();
        run.parts[0].checkpoints[2].contents =
            std::make_shared<Lazy<Catalog>>([](const Task&) -> Catalog { throw Error("it ends early"); });
        const Drift drift = driftOf(run);
        QCOMPARE(drift.rows[0].cells[1].kind, DriftCell::Kind::Missing);
        QCOMPARE(drift.rows[0].cells[2].from, 200);
        QCOMPARE(drift.problems.size(), 1U);
        QCOMPARE(drift.problems[0].message(), "/made/step_300: it ends early");
    }

    void tensorsThatComeAndGoKeepTheirRows()
    {
        Run run;
        run.parts.push_back(
            {.name = "model",
             .checkpoints = {
                 madeCheckpoint(1, {{"a", vectorOf({1})}, {"b", vectorOf({1})}}),
                 madeCheckpoint(2, {{"c", vectorOf({1})}, {"b", vectorOf({2})}, {"a", vectorOf({3})}}),
                 madeCheckpoint(3, {{"d", vectorOf({1})}, {"c", vectorOf({4})}})}});
        QStringList rows;
        for (const DriftRow& row : driftOf(run).rows) {
            rows << row.name;
            for (const DriftCell& cell : row.cells.all())
                rows << (cell.value ? QString::number(*cell.value) : "-");
        }
        QCOMPARE(rows.join(' '), "a 2 - b 1 - c - 3 d - -");
    }

    void aRewrittenCheckpointIsMeasuredAgain()
    {
        Run run;
        run.parts.push_back({.name = "model",
                             .checkpoints = {madeCheckpoint(1, {{"w", vectorOf({1})}}),
                                             madeCheckpoint(2, {{"w", vectorOf({2})}})}});
        DriftCache cache;
        const auto change = [&] {
            return measureDrift(madeSnapshot(run), {madeAddress()}, cache).rows[0].cells[0].value;
        };
        QCOMPARE(change(), std::optional(1.0));
        run.parts[0].checkpoints[0] = madeCheckpoint(1, {{"w", vectorOf({4})}});
        QCOMPARE(change(), std::optional(0.5));
    }

    void theSuspectIsTheUnusualChangeAndNotTheLargest()
    {
        const Drift drift =
            driftOf(madeTraining([](const QString& name, Step step, std::vector<float>& values) {
                if (name == "c.weight" && step == 400)
                    values[0] += 1;
            }));
        QVERIFY(drift.rows[0].cells[2].value > drift.rows[2].cells[2].value);
        QCOMPARE(suspectsAt(drift, 400).front().name, "c.weight");
    }

    void dumpsBetweenTheCheckpointsChangeNothingForTheWeights()
    {
        const Run plain = madeTraining();
        Run run = plain;
        Part dumps{.name = "activation", .kind = Part::Kind::Array};
        for (Step step = 100; step <= 600; step += 20)
            dumps.checkpoints.push_back(madeCheckpoint(step, {{.tensor = vectorOf(normalValues(64, step))}}));
        run.parts.push_back(dumps);

        const Drift drift = driftOf(run);
        QVERIFY(suspectsAt(drift, 400) == suspectsAt(driftOf(plain), 400));
        QCOMPARE(drift.rows.front().measuredColumn(0), 4U);
        QCOMPARE(drift.rows.front().cells[4].from, 100);
        QCOMPARE(std::ranges::count(drift.rows.back().cells.all(), DriftCell::Kind::Moved, &DriftCell::kind),
                 25);
    }

    void aStepLiesBetweenTheCheckpointBeforeAndTheOneThatHoldsIt()
    {
        const Run run = madeTraining();
        using Around = std::optional<std::pair<Step, Step>>;
        QVERIFY(stepsAround(run, 250) == Around({200, 300}));
        QVERIFY(stepsAround(run, 300) == Around({200, 300}));
        QVERIFY(stepsAround(run, 100) == Around({100, 200}));
        QVERIFY(!stepsAround(run, 99));
        QVERIFY(!stepsAround(run, 601));
    }

    void oneCheckpointHasNoDrift()
    {
        Run run = madeTraining();
        run.parts[0].checkpoints.resize(1);
        VERIFY_CONTAINS(errorOf([&] { driftOf(run); }), "at least two steps");
    }
};

TENSORSCOPE_SUITE(DriftTest);

} // namespace tensorscope::testing

#include "DriftTest.moc"
