#include "model/health/CurveRules.h"

#include "../compare/MadeRuns.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {
namespace {

/// A loss that falls steeply to 0.2, times noise whose logarithm has that deviation.
std::vector<double> noisyLoss(std::size_t points, double noise, unsigned seed = 1)
{
    std::mt19937 random(seed);
    std::normal_distribution<double> normal;
    std::vector<double> values(points);
    for (std::size_t step = 0; step < points; ++step)
        values[step] =
            (0.2 + 2 * std::exp(-30.0 * double(step) / double(points))) * std::exp(noise * normal(random));
    return values;
}

std::vector<Finding> findingsOn(const std::map<QString, Series>& curves)
{
    Run run;
    run.scalars.insert(curves.begin(), curves.end());
    CurveScans scans;
    return curveFindings(madeSnapshot(run).entry(madeAddress()), scans);
}

QStringList messagesOn(const QString& tag, const std::vector<double>& values)
{
    QStringList messages;
    for (const Finding& finding : findingsOn({{tag, madeSeries(values)}}))
        messages << finding.message;
    return messages;
}

} // namespace

class CurveRulesTest : public QObject {
    Q_OBJECT

private slots:
    void noiseIsNoSpike()
    {
        for (const double noise : {0.0, 0.02, 0.1, 0.4, 1.0}) {
            for (unsigned seed = 0; seed < 10; ++seed) {
                QCOMPARE(messagesOn("loss", noisyLoss(40, noise / 4, seed)), QStringList());
                QCOMPARE(messagesOn("loss", noisyLoss(3000, noise, seed)), QStringList());
            }
        }
    }

    void aDropInTheLearningRateIsNoSpike()
    {
        std::vector<double> loss = noisyLoss(1000, 0.1);
        std::transform(loss.begin() + 600, loss.end(), loss.begin() + 600,
                       [](double value) { return value / 5; });
        QCOMPARE(messagesOn("loss", loss), QStringList());

        std::vector<double> rate(300, 1e-4);
        std::fill(rate.begin() + 100, rate.begin() + 200, 1e-2);
        QCOMPARE(messagesOn("train/lr", rate), QStringList());
    }

    void aSpikeIsJudgedByTheCurvesOwnNoise()
    {
        struct Case {
            double noise;
            double factor;
            std::size_t length;
        };
        for (const Case& spike : {Case{0.01, 1.5, 1}, Case{0.1, 4, 1}, Case{0.4, 40, 1}, Case{0.4, 8, 4}}) {
            for (unsigned seed = 0; seed < 10; ++seed) {
                std::vector<double> loss = noisyLoss(1000, spike.noise, seed);
                std::fill_n(loss.begin() + 700, spike.length, 0.2 * spike.factor);
                const std::vector<Finding> findings = findingsOn({{"loss", madeSeries(loss)}});
                QCOMPARE(findings.size(), 1U);
                QCOMPARE(findings[0].severity, Finding::Severity::Warning);
                QCOMPARE(findings[0].step, std::optional<Step>(700));
            }
        }
    }

    void aNegativeLossSpikesToo()
    {
        std::vector<double> loss(100, -3);
        loss[60] = 2;
        QCOMPARE(messagesOn("nll", loss),
                 QStringList{"nll jumps from about -3 to 2 at step 60, and is back by step 61"});
    }

    void whatHappensTogetherIsFoldedUnderTheLoss()
    {
        std::vector<double> loss(100, 1);
        std::vector<double> accuracy(100, 0.9);
        loss[50] = 5;
        accuracy[50] = 0.1;
        loss[99] = accuracy[99] = std::nan("");
        const std::vector<Finding> findings =
            findingsOn({{"accuracy", madeSeries(accuracy)}, {"loss", madeSeries(loss)}});
        QCOMPARE(findings.size(), 2U);
        for (const Finding& finding : findings) {
            QCOMPARE(finding.name, "loss");
            QCOMPARE(finding.related, QStringList{"accuracy"});
        }
    }

    void manySpikesAreOneFinding()
    {
        std::vector<double> loss(1000, 1);
        for (std::size_t step = 50; step < 1000; step += 50)
            loss[step] = step == 400 ? 9 : 5;
        VERIFY_CONTAINS(messagesOn("loss", loss).join('|'),
                        "to 9 at step 400, and is back by step 401; it is one of 19");
    }

    void anOverflowThatPassesIsOnlyAWarning()
    {
        const Series passing = madeSeries({1, std::numeric_limits<double>::infinity(), 1});
        QCOMPARE(findingsOn({{"grad_norm", passing}}).at(0).severity, Finding::Severity::Warning);
        QCOMPARE(findingsOn({{"loss", passing}}).at(0).severity, Finding::Severity::Error);
        const Series lateStart = madeSeries({std::nan(""), 2, 1});
        QCOMPARE(findingsOn({{"val_loss", lateStart}}).at(0).severity, Finding::Severity::Warning);
    }

    void aRestartIsANoteAndItsJumpIsNoSpike()
    {
        Series series = madeSeries(noisyLoss(300, 0.02));
        series.append(madeSeries(noisyLoss(300, 0.02)));
        const std::vector<Finding> findings = findingsOn({{"loss", series}});
        QCOMPARE(findings.size(), 1U);
        QCOMPARE(findings[0].severity, Finding::Severity::Note);
        QCOMPARE(findings[0].message, "loss goes back from step 299 to step 0");
    }

    void aCurveScannedAsItGrowsGivesWhatOnePassGives()
    {
        std::vector<double> loss = noisyLoss(600, 0.05);
        std::fill_n(loss.begin() + 298, 5, 3.0);
        loss[450] = std::nan("");
        SeriesBuilder builder;
        CurveScan growing;
        for (std::size_t step = 0; step < loss.size(); ++step) {
            builder.append(Step(step), 0, loss[step]);
            if (step % 100 == 99)
                builder.seal();
            if (step % 7 == 0)
                growing.update(builder.series(), CurveRole::Loss);
        }
        const CurveFacts facts = growing.update(builder.series(), CurveRole::Loss);
        QCOMPARE(facts.nonfinite, 1U);
        QCOMPARE(facts.detector.count(), 1U);
        QCOMPARE(facts.detector.spikes()[0].start, 298U);
        QCOMPARE(growing.update(madeSeries({1, 1}), CurveRole::Loss).detector.count(), 0U);
    }
};

TENSORSCOPE_SUITE(CurveRulesTest);

} // namespace tensorscope::testing

#include "CurveRulesTest.moc"
