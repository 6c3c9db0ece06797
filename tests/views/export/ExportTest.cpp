#include "app/window/StepBar.h"
#include "model/tensor/Sources.h"
#include "readers/Registry.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/export/DataWriters.h"
#include "views/export/ExportDialog.h"
#include "views/export/FigureFile.h"
#include "views/heatmap/HeatmapPane.h"

#include <QClipboard>
#include <QDir>

namespace tensorscope::testing {

class ExportTest : public QObject {
    Q_OBJECT

private slots:
    void theCopiedCommandMakesTheSameFigure_data()
    {
        QTest::addColumn<QString>("tab");
        for (const char* tab : {"Curves", "Tensor", "Layers", "Density"})
            QTest::newRow(tab) << tab;
    }

    void theCopiedCommandMakesTheSameFigure()
    {
        QFETCH(QString, tab);
        const Scratch scratch;
        Driver driver({scratch.copy(demoPath(), "it's a run")});
        driver.press(Qt::Key_Left);
        driver.clickTab(tab);
        if (tab == "Tensor") {
            driver.choose("Map", "Magma");
            driver.drag(driver.find<HeatmapPane>(), {200, 200}, {400, 330});
        }
        // The render, which comes first, is bare pixels with no title.
        if (tab == "Density")
            QTest::mouseClick(&driver.find("z slice"), Qt::LeftButton);
        driver.press(Qt::Key_E, Qt::ControlModifier);
        driver.choose("Preset", "Two columns (180 mm)");
        driver.type("Title", "$(a) 'b'");
        driver.type("Font size", "9");
        if (tab != "Layers")
            driver.type(tab == "Curves" ? "X label" : "Bar label", "--own");
        driver.click("Copy as Command");
        const QString line = QApplication::clipboard()->text();
        driver.type("File", scratch.path("window.png"));

        const CommandResult result = commandFromShellLine(line + " -o " + scratch.path("command.png"));
        QVERIFY2(result.status == Done, qPrintable(line + '\n' + result.err));
        QCOMPARE(QImage(scratch.path("window.png")).size(), QSize(2126, 1181));
        QCOMPARE(QImage(scratch.path("window.png")), QImage(scratch.path("command.png")));
    }

    void thePreviewFollowsEachKeyAndLabelsStayWithTheirFigure()
    {
        Driver driver({demoPath()}, pageName::curves);
        driver.press(Qt::Key_E, Qt::ControlModifier);
        driver.choose("Figure", "loss");
        const QImage before = driver.find("Preview").grab().toImage();
        QTest::keyClicks(&driver.find<QLineEdit>("Y label"), "MSE");
        driver.settle();
        QVERIFY(driver.find("Preview").grab().toImage() != before);
        VERIFY_CONTAINS(errorOf([&] { driver.find("Bar label"); }), "no visible widget");

        driver.choose("Figure", "psnr");
        QCOMPARE(driver.find<QLineEdit>("Y label").text(), "");
        driver.choose("Figure", "loss");
        QCOMPARE(driver.find<QLineEdit>("Y label").text(), "MSE");
    }

    void theDialogSaysWhatDoesNotFit()
    {
        Driver driver({fixture("language/manual")}, pageName::layers);
        driver.press(Qt::Key_E, Qt::ControlModifier);
        driver.choose("Figure", "layers");
        driver.type("Height", "120");
        VERIFY_CONTAINS(driver.visibleText(), "rows fit; make the figure larger.");
    }

    void theDialogRemembersItsFormat()
    {
        Driver driver({demoPath()}, pageName::curves);
        driver.press(Qt::Key_E, Qt::ControlModifier);
        driver.choose("Format", "PDF");
        driver.click("Cancel");
        driver.clickTab("Tensor");
        driver.press(Qt::Key_E, Qt::ControlModifier);
        QCOMPARE(driver.find<QComboBox>("Format").currentText(), "PDF");
        QVERIFY(driver.find<QLineEdit>("File").text().endsWith(".pdf"));
        driver.click("Cancel");

        const Scratch scratch;
        driver.window.documents().saveTo(scratch.path("a.tscope"));
        driver.settle();
        Driver reopened({scratch.path("a.tscope")});
        QVERIFY(!reopened.visibleText().contains("there is no spec"));
        reopened.press(Qt::Key_E, Qt::ControlModifier);
        QCOMPARE(reopened.find<QComboBox>("Format").currentText(), "PDF");
    }

    void cardsOutOfViewAreListedToo()
    {
        const Scratch scratch;
        QByteArray header = "step";
        for (int tag = 0; tag < 60; ++tag)
            header += ",tag" + QByteArray::number(tag);
        Driver driver({scratch.write("metrics.csv", header + "\n0" + QByteArray(",1").repeated(60) + '\n')});
        QVERIFY(driver.page().figures(driver.workspace()).size() < 60);
        driver.press(Qt::Key_E, Qt::ControlModifier);
        QCOMPARE(driver.find<QComboBox>("Figure").count(), 60);
        driver.choose("Figure", "tag59");
        driver.type("File", scratch.path("last.svg"));
        QVERIFY(contentsOf(scratch.path("last.svg")).contains("tag59"));
    }

    void theDialogFitsASmallScreen()
    {
        Driver driver({demoPath()}, pageName::curves);
        driver.press(Qt::Key_E, Qt::ControlModifier);
        driver.click("Add to Sheet");
        driver.click("Show Sheet");
        auto& dialog = driver.find<ExportDialog>();
        const QSize least = dialog.minimumSizeHint();
        QVERIFY(least.width() <= 780 && least.height() <= 450);
    }

    void aSeriesHasOneFileForEachStepAndAsksBeforeReplacing()
    {
        const Scratch scratch;
        Driver driver({demoPath("toys_fast")}, pageName::tensor);
        scratch.write("w_0600.png", "old");
        driver.press(Qt::Key_E, Qt::ControlModifier);
        driver.click("One file for each of 5 steps");
        driver.type("File", scratch.path("w.png"));
        QCOMPARE(contentsOf(scratch.path("w_0600.png")), "old");
        driver.click("Replace");
        QCOMPARE(QDir(scratch.path()).entryList(QDir::Files),
                 QStringList({"w_0000.png", "w_0600.png", "w_1200.png", "w_1800.png", "w_2400.png"}));
        QVERIFY(QImage(scratch.path("w_0600.png")) != QImage(scratch.path("w_1200.png")));
    }

    void aFigureThatIsTheSameAtEveryStepOffersNoSeries()
    {
        Driver driver({demoPath("toys_fast"), demoPath("summaries")}, pageName::curves);
        QCOMPARE(driver.window.stepBar().stops().size(), 5);
        driver.press(Qt::Key_E, Qt::ControlModifier);
        VERIFY_CONTAINS(errorOf([&] { driver.click("One file for each of 5 steps"); }), "no visible widget");
    }

    void theCurvesOfAPictureAreLeftToAWorker()
    {
        const Driver driver({demoPath()}, pageName::curves);
        const Painting painting = driver.page().figures(driver.workspace()).at(0).prepare({}, {});
        const DraftImage draft = draftImage(painting, {});
        QVERIFY(draft.finished() != draft.image);

        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Error, draft.finished(Task(stop.get_token())));
    }

    void ctrlCCopiesALightPictureInTheDarkTheme()
    {
        Driver driver({fixture("cases/dumps/npy-nan-inf/values.npy")});
        applyNamedTheme("dark");
        driver.press(Qt::Key_C, Qt::ControlModifier);
        applyNamedTheme("light");
        QCOMPARE(QApplication::clipboard()->image().pixelColor(1, 1), QColor(Qt::white));
    }

    void aWrittenArrayIsNumPysToTheByte()
    {
        const QString original = fixture("cases/dumps/npy-nan-inf/values.npy");
        const Scratch scratch;
        QCOMPARE(command({"dump", original, "values", "-o", scratch.path("copy.npy")}).status, Done);
        QCOMPARE(contentsOf(scratch.path("copy.npy")), contentsOf(original));
    }
};

TENSORSCOPE_SUITE(ExportTest);

} // namespace tensorscope::testing

#include "ExportTest.moc"
