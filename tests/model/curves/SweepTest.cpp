#include "MadeRuns.h"
#include "model/curves/Hparams.h"
#include "model/curves/sweep/SweepChart.h"
#include "model/plot/RunPalette.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <numeric>
#include <random>

namespace tensorscope::testing {

class SweepTest : public QObject {
    Q_OBJECT

    static MadeLogs seeds()
    {
        MadeLogs logs;
        const auto add = [&](const QString& name, double rate, std::int64_t seed,
                             const std::vector<double>& losses) {
            logs[name] =
                lossLog(seriesOf(losses),
                        {{"lr", rate}, {"seed", seed}, {"epochs", 3.0}, {"output_dir", "out/" + name}});
        };
        add("a", 0.1, 1, {9, 1});
        add("b", 0.1, 2, {9, 2});
        add("c", 0.1, 3, {9, 6});
        add("d", 1e-5, 1, {9, 8});
        add("e", 0.002, 1, {9, 4});
        add("f", 0.002, 2, {5, notANumber});
        return logs;
    }

private slots:
    void groupsSortByValueAndGiveTheirColourToTheirRuns()
    {
        const Snapshot snapshot{{sourceOf(seeds())}};
        const auto colors = [](const ShownRuns& runs) {
            QStringList list;
            for (const ShownRun& run : runs)
                list << colorText(run.color);
            return list.join(' ');
        };
        Workspace workspace;
        workspace.assignRunColors(snapshot);
        workspace.setSpec(CurveSpec{.options = {.groups = {"lr"}}});
        QCOMPARE(colors(shownRuns(snapshot, workspace)), "2 2 2 0 1 1");
        workspace.hiddenRuns = {{"logs", "d"}};
        QCOMPARE(colors(shownRuns(snapshot, workspace)), "2 2 2 1 1");
        QCOMPARE(colors(shownRuns(snapshot, ChartSpec{.where = "lr > 1e-5", .options = {.groups = {"lr"}}})),
                 "2 2 2 1 1");
        workspace.chosenColors[{"logs", "f"}] = exactColor(0x102030);
        QCOMPARE(colors(shownRuns(snapshot, workspace)), "2 2 2 #102030 #102030");
    }

    void aGroupsRowHasTheMeanAndTheSampleDeviation()
    {
        const CurveSpec spec{.options = {.groups = {"lr"}}};
        const RunTable table = RunTableSource().table(runsOf(seeds()), spec);
        QCOMPARE(table.rows.at(0).label, "lr=1e-05");
        QCOMPARE(table.rows.at(2).label, "lr=0.1");
        QVERIFY(!table.rows[0].results.at(0).deviation);
        // numpy.std([1, 2, 6], ddof=1)
        QCOMPARE(table.rows[2].results.at(0).number, 3.0);
        QCOMPARE(*table.rows[2].results[0].deviation, 2.6457513110645907);
        // A seed that ended in NaN has a best, but spoils the last.
        QCOMPARE(table.rows[1].results.at(0).number, 4.5);
        QCOMPARE(table.rows[1].results.at(1).text, "nan");
        QCOMPARE(table.bestIn(table.headings.size() - 1), 3.0);

        const RunTable without =
            RunTableSource().table(runsOf(seeds()), spec, {}, {{"logs", "c"}, {"logs", "d"}});
        QCOMPARE(without.rows.at(2).results.at(0).number, 1.5);
        QCOMPARE(without.rows.at(0).runs.size(), 1U);
    }

    void pathsAreNotWhatWasSwept()
    {
        const Hparams hparams = Hparams::of(runsOf(seeds()));
        QCOMPARE(hparams.all, QStringList({"epochs", "lr", "output_dir", "seed"}));
        QCOMPARE(hparams.differing, QStringList({"lr", "output_dir", "seed"}));
        QCOMPARE(hparams.swept, QStringList({"lr", "seed"}));
    }

    void aBandShowsWhereASeedEndedOrDiverged()
    {
        const MadeLogs logs{{"a", lossLog(seriesOf({1, 1, 1, 1, 1, 1}))},
                            {"b", lossLog(seriesOf({2, 2}))},
                            {"c", lossLog(seriesOf({3, 3, 3, 3, notANumber, notANumber}))}};
        const ChartPicture picture = pictureOf(logs, {.options = {.groups = {"*"}}});
        const std::vector<DrawnCurve::Dropout>& dropouts = picture.curves.at(0).dropouts;
        QCOMPARE(dropouts.size(), 2U);
        QCOMPARE(std::pair(dropouts[0].x, dropouts[0].runsLeft), std::pair(1.0, 2));
        QCOMPARE(dropouts[0].band, (Interval{1, 3}));
        QCOMPARE(std::pair(dropouts[1].x, dropouts[1].runsLeft), std::pair(3.0, 1));
        VERIFY_CONTAINS(picture.notes.join(' '), "drops out");
    }

    void anAxisIsOfTheKindThatItsValuesCallFor_data()
    {
        QTest::addColumn<QString>("values");
        QTest::addColumn<QString>("kind");
        QTest::newRow("rates") << "1e-5 3e-4 1e-4 1e-2"
                               << "log";
        QTest::newRow("batches") << "16 32 64 128"
                                 << "log";
        QTest::newRow("seeds") << "1 2 3 4 5 6 7 8 9 10"
                               << "linear";
        QTest::newRow("dropout") << "0 0.1 0.2 0.5"
                                 << "linear";
        QTest::newRow("two") << "1e-5 1"
                             << "linear";
        QTest::newRow("signed") << "-1 1 100 10000"
                                << "linear";
        QTest::newRow("decay") << "0 1e-4 1e-3 1e-2"
                               << "log 0";
        QTest::newRow("words") << "sgd adam sgd "
                               << "none adam sgd (none)";
        QTest::newRow("diverged") << "0.5 nan 0.7"
                                  << "linear nan";
        QTest::newRow("depth") << "3 None 5"
                               << "linear None";
    }

    void anAxisIsOfTheKindThatItsValuesCallFor()
    {
        QFETCH(const QString, values);
        QFETCH(const QString, kind);
        std::vector<TableCell> cells;
        std::ranges::transform(values.split(' '), std::back_inserter(cells), TableCell::of);
        const SweepAxis axis("x", cells);
        QStringList found{!axis.scale ? "none" : axis.scale->isLog() ? "log" : "linear"};
        for (const auto& [place, label] : axis.categories)
            found << label;
        QCOMPARE(found.join(' '), kind);
        QVERIFY(std::ranges::all_of(axis.places, [](double place) { return place > 0 && place < 1; }));
        QCOMPARE(std::set(axis.places.begin(), axis.places.end()).size(),
                 values.split(' ').size() - values.split(' ').removeDuplicates());
    }

    void brushesOnTwoAxesKeepWhatPassesBoth()
    {
        RunTableSource source;
        const SweepChart chart =
            SweepChart::of(runsOf(seeds()), {.sweep = {.view = SweepOptions::View::Parallel}}, source);
        QCOMPARE(chart.axes.size(), 3U);
        const SweepAxis& loss = chart.axes.back();
        QCOMPARE(chart.brushed({{"lr", {0.8, 1}}, {loss.name, {0, loss.placeOf(4.5)}}}),
                 std::vector({true, true, false, false, false, false}));
    }

    void neighboursLookUnlikeAndTheSameLiveAndReopened()
    {
        std::minstd_rand random(1);
        for (const int count : {5, 60}) {
            std::vector<int> names(count);
            std::iota(names.begin(), names.end(), 0);
            std::ranges::shuffle(names, random);
            MadeLogs logs;
            Workspace live;
            for (const int name : names) {
                const auto start = Step(logs.size());
                const Log log = lossLog(seriesOver(start, start + 1, [](Step) { return 1.0; }));
                // As a run is called before its tracker has written its name.
                const QString early = QString("run%1-out").arg(name);
                logs[early] = log;
                live.assignRunColors({{sourceOf(logs)}});
                logs.erase(early);
                logs[QString("run%1").arg(name)] = log;
                logs[QString("run%1-weights").arg(name)] = {};
                live.assignRunColors({{sourceOf(logs)}});
            }
            const ShownRuns reopened = runsOf(logs);
            for (std::size_t run = 0; run < reopened.size(); ++run) {
                QCOMPARE(reopened[run].color, live.colorIndex(reopened[run].address));
                QVERIFY(run == 0 || !colorsLookAlike(reopened[run - 1].color, reopened[run].color));
                QVERIFY(count > 8 || reopened[run].color < count);
            }
        }
    }

    void aLabelMayHaveAnEqualsSignAndSoMayItsRun()
    {
        const Log log = lossLog(seriesOf({1}));
        const Snapshot snapshot{{sourceOf({{"lr", log}, {"lr=0.1", log}})}};
        const ShownRuns runs = shownRuns(snapshot, ChartSpec{.labels = {"lr=0.1=η = 0.1", "lr=base"}});
        QCOMPARE(runs.at(0).label, "base");
        QCOMPARE(runs.at(1).label, "η = 0.1");
        QCOMPARE(groupRuns(runs, {"lr=(.*)"}).at(0).label, "0.1");
        VERIFY_CONTAINS(errorOf([&] { shownRuns(snapshot, ChartSpec{.labels = {"rl=x"}}); }),
                        "the nearest: \"lr\"");
    }
};

TENSORSCOPE_SUITE(SweepTest);

} // namespace tensorscope::testing

#include "SweepTest.moc"
