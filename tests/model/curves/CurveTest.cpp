#include "MadeRuns.h"
#include "model/curves/Groups.h"
#include "model/curves/MeanCurve.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {

class CurveTest : public QObject {
    Q_OBJECT

    static std::vector<double> valuesOf(const ColumnChain& chain)
    {
        std::vector<double> values(chain.size());
        chain.copy({0, chain.size()}, values.data());
        return values;
    }

    static std::vector<double> smoothed(const Series& series, double weight)
    {
        return valuesOf(Smoother().smooth(series, Lineage(series), weight));
    }

    static QStringList groupLabels(const ShownRuns& runs, const QStringList& keys)
    {
        QStringList labels;
        for (const RunGroup& group : groupRuns(runs, keys))
            labels << group.label + ':' + QString::number(group.members.size());
        return labels;
    }

private slots:
    void extentsEqualAPlainScan()
    {
        std::mt19937 random(3);
        const std::array odd{notANumber, infinity, -infinity, 0.0};
        const auto valueAt = [&](Step) {
            return random() % 3000 == 0 ? odd[random() % 4] : double(random() % 9000) - 99;
        };
        const Series series = joined(seriesOver(-50, 2000, valueAt), seriesOver(0, 3000, valueAt));
        for (const ColumnChain& chain :
             {ColumnChain(series, &SeriesChunk::values), ColumnChain(series, &SeriesChunk::steps),
              ColumnChain(series, &SeriesChunk::wallTimes, firstWallTime + 7)}) {
            const std::vector<double> values = valuesOf(chain);
            for (int trial = 0; trial < 200; ++trial) {
                const auto [first, last] = std::minmax({random() % values.size(), random() % values.size()});
                Extent expected;
                std::for_each(&values[first], &values[last], [&](double value) { expected.include(value); });
                const Extent found = chain.extent({first, last});
                QCOMPARE(found.finite, expected.finite);
                QCOMPARE(found.smallestPositive, expected.smallestPositive);
                QCOMPARE(std::tie(found.hasNan, found.hasPositiveInf, found.hasNegativeInf),
                         std::tie(expected.hasNan, expected.hasPositiveInf, expected.hasNegativeInf));
            }
        }
    }

    void smoothingIsTheDebiasedMovingAverage()
    {
        const Series series = seriesOver(0, 500, [](Step step) { return 2 + std::sin(double(step)); });
        const std::vector<double> found = smoothed(series, 0.9);
        double biased = 0;
        for (std::size_t position = 0; position < series.size(); ++position) {
            biased = biased * 0.9 + 0.1 * series.valueAt(position);
            QCOMPARE(found[position], biased / (1 - std::pow(0.9, double(position + 1))));
        }
    }

    void smoothingCarriesOnPastNanAndInf()
    {
        const std::vector<double> found = smoothed(seriesOf({1, notANumber, 2, infinity, 3}), 0.6);
        QCOMPARE((std::vector{found[0], found[2], found[4]}), smoothed(seriesOf({1, 2, 3}), 0.6));
        QVERIFY(std::isnan(found[1]) && std::isinf(found[3]));
    }

    void aResumedRunIsSmoothedAsIfNeverInterrupted()
    {
        const auto good = [](Step step) { return std::cos(double(step)); };
        const Series lost = joined(seriesOver(0, 19, good), seriesOver(20, 30, [](Step) { return 1e6; }));
        const std::vector<double> resumed = smoothed(joined(lost, seriesOver(20, 40, good)), 0.8);
        const std::vector<double> straight = smoothed(seriesOver(0, 40, good), 0.8);
        QVERIFY(std::equal(straight.begin() + 20, straight.end(), resumed.begin() + 31));
    }

    void smoothingAGrowingSeriesEqualsSmoothingItAfresh()
    {
        Smoother smoother;
        Series series;
        for (const Step first : {0, 10, 20, 15, 25, 0, 10}) {
            series.append(seriesOver(first, first + 9, [](Step step) { return double(step * step); }));
            QCOMPARE(valuesOf(smoother.smooth(series, Lineage(series), 0.7)), smoothed(series, 0.7));
        }
    }

    void aPointIsCurrentUnlessALaterRestartGoesBackToIt()
    {
        std::mt19937 random(8);
        SeriesBuilder builder;
        std::vector<Step> steps{0};
        while (steps.size() < 300)
            steps.push_back(steps.back() + (random() % 12 == 0 ? -Step(random() % 20) : Step(random() % 4)));
        for (const Step step : steps)
            builder.append(step, 0.0, 0.0);
        const Curve curve(builder.series());

        std::vector<std::size_t> current;
        Step lowestRestart = std::numeric_limits<Step>::max();
        for (std::size_t position = steps.size(); position-- > 0;) {
            QCOMPARE(curve.lineage.isCurrent(position), steps[position] < lowestRestart);
            if (steps[position] < lowestRestart)
                current.push_back(position);
            if (position > 0 && steps[position] < steps[position - 1])
                lowestRestart = std::min(lowestRestart, steps[position]);
        }
        for (Step step = -30; step < steps.back() + 5; ++step) {
            const auto distance = [&](std::size_t position) { return stepDistance(steps[position], step); };
            QCOMPARE(curve.positionAt(step), std::ranges::min(current, {}, distance));
        }
    }

    void theBestIsFiniteAndNotSuperseded()
    {
        const Curve curve(
            joined(seriesOf({3, -infinity, 2, 0.1, 9}), seriesOver(3, 4, [](Step) { return 2.5; })));
        QCOMPARE(curve.best(false), 2);
        QCOMPARE(curve.best(true), 0);
        QVERIFY(!Curve(seriesOf({notANumber})).best(true));
    }

    void aTagsNameSaysWhichWayIsBetterAndElseItsTrend()
    {
        QVERIFY(isHigherBetter("val/recall", -1));
        QVERIFY(!isHigherBetter("iou_loss", 1));
        QVERIFY(isHigherBetter("gap", 1));
        QVERIFY(!isHigherBetter("gap", 0));
        QVERIFY(!isHigherBetter("gap", 1, {"gap"}));
    }

    void theTrendIsOfTheQuartersOfTheFiniteCurrentPoints()
    {
        QCOMPARE(Curve(seriesOf({5, 1, 0, 0, 0, 0, 4, 3})).trend, 1);
        QCOMPARE(Curve(seriesOf({notANumber, notANumber, 1, 2, 3, -infinity})).trend, 1);
        QCOMPARE(Curve(joined(seriesOf({3, 4, 5, 90, 90}), seriesOver(3, 4, [](Step) { return 2.5; }))).trend,
                 -1);
        QCOMPARE(Curve(seriesOf({1})).trend, 0);
    }

    void runsGroupByHyperparameterCaptureOrGlob()
    {
        const Series loss = seriesOf({1});
        const ShownRuns runs = runsOf({{"adam_s1", lossLog(loss, {{"lr", 0.1}})},
                                       {"adam_s2", lossLog(loss, {{"lr", 0.2}})},
                                       {"base", lossLog(loss)},
                                       {"sgd_s1", lossLog(loss, {{"lr", 0.1}})}});
        QCOMPARE(groupLabels(runs, {"lr"}), QStringList({"lr=0.1:2", "lr=0.2:1", "base:1"}));
        QCOMPARE(groupLabels(runs, {"(.*)_s\\d"}), QStringList({"adam:2", "sgd:1", "base:1"}));
        QCOMPARE(groupLabels(runs, {"*_s1"}), QStringList({"*_s1:2", "adam_s2:1", "base:1"}));
        VERIFY_CONTAINS(errorOf([&] { requireGroupKeys(runs, {"lrr"}); }), "nearest: \"lr\"");
        VERIFY_CONTAINS(errorOf([&] { requireGroupKeys(runs, {"(a"}); }), "no regular expression");
    }

    void aGroupIsTheMeanAtEveryStepOfAnyMember()
    {
        const auto sparse = joined(seriesOf({3}), seriesOver(2, 2, [](Step) { return 7.0; }));
        const std::vector<CurvePointer> members{std::make_shared<Curve>(seriesOf({1, 1, 1, 1})),
                                                std::make_shared<Curve>(sparse)};
        const CurvePointer mean = meanCurve(members, BandKind::Range);
        QCOMPARE(valuesOf(mean->values), (std::vector<double>{2, 3, 4, 1}));
        QCOMPARE(valuesOf(mean->bands[0].high), (std::vector<double>{3, 5, 7, 1}));
        QCOMPARE(meanCurve(members, BandKind::Deviation)->bands[0].high.at(0), 2 + std::sqrt(2.0));
        QCOMPARE(meanCurve(members, BandKind::StandardError)->bands[0].low.at(0), 1);
    }

    void aMembersNanIsMarkedButDoesNotSpoilTheMean()
    {
        const MadeLogs logs{{"a", lossLog(seriesOf({1, notANumber, 1}))},
                            {"b", lossLog(seriesOf({3, 3, 3}))}};
        const DrawnCurve drawn = pictureOf(logs, {.options = {.groups = {"*"}}}).curves.at(0);
        QCOMPARE(drawn.label, "* (2 runs)");
        QCOMPARE(valuesOf(drawn.curve->values), (std::vector<double>{2, 3, 2}));
        QCOMPARE(drawn.marks, (std::vector<Mark>{{Mark::Kind::Nan, 1}}));
    }

    void curvesAreKeptUntilTheirDataOrOptionsChange()
    {
        const Series first = seriesOf({1, 2});
        ChartSpec spec{.tags = {"loss"}, .options = {.smoothing = 0.5}};
        CurveSource source;
        const auto curveOf = [&](const Series& series) {
            return source.curves(runsOf({{"run", lossLog(series)}}), SeriesKind::Scalar, spec)
                .curves[0]
                .curve;
        };
        const CurvePointer kept = curveOf(first);
        spec.zoom.x = Interval{0, 1};
        QCOMPARE(curveOf(first), kept);
        spec.options.smoothing = 0;
        QCOMPARE(curveOf(first)->shown().at(1), 2);
        QCOMPARE(curveOf(joined(first, seriesOver(2, 2, [](Step) { return 5.0; })))->shown().at(2), 5);
    }
};

TENSORSCOPE_SUITE(CurveTest);

} // namespace tensorscope::testing

#include "CurveTest.moc"
