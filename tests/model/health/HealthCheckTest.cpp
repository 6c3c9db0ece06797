#include "model/health/HealthCheck.h"

#include "../compare/MadeRuns.h"
#include "model/health/DeadChannels.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {
namespace {

std::vector<Finding> findingsIn(const Run& run)
{
    return HealthCheck().run({madeSnapshot(run)}).findings;
}

Run runWithSpike()
{
    Run run = madeTraining([](const QString& name, Step step, std::vector<float>& values) {
        if (name == "b.weight" && step == 400)
            values[3] += 5;
    });
    std::vector<double> loss(600, 1);
    loss[350] = 9;
    run.scalars["loss"] = madeSeries(loss);
    return run;
}

/// A point's offset is the one value of its tensor, and -1 stands for NaN.
class CountingLog : public LoggedValueSource {
public:
    std::vector<Tensor> load(const LoggedPoint& point, SeriesKind) const override
    {
        ++loads;
        return {vectorOf({point.offset < 0 ? std::nanf("") : float(point.offset)})};
    }

    mutable int loads = 0;
};

} // namespace

class HealthCheckTest : public QObject {
    Q_OBJECT

private slots:
    void aSoundRunHasNoFindings() { QCOMPARE(findingsIn(madeTraining()).size(), 0U); }

    void aSpikeNamesItsSuspect()
    {
        const Finding spike = findingsIn(runWithSpike()).at(0);
        QCOMPARE(spike.sides->a.step, std::optional<Step>(300));
        QCOMPARE(spike.sides->b.step, std::optional<Step>(400));
        QCOMPARE(spike.suspects.at(0).name, "b.weight");
    }

    void aSpikeGivesEachValueWithItsOwnStep()
    {
        std::vector<double> loss(100, 1);
        loss[50] = 3;
        loss[51] = 9;
        Run run;
        run.scalars["loss"] = madeSeries(loss);
        QCOMPARE(findingsIn(run).at(0).message,
                 "loss jumps from about 1 to 3 at step 50, reaches 9 at step 51, and is back by step 52");
    }

    void checkpointsPastTheBudgetAreNotRead()
    {
        const HealthReport report =
            HealthCheck().run({.snapshot = madeSnapshot(runWithSpike()), .budget = 1000});
        QCOMPARE(report.unreadRuns, 1);
        QVERIFY(report.findings.at(0).sides);
        QVERIFY(report.findings.at(0).suspects.empty());
    }

    void aFilesRecordedSizeCountsAgainstTheBudget()
    {
        Run run = runWithSpike();
        const auto unread = [&] {
            return HealthCheck().run({.snapshot = madeSnapshot(run), .budget = 1 << 24}).unreadRuns;
        };
        QCOMPARE(unread(), 0);
        run.parts[0].checkpoints.back().bytes = 1 << 24;
        QCOMPARE(unread(), 1);
    }

    void whatBeganFirstIsListedFirst()
    {
        std::vector<double> loss(100, 1);
        std::vector<double> gradient(100, 1);
        loss[48] = loss[49] = loss[50] = 900;
        std::fill(loss.begin() + 51, loss.end(), 0);
        std::fill(gradient.begin() + 50, gradient.end(), NAN);
        Run run;
        run.scalars = {{"grad_norm", madeSeries(gradient)}, {"loss", madeSeries(loss)}};
        const std::vector<Finding> findings = findingsIn(run);
        QCOMPARE(findings.size(), 2U);
        VERIFY_CONTAINS(findings[0].message,
                        "loss jumps from about 1 to 900 at step 48, and is exactly 0 from step 51 on");
        QCOMPARE(findings[1].name, "grad_norm");
    }

    void nansAreReportedAtTheirFirstStepAndFolded()
    {
        const auto findings =
            findingsIn(madeTraining([](const QString& name, Step step, std::vector<float>& values) {
                if (name != "a.weight" && step == 300)
                    values[0] = std::nanf("");
            }));
        QCOMPARE(findings.size(), 1U);
        QCOMPARE(findings[0].severity, Finding::Severity::Error);
        QCOMPARE(findings[0].message,
                 "b.weight holds NaN or Inf in 1 of its 64 values, first at step 300; also c.weight");
    }

    void aLoneCheckpointIsSearchedForNans()
    {
        Run run;
        const float minusInfinity = -std::numeric_limits<float>::infinity();
        run.parts.push_back(
            {.name = "best",
             .checkpoints = {madeCheckpoint(
                 {}, {{"attention_mask", vectorOf({minusInfinity})}, {"w", vectorOf({std::nanf("")})}})}});
        const std::vector<Finding> findings = findingsIn(run);
        QCOMPARE(findings.at(0).name, "w");
        QCOMPARE(findings.at(1).severity, Finding::Severity::Note);
    }

    void aTensorIsFrozenOnlyWhileOthersTrain()
    {
        const auto freezing = [](const QString& pattern) {
            return madeTraining([pattern](const QString& name, Step, std::vector<float>& values) {
                if (matchesPattern(name, pattern))
                    values.assign(64, 1);
            });
        };
        const std::vector<Finding> findings = findingsIn(freezing("b.*"));
        QCOMPARE(findings.size(), 1U);
        QCOMPARE(findings[0].kind, Finding::Kind::Frozen);
        QCOMPARE(findings[0].name, "b.weight");
        QCOMPARE(findingsIn(freezing("*")).size(), 0U);
    }

    void deadChannelsAreFoundInEitherAxisOrder()
    {
        std::vector<float> values = normalValues(2 * 5 * 4 * 4, 1);
        for (const int image : {0, 1})
            std::fill_n(values.begin() + (image * 5 + 3) * 16, 16, 0.0F);
        const Tensor channelsFirst = memoryTensor({2, 5, 4, 4}, values);
        for (const Tensor& tensor : {channelsFirst, transposed(channelsFirst, {0, 2, 3, 1})})
            QCOMPARE(findDeadChannels(tensor, false, AxisOrder::Unknown)->dead, std::vector<std::int64_t>{3});

        values[(5 + 3) * 16 + 15] = 1;
        QVERIFY(!findDeadChannels(memoryTensor({2, 5, 4, 4}, values), false, AxisOrder::Unknown));
        QVERIFY(!findDeadChannels(memoryTensor({8, 8}, std::vector<float>(64)), true, AxisOrder::Unknown));
    }

    void aGrowingLoggedTensorIsReadOnce()
    {
        const auto log = std::make_shared<CountingLog>();
        LoggedSeries series{
            .points = {{.step = 1, .source = log, .offset = 1}, {.step = 2, .source = log, .offset = 2}}};
        LoggedScan scan;
        QCOMPARE(scan.update({.name = "logits"}, series).size(), 0U);
        series.points.push_back({.step = 3, .source = log, .offset = -1});
        QCOMPARE(scan.update({.name = "logits"}, series).at(0).step, std::optional<Step>(3));
        QCOMPARE(log->loads, 3);
    }

    void damageIsOneFindingForEachFile()
    {
        Source source{.spec = {.name = "logs"}};
        source.problems = {Error("a bad record", "/logs/events"), Error("another", "/logs/events")};
        source.passedOver = {{"/logs/loop", "a link to its own folder"}};
        const auto findings = HealthCheck().run({{{std::make_shared<Source>(source)}}}).findings;
        QCOMPARE(findings.size(), 2U);
        QCOMPARE(findings[0].message, "/logs/events: a bad record; also another");
        QCOMPARE(findings[1].kind, Finding::Kind::Skipped);
    }
};

TENSORSCOPE_SUITE(HealthCheckTest);

} // namespace tensorscope::testing

#include "HealthCheckTest.moc"
