#include "app/window/Documents.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/export/ExportDialog.h"
#include "views/export/SheetSpec.h"
#include "views/export/SvgTexts.h"

#include <QClipboard>
#include <QDir>

namespace tensorscope::testing {

class SheetTest : public QObject {
    Q_OBJECT

    static QStringList textsOf(QStringList words)
    {
        const Scratch scratch;
        words.insert(1, "--output=" + scratch.path("a.svg"));
        const CommandResult result = command(words);
        if (!result.err.isEmpty())
            throw Error(result.err);
        return elementTexts(contentsOf(scratch.path("a.svg")));
    }

    /// Two runs. `short` ends at step 40, and `long` at 100.
    static QString writeRuns(const Scratch& scratch)
    {
        for (const char* run : {"one", "two"})
            scratch.write(QString("logs/%1/metrics.csv").arg(run),
                          "step,long,short\n0,7,3000\n40,8,4000\n100,9,\n");
        return scratch.path("logs");
    }

    static void addToSheet(Driver& driver, const QString& tab, const QString& figure)
    {
        driver.clickTab(tab);
        driver.press(Qt::Key_E, Qt::ControlModifier);
        driver.choose("Figure", figure);
        driver.click("Add to Sheet");
        driver.click("Cancel");
    }

private slots:
    void eachTagGetsAPanelWithSharedStepsAndOneLegend()
    {
        const Scratch scratch;
        const QStringList plot{"plot", writeRuns(scratch), "--tag=long", "--tag=short", "--x-label=Updates"};
        const QStringList stacked = textsOf(plot + QStringList{"--panels=2x1"});
        for (const char* text : {"(a) long", "(b) short", "one", "two", "Updates", "100"})
            QVERIFY2(stacked.count(text) == 1, qPrintable(text + (": " + stacked.join('|'))));

        QCOMPARE(textsOf(plot + QStringList{"--panels=1x2"}).count("80"), 2);
        const QStringList apart = textsOf(plot + QStringList{"--panels=2x1", "--share=none", "--no-marks"});
        QCOMPARE(apart.count("Updates"), 2);
        QCOMPARE(apart.count("100"), 1);
        QVERIFY(apart.filter("(a)").isEmpty());
        QCOMPARE(textsOf(plot + QStringList{"--panels=1x2", "--share=y"}).count("2000"), 1);
    }

    void aCurveASliceAndAHeatmapGoOnOneSheet()
    {
        const QString run = demoPath("toys_fast");
        const QStringList texts = textsOf({"sheet",
                                           "--title=Figure 1",
                                           "--no-marks",
                                           "--",
                                           "plot",
                                           demoPath(),
                                           "--tag=loss",
                                           "--y-label=MSE",
                                           "+",
                                           "density",
                                           run,
                                           "--plane=z=0",
                                           "--resolution=16",
                                           "--title=Density",
                                           "+",
                                           "tensorscope",
                                           "heatmap",
                                           run,
                                           "model_fine/2",
                                           "+",
                                           "density",
                                           run,
                                           "--draw=render"});
        for (const char* text : {"Figure 1", "MSE", "Density", "model_fine/2", "summaries/toys_slow"})
            QVERIFY2(texts.count(text) == 1, qPrintable(text + (": " + texts.join('|'))));
    }

    void oneColourForTwoThingsIsNeverOneLegend()
    {
        const Scratch scratch;
        const QString logs = writeRuns(scratch);
        const QStringList texts = textsOf(
            {"sheet", "--", "plot", logs, "--tag=long", "+", "plot", logs, "--tag=short", "--colors=1,0"});
        QCOMPARE(texts.count("one"), 2);
    }

    void aMistakeNamesItsPanel_data()
    {
        QTest::addColumn<QString>("second");
        QTest::addColumn<QString>("message");
        QTest::newRow("tag") << "plot LOGS --tag=shrot"
                             << "panel (b): ";
        QTest::newRow("flag") << "plot LOGS --tga=short"
                              << "--tag";
        QTest::newRow("command") << "polt LOGS"
                                 << "panel (b): \"polt\" is no command";
        QTest::newRow("nothing") << ""
                                 << "panel (b): ";
        QTest::newRow("no figure") << "ls LOGS"
                                   << "ls does not draw";
        QTest::newRow("size") << "plot LOGS --size=300x200"
                              << "go before the --";
        QTest::newRow("too many") << "plot LOGS --tag=long + plot LOGS --tag=long"
                                  << "no room for 3 panels";
    }

    void aMistakeNamesItsPanel()
    {
        QFETCH(QString, second);
        QFETCH(QString, message);
        const Scratch scratch;
        const QStringList panels = ("plot LOGS --tag=long + " + second)
                                       .split(' ', Qt::SkipEmptyParts)
                                       .replaceInStrings("LOGS", writeRuns(scratch));
        const CommandResult result =
            command(QStringList{"sheet", "--panels=1x2", "-o", scratch.path("a.pdf"), "--"} + panels);
        QCOMPARE(result.status, Failed);
        VERIFY_CONTAINS(result.err, message);
        QVERIFY(!QFile::exists(scratch.path("a.pdf")));
    }

    void aSheetDoesNotReplaceWhatAPanelReads()
    {
        const Scratch scratch;
        const QString picture = scratch.copy(fixture("baselines/slice.png"), "picture.png");
        VERIFY_CONTAINS(command({"sheet", "-o", picture, "--", "heatmap", picture, "picture"}).err,
                        "never overwritten");
    }

    void theWindowsSheetIsRebuiltByItsCommandAndByItsWorkspace()
    {
        const Scratch scratch;
        Driver driver({scratch.copy(demoPath(), "here/it's a run")});
        addToSheet(driver, "Curves", "psnr");
        addToSheet(driver, "Tensor", "heatmap");
        addToSheet(driver, "Curves", "loss");
        driver.clickTab("Tensor");
        driver.choose("Map", "Magma");

        driver.press(Qt::Key_E, Qt::ControlModifier);
        driver.choose("Figure", "Sheet of 3 panels");
        driver.choose("Preset", "Two columns (180 mm)");
        driver.choose("Format", "SVG");
        driver.choose("Grid", "1 × 3");
        driver.choose("Entry", "summaries/toys_slow");
        driver.type("Entry text", "lr=1e-4");
        driver.choose("Edit", "(c) loss");
        driver.type("Y label", "$(MSE) 'x'");
        driver.click("Earlier");
        driver.click("Copy as Command");
        const QString line = QApplication::clipboard()->text();
        driver.type("File", scratch.path("window.svg"));
        const QByteArray svg = contentsOf(scratch.path("window.svg"));
        for (const char* text : {"(a) psnr", "(b) loss", "$(MSE) 'x'", "lr=1e-4"})
            QVERIFY2(elementTexts(svg).count(text) == 1, text);
        QVERIFY2(!line.contains("magma"), "a panel stays as it was added");

        const CommandResult result = commandFromShellLine(
            QString(line).replace(" -- ", " -o " + scratch.path("command.svg") + " -- "));
        QVERIFY2(result.status == Done, qPrintable(line + '\n' + result.err));
        QVERIFY(contentsOf(scratch.path("command.svg")) == svg);

        driver.window.documents().saveTo(scratch.path("here/paper.tscope"));
        driver.settle();
        QVERIFY(QDir().rename(scratch.path("here"), scratch.path("there")));
        command({"export", scratch.path("there/paper.tscope"), "--format=svg", "--dpi=300", "-o",
                 scratch.path("out")});
        QVERIFY(contentsOf(scratch.path("out/sheet.svg")) == svg);
    }

    void removingTheLastPanelEndsTheSheet()
    {
        const Scratch scratch;
        Driver driver({writeRuns(scratch)});
        driver.press(Qt::Key_E, Qt::ControlModifier);
        driver.click("Add to Sheet");
        driver.click("Show Sheet");
        driver.choose("Edit", "(a) long");
        driver.click("Remove");
        QVERIFY(keptPanels(driver.workspace()).empty());
        QCOMPARE(driver.find<QComboBox>("Figure").currentText(), "long");
        driver.click("Add to Sheet");
        QCOMPARE(keptPanels(driver.workspace()).size(), 1U);
    }
};

TENSORSCOPE_SUITE(SheetTest);

} // namespace tensorscope::testing

#include "SheetTest.moc"
