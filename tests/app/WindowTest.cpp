#include "app/dialogs/RawDialog.h"
#include "app/tree/SourceTreeModel.h"
#include "app/window/StepTrack.h"
#include "support/Driver.h"
#include "support/EventWriter.h"
#include "support/Reading.h"
#include "support/Suite.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/pages/PageKinds.h"
#include "views/slice/SlicePane.h"

#include <QLineEdit>
#include <QTreeView>

namespace tensorscope::testing {

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void aClickOnTheDemosLossMovesTheHeatmapAndTheDensity()
    {
        Driver driver;
        driver.click("Open the Demo");
        auto& chart = driver.find("Chart of loss");
        QTest::mouseClick(&chart, Qt::LeftButton, {}, {int(chart.width() * 0.33), chart.height() / 2});
        driver.settle();
        const Step clicked = driver.workspace().cursor.value_or(Moment{-1}).step;
        QVERIFY2(clicked > 300 && clicked < 900, qPrintable(QString::number(clicked)));

        driver.clickTab("Tensor");
        VERIFY_CONTAINS(driver.find<HeatmapPane>().scene()->note, "step 600");
        driver.clickTab("Density");
        VERIFY_CONTAINS(driver.find<QLabel>("Shown").text(), "step 600");
        const QImage early = driver.find<nerf::SlicePane>().grab().toImage();

        auto& track = driver.find<StepTrack>();
        QTest::mouseClick(&track, Qt::LeftButton, {}, {int(track.positionOf(1800)) + 3, 10});
        driver.settle();
        VERIFY_CONTAINS(driver.find<QLabel>("Shown").text(), "step 1,800");
        QVERIFY(driver.find<nerf::SlicePane>().grab().toImage() != early);
    }

    void eachKindOfFileOpensOnItsPage_data()
    {
        QTest::addColumn<QStringList>("paths");
        QTest::addColumn<QString>("page");
        QTest::newRow("logs") << QStringList{fixture("cases/events/tf2-scalars")} << "curves";
        QTest::newRow("checkpoint") << QStringList{fixture("cases/tf/saver-v2")} << "layers";
        QTest::newRow("array") << QStringList{fixture("cases/dumps/npy-5d/values.npy")} << "tensor";
        QTest::newRow("logged tensors") << QStringList{fixture("cases/events/tf2-tensor")} << "tensor";
        QTest::newRow("NeRF") << QStringList{demoPath("toys_fast/model_fine_002400.npy")} << "density";
        QTest::newRow("two") << QStringList{demoPath("toys_fast/model_000600.npy"),
                                            demoPath("toys_fast/model_002400.npy")}
                             << "compare";
    }

    void eachKindOfFileOpensOnItsPage()
    {
        QFETCH(QStringList, paths);
        const Driver driver(paths);
        QTEST(driver.workspace().page, "page");
    }

    void aBadFileIsNamedAndTheOthersStayUsable()
    {
        const Scratch scratch;
        Driver driver({fixture("cases/dumps/npy-nan-inf/values.npy")});
        driver.drop(scratch.path("gone.pt"));
        VERIFY_CONTAINS(driver.visibleText(), "gone.pt: no such file");
        QVERIFY(driver.find<HeatmapPane>().scene());
        driver.click("Close");
        QCOMPARE(driver.workspace().sources.size(), 1U);
    }

    void aHeaderlessFileIsReadThroughTheDialog()
    {
        Driver driver({fixture("cases/dumps/raw-float32/output.bin")});
        driver.click("Read as Raw Dump…");
        QVERIFY(driver.find<QAbstractItemView>("Layouts that fit").model()->rowCount() > 0);
        auto& shape = driver.find<QLineEdit>("Shape");
        shape.selectAll();
        QTest::keyClicks(&shape, "4,6,8");
        driver.settle();
        VERIFY_CONTAINS(driver.visibleText(), "does not fit");

        shape.selectAll();
        QTest::keyClicks(&shape, "4,6,-1");
        driver.settle();
        QTest::keyClick(&shape, Qt::Key_Return);
        driver.settle();
        VERIFY_CONTAINS(driver.find<HeatmapPane>().scene()->note, "float32 [4, 6, 7]");
    }

    void theTreeGrowsInPlaceAndTheCursorFollowsUntilMoved()
    {
        const Scratch scratch;
        const QString log = "logs/b/events.out.tfevents.1.host";
        scratch.write(log,
                      events::fileHeader() + events::scalar("loss", 0, 2) + events::scalar("loss", 10, 1));
        Driver driver({scratch.path("logs")});
        auto& tree = driver.find<QTreeView>("Sources");
        driver.clickRow(tree, "b");

        scratch.append(log, events::scalar("loss", 20, 1));
        scratch.write("logs/a/events.out.tfevents.1.host",
                      events::fileHeader() + events::scalar("loss", 0, 3));
        QTRY_COMPARE_WITH_TIMEOUT(tree.model()->rowCount(tree.model()->index(0, 0)), 2, 60'000);
        QTRY_COMPARE_WITH_TIMEOUT(driver.find<QLineEdit>("Step").text(), "20", 60'000);
        QCOMPARE(tree.currentIndex().data().toString(), "b");
        QCOMPARE(driver.workspace().colorIndex({"logs", "b"}), 0);

        driver.type("Step", "10");
        scratch.append(log, events::scalar("loss", 30, 1));
        QTRY_VERIFY_WITH_TIMEOUT(
            driver.bench.store.snapshot().findRun({"logs", "b"})->stepRange->second == 30, 60'000);
        QCOMPARE(driver.find<QLineEdit>("Step").text(), "10");
    }

    void anEmptyFolderWaitsForItsCurvesWhicheverFileComesFirst()
    {
        const Scratch scratch;
        Driver driver({scratch.path()});
        scratch.write("conv/step_0.npy", smallNpy());
        QTRY_COMPARE_WITH_TIMEOUT(driver.workspace().selection.part, "conv", 60'000);
        QCOMPARE(driver.workspace().page, pageName::curves);
    }

    void theTreeMarksWhatWasSelectedElsewhere()
    {
        const Scratch scratch;
        scratch.write("first.npy", smallNpy());
        scratch.write("second.npy", smallNpy());
        Driver driver({scratch.path()});
        auto& tree = driver.find<QTreeView>("Sources");
        driver.clickRow(tree, "first");
        driver.clickRow(tree, "second");
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(tree.currentIndex().data().toString(), "first");
    }

    void theArrowKeysGoOnFromATypedStep()
    {
        Driver driver({demoPath()}, pageName::layers);
        driver.type("Step", "600");
        driver.press(Qt::Key_Right);
        QCOMPARE(driver.workspace().cursor.value().step, 1200);
    }

    void findAnythingReachesIntoSubmenus()
    {
        Driver driver;
        driver.press(Qt::Key_K, Qt::ControlModifier);
        driver.type("Find a run, tag, tensor or command", "theme light");
        QCOMPARE(driver.bench.preferences.theme, "light");
    }

    void aRewrittenFileIsShownAfresh()
    {
        const Scratch scratch;
        Driver driver({scratch.write("m.txt", "1 2\n3 4\n")});
        scratch.write("m.txt", "1 2\n3 400\n");
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<HeatmapPane>().scene()->heatmap->statistics().max == 400,
                                 60'000);
    }

    void onlyThisRunHidesTheOthersAndUndoBringsThemBack()
    {
        Driver driver({demoPath()});
        auto& tree = driver.find<QTreeView>("Sources");
        driver.chooseFromMenu(*tree.viewport(), rowCentre(tree, "summaries/toys_slow"), "Show Only This Run");
        QVERIFY(driver.workspace().hiddenRuns == std::set<RunAddress>({{"demo", "summaries/toys_fast"}}));
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(driver.workspace().hiddenRuns.empty());
    }

    void findAnythingGoesToATensor()
    {
        Driver driver({fixture("cases/torch/state-dict/model.pt")});
        driver.press(Qt::Key_K, Qt::ControlModifier);
        driver.type("Find a run, tag, tensor or command", "hidden wei");
        QCOMPARE(driver.find<HeatmapPane>().scene()->title, "hidden.weight");
    }

    void spacePlaysThroughTheCheckpoints()
    {
        Driver driver({demoPath()}, pageName::tensor);
        QList<Step> seen;
        connect(&driver.bench.session, &Session::changed, &driver.window,
                [&] { seen << driver.workspace().cursor.value_or(Moment{-1}).step; });
        driver.press(Qt::Key_Space);
        QTRY_COMPARE_WITH_TIMEOUT(seen, QList<Step>({0, 600, 1200, 1800, 2400}), 60'000);
    }

    void closingASourceInTheMiddleOfLoadingIsSafe()
    {
        Driver driver;
        for (int round = 0; round < 10; ++round) {
            driver.bench.opener.open({demoPath()}, pageNames()[round % 5]);
            for (int pass = 0; pass < round * 3; ++pass)
                QTest::qWait(1);
            driver.bench.session.edit([](Workspace& workspace) { workspace.closeSource("demo"); });
        }
        driver.settle();
        QVERIFY(driver.bench.store.snapshot().sources.empty());
        VERIFY_CONTAINS(driver.visibleText(), "Drop a log folder");
    }
};

TENSORSCOPE_SUITE(WindowTest);

} // namespace tensorscope::testing

#include "WindowTest.moc"
