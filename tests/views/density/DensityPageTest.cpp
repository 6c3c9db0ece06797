#include "model/tensor/Sources.h"
#include "support/Driver.h"
#include "support/EventWriter.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/export/DataWriters.h"
#include "views/export/FigureFile.h"
#include "views/slice/Refinement.h"
#include "views/slice/SlicePane.h"

#include <QBuffer>
#include <QLabel>
#include <QSemaphore>

namespace tensorscope::testing {

using nerf::SlicePane;

class DensityPageTest : public QObject {
    Q_OBJECT

    struct Demo : Driver {
        Demo()
            : Driver({demoPath("toys_fast")}, pageName::density)
        {
        }

        SlicePane& pane(const QString& axis) const { return find<SlicePane>(axis + " slice"); }
        DensitySpec spec() const { return workspace().spec<DensitySpec>(); }

        void drag(QWidget& widget, QPointF from, QPointF to)
        {
            QTest::mousePress(&widget, Qt::LeftButton, {}, from.toPoint());
            QTest::mouseMove(&widget, to.toPoint());
            QTest::mouseRelease(&widget, Qt::LeftButton, {}, to.toPoint());
            settle();
        }
    };

private slots:
    void itSaysWhatItFoundAndAssumed()
    {
        const Demo demo;
        VERIFY_CONTAINS(demo.visibleText(), "toys_fast, fine network, step 2,400");
        VERIFY_CONTAINS(demo.visibleText(), "4 layers of 64, skip after layer 1");
        VERIFY_CONTAINS(demo.visibleText(), "Assumed: a skip puts the position first");
        QCOMPARE(demo.pane("z").picture()->samples->grid, demo.pane("z").screenGrid());
        if (qEnvironmentVariableIsEmpty("DISPLAY"))
            VERIFY_CONTAINS(demo.visibleText(), "needs an X server with OpenGL");
    }

    void aClickInOneSliceMovesTheOtherTwo()
    {
        Demo demo;
        SlicePane& top = demo.pane("z");
        const nerf::Plane before = top.view().plane;
        QTest::mouseClick(&top, Qt::LeftButton, {}, top.plot().pixelOf({-0.8, 0.9, 0}).toPoint());
        demo.settle();
        QVERIFY(std::abs(demo.pane("x").picture()->samples->grid.origin[0] + 0.8) < 0.03);
        QVERIFY(std::abs(demo.pane("y").picture()->samples->grid.origin[1] - 0.9) < 0.03);
        QCOMPARE(top.view().plane, before);

        const nerf::Plane across = demo.pane("y").view().plane;
        demo.drag(top, top.plot().pixelOf({-0.8, -0.5, 0}), top.plot().pixelOf({0.3, -0.9, 0}));
        QVERIFY(std::abs(demo.pane("x").view().plane.offset - 0.3) < 0.03);
        QCOMPARE(demo.pane("y").view().plane, across);
    }

    void zoomingEvaluatesFinerDetail()
    {
        Demo demo;
        demo.type("Crosshair", "1,1,-0.3");
        SlicePane& top = demo.pane("z");
        const double before = top.picture()->samples->grid.steps[0][0];
        demo.drag(top, top.plot().pixelOf({-0.6, -0.6, 0}), top.plot().pixelOf({0, 0, 0}));
        QVERIFY(std::abs(before / top.picture()->samples->grid.steps[0][0] - 4) < 0.2);
        QVERIFY(std::abs(top.plot().window().u.low + 0.6) < 0.03);
        QTest::mouseDClick(&top, Qt::LeftButton, {}, QPoint(2, 2));
        QVERIFY(!demo.spec().zoom);
    }

    void hoveringReadsTheDensity()
    {
        Demo demo;
        demo.type("Crosshair", "1,1,-0.55");
        QString readout;
        connect(&demo.pane("z"), &SlicePane::readout, this, [&](const QString& text) { readout = text; });
        demo.hover(demo.pane("z"), demo.pane("z").plot().pixelOf({0, 0, 0}).toPoint());
        VERIFY_CONTAINS(readout, "z -0.55");
        QVERIFY2(readout.section(' ', -1).toDouble() > 10, qPrintable(readout));
    }

    void theCursorChangesTheFieldButNotTheColours()
    {
        Demo demo;
        const auto range = [&] { return demo.find<QWidget>("Range").property("placeholderText"); };
        const QVariant lastRange = range();
        const SlicePane::View lastView = demo.pane("z").view();
        const double lastPeak = demo.pane("z").picture()->samples->range.high;
        demo.bench.session.edit([](Workspace& workspace) { workspace.cursor = Moment{100}; });
        demo.settle();
        VERIFY_CONTAINS(demo.find<QLabel>("Shown").text(), "step 0");
        QVERIFY(demo.pane("z").picture()->samples->range.high < lastPeak / 5);
        QCOMPARE(range(), lastRange);
        QVERIFY(demo.pane("z").view() == lastView);
    }

    void theControlsChangeWhatIsShown()
    {
        Demo demo;
        const QList<QLineF> contour = demo.pane("z").picture()->contour;
        auto& histogram = demo.find<QWidget>("Density histogram");
        QTest::mouseClick(&histogram, Qt::LeftButton, {}, QPoint(histogram.width() * 3 / 4, 20));
        demo.settle();
        QVERIFY(demo.spec().threshold > 10);
        QVERIFY(demo.pane("z").picture()->contour != contour);

        demo.choose("Network", "Coarse");
        VERIFY_CONTAINS(demo.visibleText(), "4 layers of 32");
        demo.choose("Show", "Layer 2");
        QCOMPARE(demo.pane("z").view().colorLabel, "mean");
        demo.click("Oblique plane");
        QVERIFY(demo.pane("oblique").picture());

        const double width = demo.pane("x").plot().rect().width();
        demo.click("Maximise x slice");
        QVERIFY(double(demo.pane("x").picture()->cells.width()) > 1.5 * width);
        VERIFY_CONTAINS(errorOf([&] { demo.pane("y"); }), "no visible widget");
    }

    void boundsAreTypedFittedOrRefused()
    {
        Demo demo;
        demo.type("z", "-1.5,1.5");
        QCOMPARE(demo.pane("x").plot().window().v, (Interval{-1.5, 1.5}));
        demo.click("Fit to content");
        QVERIFY(demo.pane("x").plot().window().v.low > -1.1);
        demo.type("x", "2,1");
        VERIFY_CONTAINS(demo.visibleText(), "LO below HI");
        demo.type("Resolution", "5000");
        VERIFY_CONTAINS(demo.visibleText(), "465.7 GiB");
    }

    void weightsThatAreNoNerfGetTheReason()
    {
        const Driver driver({demoPath("toys_fast/optimizer_002400.npy")}, pageName::density);
        VERIFY_CONTAINS(driver.visibleText(), "this is no NeRF");
        QVERIFY(driver.page().figures(driver.workspace()).empty());
    }

    void aLoggedTensorThatIsNoVolumeGivesWayToTheNerf()
    {
        const Scratch scratch;
        const QByteArray log = events::fileHeader() + events::tensor("matrix", 1, {2, 2}, {1, 2, 3, 4})
                             + events::tensor("grid", 1, {2, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8});
        scratch.write("run/events.out.tfevents.1.test", log);
        const auto select = [](Driver& driver, const QString& tag) {
            driver.bench.session.edit([&](Workspace& workspace) {
                workspace.selection = {"run", ".", {}, tag};
            });
            driver.settle();
        };

        Driver alone({scratch.path("run")}, pageName::density);
        select(alone, "matrix");
        VERIFY_CONTAINS(alone.visibleText(), "No NeRF is open");

        scratch.copy(demoPath("toys_fast/model_fine_002400.npy"), "run/model_fine_002400.npy");
        Driver driver({scratch.path("run")}, pageName::density);
        select(driver, "grid");
        VERIFY_CONTAINS(driver.visibleText(), "a stored volume");
        select(driver, "matrix");
        VERIFY_CONTAINS(driver.visibleText(), "fine network, step 2,400");
        QVERIFY(!driver.page().figures(driver.workspace()).at(0).command.contains("--tensor=matrix"));
    }

    void aStoredVolumeShowsItsOwnCells()
    {
        std::vector<float> values(60);
        std::iota(values.begin(), values.end(), 0);
        QBuffer bytes;
        bytes.open(QIODevice::WriteOnly);
        writeNpy(bytes, memoryTensor({3, 4, 5}, values));
        const Scratch scratch;
        Driver driver({scratch.write("grid.npy", bytes.data())}, pageName::density);
        driver.type("Crosshair", "2,0,0");
        QCOMPARE(driver.find<SlicePane>("x slice").picture()->samples->values,
                 std::vector(values.begin() + 40, values.end()));
    }

    void eachExportEqualsItsCommand()
    {
        Demo demo;
        demo.bench.session.edit([](Workspace& workspace) { workspace.cursor = Moment{1100}; });
        demo.choose("Network", "Coarse");
        demo.click("Oblique plane");
        demo.type("Threshold", "8");
        demo.type("Resolution", "20");
        const Scratch scratch;
        const std::vector<FigureRecipe> recipes = demo.page().figures(demo.workspace());
        QCOMPARE(recipes.size(), 7U);
        // The first is the render, which RenderPaneTest holds against its command.
        for (const FigureRecipe& recipe : std::span(recipes).subspan(1)) {
            QBuffer data;
            data.open(QIODevice::WriteOnly);
            recipe.data.front().write(data, {});
            QCOMPARE(command(recipe.command + QStringList{"-o", scratch.path("data.npy")}).status, Done);
            QVERIFY2(contentsOf(scratch.path("data.npy")) == data.data(), qPrintable(recipe.name));
            if (recipe.needsDisplay)
                continue;
            const FigureStyle style = FigureOptions().style();
            const QImage picture = draftImage(recipe.prepare(style, {}), style).finished();
            QCOMPARE(command(recipe.command + QStringList{"-o", scratch.path("figure.png")}).err, QString());
            QCOMPARE(QImage(scratch.path("figure.png")).convertToFormat(picture.format()), picture);
        }
    }

    void aStreamOfRequestsStillShowsResultsAndEndsWithTheLast()
    {
        Activity activity;
        QSemaphore gate;
        QList<int> shown;
        const auto work = [&](int request, const Task&, const auto&) {
            gate.acquire();
            return request;
        };
        Feed<int, int> feed(activity, "work", work, [&](const Result<int>& result) { shown << *result; });
        for (const int request : {1, 2, 3, 4, 4})
            feed.want(request);
        gate.release(10);
        QTRY_VERIFY(!activity.isBusy());
        QCOMPARE(shown, QList<int>({1, 4}));
    }
};

TENSORSCOPE_SUITE(DensityPageTest);

} // namespace tensorscope::testing

#include "DensityPageTest.moc"
