#include "model/activations/ActivationSpec.h"
#include "model/heatmap/TensorSpec.h"
#include "model/tensor/Sources.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/heatmap/TracePane.h"
#include "views/pages/tensor/ValueTable.h"
#include "views/plot/HistogramStrip.h"

#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QPainter>
#include <QPushButton>
#include <QSlider>

#include <cmath>

namespace tensorscope::testing {

class TensorPageTest : public QObject {
    Q_OBJECT

private:
    static QString nanInf() { return fixture("cases/dumps/npy-nan-inf/values.npy"); }
    static TensorSpec specOf(const Driver& driver) { return driver.workspace().spec<TensorSpec>(); }

    static const HeatmapScene& sceneOf(const Driver& driver)
    {
        const HeatmapScenePointer& scene = driver.find<HeatmapPane>().scene();
        if (!scene)
            throw Error("no heatmap is shown: " + driver.visibleText());
        return *scene;
    }

    static QString writePicture(const Scratch& scratch)
    {
        QImage picture(40, 30, QImage::Format_RGB32);
        picture.fill(Qt::darkCyan);
        picture.save(scratch.path("cat.png"));
        return scratch.path("cat.png");
    }

private slots:
    void anActivationOpensAsAGridOfItsChannels()
    {
        Driver driver({fixture("cases/tf/save-op-activation/activation")});
        QVERIFY(driver.workspace().page == pageName::tensor);
        QCOMPARE(sceneOf(driver).title, "conv0");
        QCOMPARE(sceneOf(driver).heatmap->arranged().tiles(), 8);

        driver.choose("Axis 3", "Mean");
        QCOMPARE(sceneOf(driver).heatmap->arranged().tiles(), 1);
        driver.choose("Axis 3", "Slider");
        QTest::keyClick(&driver.find<QSlider>("Index on axis 3"), Qt::Key_End);
        driver.settle();
        VERIFY_CONTAINS(sceneOf(driver).note, "[0, :, :, 7]");
    }

    void tooFewAxisRolesAreExplainedAndCanBeMended()
    {
        Driver driver({nanInf()});
        driver.bench.session.editSpec<TensorSpec>(
            [](TensorSpec& spec) { spec.framing.axes = Arrangement{{AxisRole::Rows}}; });
        driver.settle();
        VERIFY_CONTAINS(driver.visibleText(), "needs a role or an index for each of its axes");
        driver.choose("Axis 1", "Columns");
        QVERIFY(sceneOf(driver).heatmap->arranged().showsAll());
    }

    void aVanishingZoomShowsItsCell()
    {
        const Driver driver({nanInf()});
        const HeatmapFigure figure(driver.find<HeatmapPane>().scene(), {600, 400},
                                   QRectF(4.5, 0.5, 1e-320, 1e-320));
        const HeatmapFrame frame = prepareHeatmapFrame(sceneOf(driver), figure.geometry(), 1, {});
        QCOMPARE(frame.patches.size(), 1);
        QCOMPARE(frame.patches.front().box, QRectF(4, 0, 1, 1));
    }

    void oneSpikeAndOneNanShowAmongManySteps()
    {
        StepTrace trace;
        for (Step step = 0; step < 200'000; ++step) {
            trace.steps.push_back(step);
            trace.values.push_back(step == 50'001 ? 1 : 0);
        }
        trace.values[150'001] = std::nan("");
        Activity activity;
        TracePane pane(activity);
        pane.resize(600, pane.height());
        pane.show();
        pane.setTrace(trace);
        QVERIFY(pane.figure().panels.empty());
        QTRY_VERIFY(!activity.isBusy());
        const QImage image = pane.grab().toImage();
        const QRectF plot = pane.area();

        const auto inkedAt = [&](double depth) {
            QList<double> inked;
            for (int x = int(plot.left()); x < plot.right(); ++x) {
                if (image.pixelColor(x, int(plot.top() + depth)).hsvSaturation() > 60)
                    inked << std::round((x - plot.left()) / plot.width() * 4) / 4;
            }
            inked.erase(std::unique(inked.begin(), inked.end()), inked.end());
            return inked;
        };
        QCOMPARE(inkedAt(plot.height() * 0.3), QList<double>{0.25});
        // The upper arms of the NaN's cross.
        QCOMPARE(inkedAt(2), QList<double>{0.75});
    }

    void hoveringGivesTheIndexAndTheExactValue()
    {
        Driver driver({nanInf()});
        auto& pane = driver.find<HeatmapPane>();
        driver.hover(pane, pane.positionOf({0, 0, 4}).toPoint());
        QCOMPARE(driver.find<QLabel>("Under the pointer").text(), "[0, 4] = 2.0766513");
    }

    void nanHasItsOwnColourAndCanBeJumpedTo()
    {
        Driver driver({nanInf()});
        auto& pane = driver.find<HeatmapPane>();
        QCOMPARE(pane.grab().toImage().pixel(pane.positionOf({0, 1, 1}).toPoint() + QPoint(0, 20)),
                 ColorScale::nanColor);
        driver.click("Go to the first NaN or Inf");
        QVERIFY(specOf(driver).framing.mark == Shape({1, 1}));
    }

    void aBoxZoomsAndTheKeyFFits()
    {
        Driver driver({demoPath("toys_fast/model_fine_000600.npy")}, pageName::tensor);
        auto& pane = driver.find<HeatmapPane>();
        driver.drag(pane, pane.positionOf({0, 10, 20}).toPoint(), pane.positionOf({0, 14, 26}).toPoint());
        QVERIFY(specOf(driver).framing.zoom);
        QVERIFY(pane.cellAt(pane.positionOf({0, 12, 23})) == Cell(0, 12, 23));
        QVERIFY(!pane.cellAt(pane.positionOf({0, 0, 0})));
        driver.press(Qt::Key_F);
        QVERIFY(pane.cellAt(pane.positionOf({0, 0, 0})));
    }

    void aRangeDraggedOnTheHistogramHoldsWhileStepping()
    {
        Driver driver({fixture("cases/dumps/tf-callback-folder")});
        VERIFY_CONTAINS(sceneOf(driver).note, " 12 ");
        const double top = sceneOf(driver).colors.scale().range().high;
        auto& strip = driver.find<HistogramStrip>();
        driver.drag(strip, {strip.width() - 5, 20}, {strip.width() / 2, 20});
        const Interval dragged = sceneOf(driver).colors.scale().range();
        QVERIFY(std::abs(dragged.high / top - 0.5) < 0.02);

        driver.press(Qt::Key_Left);
        VERIFY_CONTAINS(sceneOf(driver).note, " 11 ");
        QCOMPARE(sceneOf(driver).colors.scale().range(), dragged);
    }

    void aClickedCellIsPlottedOverStepsInNumericOrder()
    {
        const QString folder = fixture("cases/dumps/tf-callback-folder");
        Driver driver({folder});
        auto& pane = driver.find<HeatmapPane>();
        QTest::mouseClick(&pane, Qt::LeftButton, {}, pane.positionOf({3, 2, 1}).toPoint());
        driver.choose("Over steps", "Clicked cell");
        const StepTrace& trace = driver.find<TracePane>().trace();
        QCOMPARE(trace.steps, (std::vector<Step>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}));
        const QString stored =
            command({"dump", folder + "/act_epoch_10.npy", "act_epoch_10", "--slice", "0,2,1,3"}).out;
        QCOMPARE(float(trace.values[9]), stored.toFloat());
    }

    void theTableCopiesExactValues()
    {
        Driver driver({nanInf()});
        driver.choose("Show as", "Table");
        auto& table = driver.find<ValueTable>();
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                          table.visualRect(table.model()->index(0, 0)).center());
        QTest::mouseClick(table.viewport(), Qt::LeftButton, Qt::ShiftModifier,
                          table.visualRect(table.model()->index(1, 1)).center());
        driver.press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), "0.62948555\t1.6192784\n1.2433717\tnan\n");
    }

    void stringsAreATable()
    {
        Driver driver({fixture("cases/events/tf2-text")});
        driver.bench.session.edit([](Workspace& workspace) {
            workspace.selection = {"tf2-text", ".", {}, "beams"};
        });
        driver.clickTab("Tensor");
        const QString first = command({"dump", fixture("cases/events/tf2-text"), "beams", "--json"})
                                  .json()
                                  .value("values")[0]
                                  .toString();
        QVERIFY(!first.isEmpty());
        QTRY_COMPARE(driver.find<ValueTable>().model()->index(0, 0).data().toString(), first);
    }

    void aPastedTensorOpens()
    {
        Driver driver;
        QApplication::clipboard()->setText(
            "tf.Tensor(\n[[1. 2. 3.]\n [4. 5. 6.]], shape=(2, 3), dtype=float32)");
        driver.press(Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(sceneOf(driver).heatmap->statistics().range(), (Interval{1, 6}));
    }

    void aPictureDroppedOnAModelShowsItsFirstConvolution()
    {
        const Scratch scratch;
        Driver driver({fixture("cases/keras/keras2-sequential/model.h5")});
        driver.drop(writePicture(scratch));
        QCOMPARE(sceneOf(driver).title, "conv2d for cat.png");
        QCOMPARE(sceneOf(driver).heatmap->arranged().tiles(), 4);

        const double unitMean = double(sceneOf(driver).heatmap->statistics().mean);
        driver.choose("Pixels", "0 to 255");
        QVERIFY(double(sceneOf(driver).heatmap->statistics().mean) != unitMean);
        driver.choose("Layer", "dense_1");
        QCOMPARE(sceneOf(driver).title, "dense_1 for cat.png");
    }

    void aTileOfNanHasNoMeanToBeSortedBy()
    {
        const Tensor tensor = memoryTensor({2, 1, 1}, std::vector<double>{std::nan(""), -1});
        const Arrangement axes{{AxisRole::Tiles}, {AxisRole::Rows}, {AxisRole::Columns}};
        const Mosaic mosaic(Heatmap(ArrangedTensor(tensor, axes), Task()), TileOrder::Mean);
        QCOMPARE(mosaic.tilesIn(mosaic.bounds()), (std::vector<std::int64_t>{1, 0}));
    }

    void aCapturedActivationIsShownWhateverTheInput()
    {
        const Scratch scratch;
        Driver driver({fixture("runs/keras-blowup")}, pageName::layers);
        driver.drop(writePicture(scratch));
        VERIFY_CONTAINS(sceneOf(driver).title, "for cat.png");

        driver.clickTab("Tensor");
        driver.clickRow(driver.find<QAbstractItemView>("Sources"), "relu2");
        QCOMPARE(sceneOf(driver).title, "relu2");
        QVERIFY(!driver.visibleText().contains("Activations"));
        QCOMPARE(activationsOf(driver.workspace(), "keras-blowup").input.label(), "cat.png");
    }

    void aModelThatCannotRunShowsItsWeightsWhateverTheInput()
    {
        const Scratch scratch;
        const QString weights = fixture("cases/torch/diff-fine-tune/pretrained.pt");
        const QString picture = writePicture(scratch);
        Driver driver({weights}, pageName::tensor);
        driver.bench.session.edit([&](Workspace& workspace) {
            editActivations(workspace, "pretrained.pt",
                            [&](ActivationSpec& spec) { spec.input.file = picture; });
            workspace.selection = {"pretrained.pt", ".", "pretrained"};
        });
        driver.settle();
        VERIFY_CONTAINS(sceneOf(driver).title, "weight");
        QCOMPARE(driver.page().figures(driver.workspace()).at(0).command.value(0), "heatmap");

        const CommandResult asked =
            command({"activations", weights, "--input", picture, "-o", scratch.path("out.png")});
        VERIFY_CONTAINS(asked.err, "does not say enough to run the model");
    }

    void anInputCanBeChosenByKeyboard()
    {
        for (const QString page : {pageName::layers, pageName::tensor}) {
            const Scratch scratch;
            Driver driver({fixture("cases/keras/keras2-sequential/model.h5")}, page);
            auto& button = driver.find<QPushButton>("Choose Input…");
            QVERIFY(button.focusPolicy() & Qt::TabFocus);
            button.setFocus(Qt::TabFocusReason);
            QTest::keyClick(&button, Qt::Key_Space);

            auto& dialog = driver.find<QFileDialog>();
            dialog.findChild<QLineEdit*>("fileNameEdit")->setText(writePicture(scratch));
            QTest::keyClick(&dialog, Qt::Key_Return);
            driver.settle();
            QCOMPARE(sceneOf(driver).title, "conv2d for cat.png");
        }
    }

    void overStepsIsInViewForAnActivation()
    {
        const Scratch scratch;
        Driver driver({fixture("runs/keras-blowup")}, pageName::layers);
        driver.window.resize(1280, 720);
        driver.drop(writePicture(scratch));
        driver.clickTab("Tensor");
        const QWidget& choice = driver.find("Over steps");
        QCOMPARE(choice.visibleRegion().boundingRect(), choice.rect());
    }
};

TENSORSCOPE_SUITE(TensorPageTest);

} // namespace tensorscope::testing

#include "TensorPageTest.moc"
