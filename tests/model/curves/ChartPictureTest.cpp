#include "MadeRuns.h"
#include "model/curves/chart/Picking.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {

class ChartPictureTest : public QObject {
    Q_OBJECT

    using Points = std::vector<std::pair<double, double>>;

    static Points pointsOf(const Path& path)
    {
        Points points;
        for (const Vertex& vertex : path.vertices)
            points.emplace_back(vertex.x, vertex.y);
        return points;
    }

private slots:
    void oneSpikeInTenMillionPointsShowsAtEveryZoom()
    {
        constexpr double spike = 6'363'637;
        const Series series = seriesWithSpike(1000, 10'000, std::size_t(spike), 50.0F);
        for (const double width : {1e7, 3e6, 1e6, 2e5, 3e4, 1e3, 50.0, 3.0}) {
            for (const double smoothing : {0.0, width == 1e7 ? 0.9 : 0.0}) {
                ChartSpec spec{.options = {.smoothing = smoothing}};
                spec.zoom.x = {spike - 0.61 * width, spike + 0.39 * width};
                const ChartPicture picture = pictureOf(series, spec);
                const Path& path = smoothing > 0 ? picture.curves[0].raw : picture.curves[0].line;
                const Vertex top = std::ranges::max(path.vertices, {}, &Vertex::y);
                QCOMPARE(top.y, 50);
                QVERIFY(std::abs(top.x - spike) <= width / 1000);
                QVERIFY(picture.y.range().contains(50));
                QVERIFY(path.vertices.size() <= 4004);
            }
        }
    }

    void pointingNearASpikeGivesItsOwnStep()
    {
        const ChartPicture picture = pictureOf(seriesWithSpike(1000, 10'000, 6'363'637, 50));
        const QPointF pointer(picture.x.fractionOf(6'363'637) * 1000 + 2, 90);
        QCOMPARE(pickAt(picture, {1000, 400}, pointer), (Pick{0, 6'363'637}));
    }

    void pointingAtALineGivesItsRun()
    {
        const auto dense = seriesOver(0, 1000, [](Step) { return 1.0; });
        const auto sparse = joined(seriesOver(0, 0, [](Step) { return 0.0; }),
                                   seriesOver(1000, 1000, [](Step) { return 4.0; }));
        const ChartPicture picture = pictureOf({{"dense", lossLog(dense)}, {"sparse", lossLog(sparse)}});
        const QPointF onSparse(picture.x.fractionOf(400) * 500, (1 - picture.y.fractionOf(1.6)) * 300);
        QCOMPARE(pickAt(picture, {500, 300}, onSparse), (Pick{1, 0}));
    }

    void finitePointsBetweenNansStandAlone()
    {
        const DrawnCurve drawn = pictureOf(seriesOf({1, notANumber, 2, notANumber, 3})).curves[0];
        QCOMPARE(pointsOf(drawn.line), (Points{{0, 1}, {2, 2}, {4, 3}}));
        QVERIFY(std::ranges::all_of(drawn.line.vertices, &Vertex::startsLine));
        QCOMPARE(drawn.marks, (std::vector<Mark>{{Mark::Kind::Nan, 1}, {Mark::Kind::Nan, 3}}));
    }

    void aSinglePointIsInView()
    {
        const ChartPicture picture = pictureOf(seriesOver(7, 7, [](Step) { return 0.25; }));
        QCOMPARE(pointsOf(picture.curves[0].line), (Points{{7, 0.25}}));
        QCOMPARE(picture.x.fractionOf(7), 0.5);
        QCOMPARE(picture.y.fractionOf(0.25), 0.5);
    }

    void nanAndEachInfinityHaveTheirOwnMarkHoweverManyPointsThereAre()
    {
        const std::map<Step, double> odd{{1111, notANumber}, {22'222, infinity}, {33'333, -infinity}};
        const auto valueAt = [&](Step step) { return odd.contains(step) ? odd.at(step) : 1.0; };
        const ChartPicture picture = pictureOf(seriesOver(0, 40'000, valueAt), {}, 100);
        const std::vector<Mark>& marks = picture.curves[0].marks;
        QCOMPARE(marks.size(), 3);
        QCOMPARE(marks[0].kind, Mark::Kind::Nan);
        QCOMPARE(marks[1].kind, Mark::Kind::PositiveInf);
        QCOMPARE(marks[2].kind, Mark::Kind::NegativeInf);
        QVERIFY(std::abs(marks[1].place - 22'222) < 400);
        QCOMPARE(picture.notes, QStringList({"× NaN", "▲ +Inf", "▼ −Inf"}));
        QCOMPARE(pickAt(picture, {400, 300}, {picture.x.fractionOf(1111) * 400 + 1, 4}), (Pick{0, 1111}));
    }

    void aResumedRunHasNoLineBackAndKeepsAllItsPoints()
    {
        const Series series = joined(seriesOver(10, 150, [](Step) { return 2.0; }),
                                     seriesOver(110, 200, [](Step) { return 1.0; }));
        const DrawnCurve drawn = pictureOf(series).curves[0];
        Points current;
        for (Step step = 10; step <= 200; ++step)
            current.emplace_back(step, step < 110 ? 2 : 1);
        Points faint;
        for (Step step = 109; step <= 150; ++step)
            faint.emplace_back(step, 2);
        QCOMPARE(pointsOf(drawn.line), current);
        QCOMPARE(pointsOf(drawn.superseded), faint);
        QCOMPARE(drawn.curve->series.valueAt(drawn.curve->positionAt(120)), 1);
    }

    void aSmoothedConstantIsFlatOnASensibleAxis()
    {
        const auto constant = seriesOver(0, 300, [](Step) { return 1e-4F; });
        const ChartPicture picture = pictureOf(constant, {.options = {.smoothing = 0.99}});
        for (const Vertex& vertex : picture.curves[0].line.vertices)
            QVERIFY(vertex.y == double(1e-4F));
        QVERIFY(std::abs(picture.y.range().low - 0.9e-4) < 1e-9);
        QVERIFY(std::abs(picture.y.range().high - 1.1e-4) < 1e-9);
    }

    void ignoringOutliersKeepsAShortRunInViewAndMarksWhatItCutsOff()
    {
        const auto many =
            seriesOver(0, 999, [](Step step) { return step == 500 ? 1e3 : 0.1 + double(step % 7) * 1e-3; });
        const auto few = seriesOf({2.0, 2.1, 1.9, 2.05, 1.95});
        const ChartPicture picture = pictureOf({{"few", lossLog(few)}, {"many", lossLog(many)}},
                                               {.options = {.ignoresOutliers = true}});
        QVERIFY(picture.y.range().low < 0.1 && picture.y.range().high > 2.1 && picture.y.range().high < 3);
        QVERIFY(picture.curves[0].marks.empty());
        QCOMPARE(picture.curves[1].marks, (std::vector<Mark>{{Mark::Kind::Above, 500}}));
    }

    void aLogAxisHasEqualDecadesAndMarksWhatItCannotPlace()
    {
        const Series series = seriesOf({1, 1e-2, 0, 1e-4, -1, 1e-6, 1e-8});
        const ChartPicture picture = pictureOf(series, {.options = {.isLogY = true}});
        QCOMPARE(pointsOf(picture.curves[0].line),
                 (Points{{0, 1}, {1, 1e-2}, {3, 1e-4}, {5, 1e-6}, {6, 1e-8}}));
        QCOMPARE(picture.curves[0].marks,
                 (std::vector<Mark>{{Mark::Kind::NotPositive, 2}, {Mark::Kind::NotPositive, 4}}));
        const ValueScale& y = picture.y;
        QVERIFY(y.range().contains(1) && y.range().contains(1e-8));
        QCOMPARE(y.fractionOf(1) - y.fractionOf(0.1), y.fractionOf(1e-7) - y.fractionOf(1e-8));
    }

    void stepZeroIsMarkedOnALogXAxis()
    {
        const ChartPicture picture = pictureOf(seriesOf({5, 4, 3}), {.options = {.isLogX = true}});
        QCOMPARE(pointsOf(picture.curves[0].line), (Points{{1, 4}, {2, 3}}));
        QCOMPARE(picture.curves[0].marks, (std::vector<Mark>{{Mark::Kind::NotPositiveX, 5}}));
    }

    void xCanBeTimeOrAnotherTag()
    {
        Log log = lossLog(seriesOver(1, 4, [](Step step) { return double(step); }));
        log.scalars["tokens"] =
            joined(seriesOver(0, 0, [](Step) { return 0.0; }), seriesOver(3, 3, [](Step) { return 300.0; }));
        const auto against = [&](const QString& x) {
            return pictureOf({{"run", log}}, {.options = {.x = x}});
        };

        QCOMPARE(pointsOf(against("relative").curves[0].line), (Points{{2, 1}, {4, 2}, {6, 3}, {8, 4}}));
        QCOMPARE(against("wall").curves[0].line.vertices[0].x, firstWallTime + 2);
        const ChartPicture byTokens = against("tokens");
        QCOMPARE(pointsOf(byTokens.curves[0].line), (Points{{100, 1}, {200, 2}, {300, 3}}));
        QCOMPARE(byTokens.notes, QStringList("points with no tokens are not drawn"));
        VERIFY_CONTAINS(errorOf([&] { against("token"); }), "nearest: \"tokens\"");
    }

    void theYAxisFitsWhatIsInViewEvenBetweenTwoPoints()
    {
        const ChartPicture picture =
            pictureOf(seriesOf({1000, 0, 10, 1000}), {.zoom = {.x = Interval{1.2, 1.4}}});
        QVERIFY(picture.y.range().low > 1.5 && picture.y.range().low < 2);
        QVERIFY(picture.y.range().high > 4 && picture.y.range().high < 4.5);
    }

    void aSecondAxisHasItsOwnRange()
    {
        Log log = lossLog(seriesOf({100, 200}));
        log.scalars["rate"] = seriesOf({0.002, 0.001});
        const ChartPicture picture = pictureOf({{"run", log}}, {.rightTags = {"rate"}});
        QVERIFY(picture.y.range().low > 90);
        QVERIFY(picture.scaleOf(picture.curves[1]).range().high < 0.003);
        QCOMPARE(picture.curves[1].label, "rate");
        QVERIFY(picture.curves[0].color != picture.curves[1].color);
    }

    void everyPointLiesWithinWhatIsDrawnNearIt()
    {
        std::mt19937 random(5);
        std::cauchy_distribution<double> noise;
        const Series series = seriesOver(1, 30'000, [&](Step) { return noise(random); });
        for (const bool isLogX : {false, true}) {
            constexpr int columns = 60;
            const ChartPicture picture = pictureOf(series, {.options = {.isLogX = isLogX}}, columns);
            const auto columnOf = [&](double x) {
                return std::size_t(picture.x.fractionOf(x) * columns) + 1;
            };
            std::vector<Interval> drawn(columns + 2);
            for (const Vertex& vertex : picture.curves[0].line.vertices) {
                for (const std::size_t column :
                     {columnOf(vertex.x) - 1, columnOf(vertex.x), columnOf(vertex.x) + 1})
                    drawn[column].include(vertex.y);
            }
            for (std::size_t position = 0; position < series.size(); ++position)
                QVERIFY(drawn[columnOf(double(series.stepAt(position)))].contains(series.valueAt(position)));
        }
    }

    void pointsThatJumpAboutBecomeACloudThatKeepsAnOutlier()
    {
        std::mt19937 random(1);
        std::uniform_real_distribution<double> uniform;
        Log log = lossLog(seriesOver(0, 9999, [&](Step step) { return step == 9000 ? 9 : uniform(random); }));
        log.scalars["noise"] = seriesOver(0, 9999, [&](Step) { return uniform(random); });
        const Path path = pictureOf({{"run", log}}, {.options = {.x = "noise"}}, 100).curves[0].line;
        QVERIFY(path.isCloud);
        QVERIFY(path.vertices.size() < 1000);
        QVERIFY(std::ranges::max(path.vertices, {}, &Vertex::y).y >= 9);
    }

    void theLargestDoublesGiveAnAxisAndAMark()
    {
        const ChartPicture picture =
            pictureOf(seriesOf({1.7e308, -1.7e308, 0}), {.options = {.smoothing = 0.5}});
        QVERIFY(std::isfinite(picture.y.range().size()));
        QVERIFY(picture.notes.contains("△ above the range"));
    }
};

TENSORSCOPE_SUITE(ChartPictureTest);

} // namespace tensorscope::testing

#include "ChartPictureTest.moc"
