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

/// The same, with `value` from `first` on.
std::vector<double> endingIn(std::vector<double> values, std::ptrdiff_t first, double value)
{
    std::fill(values.begin() + first, values.end(), value);
    return values;
}

/// "error exploded loss 300", for each finding.
QStringList verdictsOn(const std::map<QString, std::vector<double>>& curves)
{
    std::map<QString, Series> series;
    for (const auto& [tag, values] : curves)
        series[tag] = madeSeries(values);
    QStringList verdicts;
    for (const Finding& finding : findingsOn(series)) {
        verdicts << QStringList{severityName(finding.severity), findingKindName(finding.kind), finding.name,
                                QString::number(*finding.step)}
                        .join(' ');
    }
    verdicts.sort();
    return verdicts;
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

    void aPassingNanHidesNoLaterFailure()
    {
        QCOMPARE(verdictsOn({{"val_loss", {NAN, 2, 1, NAN, NAN}}}),
                 QStringList{"error nonfinite val_loss 3"});
        QCOMPARE(verdictsOn({{"grad_norm", {1, INFINITY, 1, NAN, NAN, NAN}}}),
                 QStringList{"error nonfinite grad_norm 3"});
    }

    void nansByDesignAreNotes()
    {
        const std::map<QString, std::vector<double>> sound{{"rollout/ep_rew_mean", {NAN, NAN, 1, 2}},
                                                           {"episode_len_mean", {NAN, NAN, NAN}},
                                                           {"episode_reward_max", {1, NAN, 2, NAN}},
                                                           {"train/explained_variance", {0.1, NAN, NAN}},
                                                           {"segm/AP-plum", {NAN, NAN}},
                                                           {"bbox/APs", {NAN, NAN}},
                                                           {"best_val_loss", {INFINITY, 1}},
                                                           {"critic_loss", {NAN, NAN, 1}}};
        for (const auto& [tag, values] : sound)
            QVERIFY2(verdictsOn({{tag, values}}).at(0).startsWith("note"), qPrintable(tag));
    }

    void aRealNanBesideThemIsAnError()
    {
        QCOMPARE(verdictsOn({{"ep_rew_mean", {NAN, NAN, 1, NAN}}}),
                 QStringList{"error nonfinite ep_rew_mean 3"});
        QCOMPARE(verdictsOn({{"ep_rew_mean", {NAN, 1}}, {"value_loss", {NAN, NAN}}}),
                 (QStringList{"error nonfinite value_loss 0", "note nonfinite ep_rew_mean 0"}));
        QCOMPARE(verdictsOn({{"bbox/APs", {NAN, NAN}}, {"bbox/AP", {NAN, NAN}}}),
                 (QStringList{"error nonfinite bbox/AP 0", "note nonfinite bbox/APs 0"}));
    }

    void aLossThatStaysFarAboveItsBestHasExploded()
    {
        const std::vector<double> loss = noisyLoss(400, 0.05);
        QCOMPARE(verdictsOn({{"train/loss", endingIn(loss, 300, 9)},
                             {"val/loss", endingIn(loss, 300, 9)},
                             {"val/acc", endingIn(std::vector(400, 0.9), 301, 0.1)}}),
                 QStringList{"error exploded train/loss 300"});
        QCOMPARE(verdictsOn({{"loss", endingIn(loss, 390, 9)}}), QStringList{"error exploded loss 390"});
        QCOMPARE(verdictsOn({{"loss", endingIn(loss, 391, 9)}}), QStringList{"warning spike loss 391"});
        QCOMPARE(verdictsOn({{"loss", endingIn(endingIn(loss, 300, 9), 350, 0.2)}}),
                 QStringList{"warning spike loss 300"});
        // Twenty times a best that is next to nothing is still far below the start.
        QCOMPARE(verdictsOn({{"loss", endingIn(endingIn(loss, 200, 1e-6), 300, 1e-3)}}).filter("exploded"),
                 QStringList());
    }

    void aLossThatFallsToExactlyZeroHasExploded()
    {
        const std::vector<double> loss = noisyLoss(100, 0.05);
        QCOMPARE(verdictsOn({{"loss", endingIn(loss, 60, 0)}, {"grad_norm", endingIn(loss, 60, NAN)}}),
                 (QStringList{"error exploded loss 60", "error nonfinite grad_norm 60"}));
        QCOMPARE(verdictsOn({{"loss", endingIn(loss, 1, 0)}}), QStringList{"error exploded loss 1"});

        std::vector<double> ramp(60);
        for (int step = 0; step < 40; ++step)
            ramp[step] = 1 - step / 40.0;
        const std::vector<double> rounded = endingIn(endingIn(std::vector(60, 0.002), 20, 0.0001), 40, 0);
        for (const std::vector<double>& sound : {ramp, rounded, std::vector(60, 0.0)})
            QCOMPARE(verdictsOn({{"cls_loss", sound}}), QStringList());
        QCOMPARE(verdictsOn({{"train/error", endingIn(loss, 60, 0)}}), QStringList());
    }

    void startingOverIsNoExplosionAndResumingEndsNone()
    {
        Series again = madeSeries(endingIn(std::vector(50, 5.0), 10, 0.01));
        again.append(madeSeries(std::vector(20, 5.0)));
        QCOMPARE(findingsOn({{"loss", again}}).at(0).kind, Finding::Kind::Restart);

        Series resumed = madeSeries(endingIn(std::vector(50, 5.0), 10, 0));
        SeriesBuilder rest;
        rest.append(40, 0, 0.0);
        resumed.append(rest.series());
        QCOMPARE(findingsOn({{"loss", resumed}}).at(0).kind, Finding::Kind::Exploded);
    }

    void movingLossesAndTheirSumGiveOnlyNotes()
    {
        const std::vector<double> risen = endingIn(noisyLoss(400, 0.05), 300, 9);
        const std::vector<double> flat(400, 1);
        QCOMPARE(verdictsOn({{"train/loss", risen}, {"train/value_loss", risen}}),
                 QStringList{"note exploded train/loss 300"});
        QCOMPARE(verdictsOn({{"train/loss", risen}, {"rollout/ep_rew_mean", flat}}),
                 QStringList{"note exploded train/loss 300"});
        QCOMPARE(verdictsOn({{"g_loss", endingIn(risen, 302, 0.2)}}), QStringList{"note spike g_loss 300"});
        QCOMPARE(verdictsOn({{"g_loss", risen}, {"pixel_loss", risen}}),
                 (QStringList{"error exploded pixel_loss 300", "note exploded g_loss 300"}));
    }

    void aTermMayGrowFromNothingWhileTheLossFalls()
    {
        const std::vector<double> grown = endingIn(std::vector(400, 0.001), 6, 0.3);
        QCOMPARE(verdictsOn({{"total_loss", noisyLoss(400, 0.05)}, {"loss_box_reg", grown}}),
                 QStringList{"note exploded loss_box_reg 6"});
        QCOMPARE(verdictsOn({{"loss_box_reg", grown}}), QStringList{"error exploded loss_box_reg 6"});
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
        CurveScan growing("loss");
        for (std::size_t step = 0; step < loss.size(); ++step) {
            builder.append(Step(step), 0, loss[step]);
            if (step % 100 == 99)
                builder.seal();
            if (step % 7 == 0)
                growing.update(builder.series());
        }
        const CurveFacts facts = growing.update(builder.series());
        QCOMPARE(facts.nonfinite.count, 1U);
        QCOMPARE(facts.spikes.count(), 1U);
        QCOMPARE(facts.spikes.spikes()[0].start, 298U);
        QCOMPARE(growing.update(madeSeries({1, 1})).spikes.count(), 0U);
    }
};

TENSORSCOPE_SUITE(CurveRulesTest);

} // namespace tensorscope::testing

#include "CurveRulesTest.moc"
