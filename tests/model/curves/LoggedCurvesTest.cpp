#include "MadeRuns.h"
#include "model/curves/summaries/Ridges.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class LoggedCurvesTest : public QObject {
    Q_OBJECT

    static Log histogramLog(const std::map<Step, std::vector<Tensor>>& steps)
    {
        return {.logged = {{"weights", loggedOf(SeriesKind::Histogram, steps)}}};
    }

    static Log logWithBrokenStep()
    {
        return histogramLog({{0, {evenHistogram(0, 1)}},
                             {1, {evenHistogram(notANumber, notANumber)}},
                             {2, {evenHistogram(0, 2)}}});
    }

private slots:
    void quantilesAndSharesTakeBucketsAsEvenlyFilled()
    {
        const LoggedHistogram histogram(
            memoryTensor<double>({4, 3}, {-9, 0, 0, 0, 1, 30, 1, 3, 10, 3, 1.7e308, 0}));
        QCOMPARE(histogram.range(), (Interval{0, 3}));
        QCOMPARE(histogram.quantile(0.375), 0.5);
        QCOMPARE(histogram.quantile(0.875), 2);
        QCOMPARE(histogram.quantile(1), 3);
        QCOMPARE(histogram.shares({0, 4}, 4), (std::vector{0.75, 0.125, 0.125, 0.0}));
    }

    void aConstantsBucketOfNoWidthKeepsItsValues()
    {
        const LoggedHistogram histogram(memoryTensor<double>({2, 3}, {5, 5, 0, 5, 5, 8}));
        QCOMPARE(histogram.quantile(0.5), 5);
        QCOMPARE(histogram.shares({4, 7}, 3), (std::vector{0.0, 1.0, 0.0}));
    }

    void aStepWithNanBoundsIsFlaggedAndSpoilsNoOtherRidge()
    {
        const RidgePicture picture =
            RidgeSource().picture(runsOf({{"run", logWithBrokenStep()}}), {.tags = {"weights"}});
        const std::vector<Ridge>& ridges = picture.panels.at(0).ridges;
        QCOMPARE(ridges.size(), 3);
        QVERIFY(ridges[1].isFaulty && ridges[1].shares.empty());
        QCOMPARE(std::reduce(ridges[2].shares.begin(), ridges[2].shares.end()), 1.0);
        QVERIFY(picture.values.range().low > -0.2 && picture.values.range().high < 2.2);
        QCOMPARE(picture.notes, QStringList("× run: NaN or infinite bounds at step 1"));
    }

    void aStepWithNanBoundsIsMarkedAmongTheBands()
    {
        const ChartPicture picture = pictureOf({{"run", logWithBrokenStep()}}, {.tags = {"weights"}});
        const DrawnCurve& drawn = picture.curves.at(0);
        QCOMPARE(drawn.marks, (std::vector<Mark>{{Mark::Kind::Nan, 1}}));
        QCOMPARE(drawn.curve->values.at(2), 1);
        QCOMPARE(drawn.curve->bands[0].high.at(2), 2);
        QCOMPARE(drawn.curve->bands[2].low.at(0), 0.1587);
        QVERIFY(picture.y.range().contains(2) && picture.y.range().high < 2.5);
    }

    void runsOnOtherPagesShareTheScale()
    {
        const ShownRuns runs = runsOf({{"a", histogramLog({{0, {evenHistogram(0, 1)}}})},
                                       {"b", histogramLog({{9, {evenHistogram(5, 6)}}})}});
        const RidgePicture picture = RidgeSource().picture(runs, {.tags = {"weights"}}, {}, 1, 1);
        QCOMPARE(picture.panels.size(), 1);
        QCOMPARE(picture.panels[0].run.name, "b");
        QVERIFY(picture.values.range().contains(0) && picture.values.range().contains(6));
        QCOMPARE(picture.steps, (Interval{0, 9}));
    }

    void thinnedRidgesSaySoAndAlwaysHaveTheCursorsStep()
    {
        std::map<Step, std::vector<Tensor>> steps;
        for (Step step = 0; step < 100; ++step)
            steps[step] = {evenHistogram(0, 1)};
        const RidgePicture picture =
            RidgeSource().picture(runsOf({{"run", histogramLog(steps)}}), {.tags = {"weights"}, .step = 1});
        const std::vector<Ridge>& ridges = picture.panels.at(0).ridges;
        QCOMPARE(ridges.size(), RidgeSource::mostRidges + 1);
        QVERIFY(ridges[1].step == 1 && ridges[1].isAtCursor);
        QCOMPARE(ridges.back().step, 99);
        VERIFY_CONTAINS(picture.notes.join(' '), "evenly spaced");
    }

    void aPrCurveLeavesOutThresholdsThatPredictNothing()
    {
        const Tensor rows =
            memoryTensor<double>({6, 3}, {4, 2, 0, 4, 0, 0, 0, 4, 4, 0, 2, 4, 0.5, 1, 0, 1, 0.5, 0});
        const Log log{.logged = {{"pr", loggedOf(SeriesKind::PrCurve, {{0, {rows}}, {5, {Tensor()}}})}}};
        const ChartPicture picture = pictureOf({{"run", log}}, {.tags = {"pr"}, .step = 1});
        const std::vector<Vertex>& vertices = picture.curves.at(0).line.vertices;
        QCOMPARE(vertices.size(), 2);
        QVERIFY(vertices[0].x == 1 && vertices[0].y == 0.5 && vertices[1].x == 0.5 && vertices[1].y == 1);
        VERIFY_CONTAINS(pictureOf({{"run", log}}, {.tags = {"pr"}}).notes.join(' '), "needs 6 rows");
    }
};

TENSORSCOPE_SUITE(LoggedCurvesTest);

} // namespace tensorscope::testing

#include "LoggedCurvesTest.moc"
