#include "app/window/LastSession.h"
#include "model/curves/CurveSpec.h"
#include "support/Driver.h"
#include "support/EventWriter.h"
#include "support/Reading.h"
#include "support/Suite.h"
#include "views/export/ExportDialog.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/pages/curves/CurveCard.h"
#include "views/pages/curves/CurvesPage.h"
#include "views/pages/curves/TagPicker.h"
#include "views/plot/PlotWidget.h"

#include <QAbstractSlider>
#include <QListWidget>
#include <QScrollBar>
#include <QTextBrowser>
#include <QTreeView>

namespace tensorscope::testing {

/// What a new user would trip on.
class EaseOfUseTest : public QObject {
    Q_OBJECT

    static QString shownTitle(const Driver& driver) { return driver.find<QLabel>("Shown").text(); }

private slots:
    void menuKeysWorkInATextBox()
    {
        Driver driver({demoPath()});
        driver.press(Qt::Key_3, Qt::ControlModifier);
        auto& filter = driver.find<QLineEdit>("Filter runs, tags and tensors");
        filter.setFocus();
        driver.press(Qt::Key_A);
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(filter.text(), "");
        QCOMPARE(driver.workspace().page, "layers");
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(driver.workspace().page, "curves");
        QVERIFY(filter.hasFocus());
        driver.press(Qt::Key_E, Qt::ControlModifier);
        QVERIFY(driver.window.findChild<ExportDialog*>());
    }

    void theKeyboardReachesEachPanelAndShowsWhereItIs()
    {
        Driver driver({demoPath()});
        int tabs = 0;
        for (; tabs < 30 && !dynamic_cast<PlotWidget*>(driver.window.focusWidget()); ++tabs)
            driver.press(Qt::Key_Tab);
        QVERIFY2(tabs <= 10, qPrintable(QString::number(tabs)));

        auto& tree = driver.find<QTreeView>();
        for (int presses = 0; presses < 5 && !tree.hasFocus(); ++presses)
            driver.press(Qt::Key_F6);
        QVERIFY(tree.hasFocus());
        QCOMPARE(tree.grab().toImage().pixelColor(0, 40), Theme::light().accent);
        driver.press(Qt::Key_F6);
        QVERIFY(tree.grab().toImage().pixelColor(0, 40) != Theme::light().accent);
    }

    void aCardsPopupStaysOutOfTheTabOrder()
    {
        Driver driver({demoPath()});
        driver.window.resize(900, 600);
        driver.settle();
        const qsizetype cards = driver.window.findChildren<CurveCard*>().size();
        pickTag(driver.find<CurveCard>(), {"loss"}, [](const QString&) {});
        QTest::failOnWarning(QRegularExpression("setTabOrder"));
        driver.window.resize(1800, 1200);
        driver.settle();
        QVERIFY(driver.window.findChildren<CurveCard*>().size() > cards);
    }

    void theWheelLeavesSettingsAsTheyAre()
    {
        Driver driver({demoPath()}, "density");
        const auto before = std::make_unique<Workspace>(driver.workspace());
        int controls = 0;
        for (QWidget* control : driver.page().options()->findChildren<QWidget*>()) {
            if (!control->isVisible()
                || (!qobject_cast<QComboBox*>(control) && !qobject_cast<QAbstractSlider*>(control)))
                continue;
            ++controls;
            QWheelEvent turn({2, 2}, control->mapToGlobal(QPointF(2, 2)), {}, {0, -120}, {}, {},
                             Qt::NoScrollPhase, false);
            QApplication::sendEvent(control, &turn);
            QVERIFY(!turn.isAccepted());
        }
        QVERIFY(controls > 3);
        QVERIFY(driver.workspace() == *before);
    }

    void eachPageKeepsWhatItCouldShow()
    {
        Driver driver({demoPath()});
        driver.bench.opener.openText("[[1, 2], [3, 4]]");
        driver.settle();
        driver.press(Qt::Key_4, Qt::ControlModifier);
        VERIFY_CONTAINS(shownTitle(driver), "toys_");
        QVERIFY(driver.page().figures(driver.workspace()).front().command.join(' ').contains("demo"));

        driver.bench.session.edit([](Workspace& workspace) {
            workspace.selection = {"demo", "summaries/toys_slow", "model_fine"};
        });
        driver.settle();
        driver.press(Qt::Key_3, Qt::ControlModifier);
        driver.bench.opener.openText("[[5, 6], [7, 8]]");
        driver.settle();
        driver.press(Qt::Key_4, Qt::ControlModifier);
        VERIFY_CONTAINS(shownTitle(driver), "toys_slow");
        driver.press(Qt::Key_3, Qt::ControlModifier);
        VERIFY_CONTAINS(driver.visibleText(), "toys_slow");
        QCOMPARE(driver.workspace().selection.source, "pasted (2)");
    }

    void aPinnedPageStaysInViewAndIsSaved()
    {
        const Scratch scratch;
        Driver driver({demoPath()});
        const Page& curves = driver.page();
        driver.press(Qt::Key_P, Qt::ControlModifier);
        driver.press(Qt::Key_2, Qt::ControlModifier);
        QVERIFY(curves.isVisible() && driver.page().isVisible() && &curves != &driver.page());
        const QString newest = driver.find<HeatmapPane>().scene()->note;
        auto& chart = driver.find<CurveCard>("loss").plot();
        QTest::mouseClick(&chart, Qt::LeftButton, {},
                          QPointF(chart.area().center().x(), chart.area().bottom() - 4).toPoint());
        driver.settle();
        QCOMPARE(driver.workspace().page, "tensor");
        QVERIFY(driver.find<HeatmapPane>().scene()->note != newest);

        driver.window.documents().saveTo(scratch.path("split.tscope"));
        driver.settle();
        Driver reopened({scratch.path("split.tscope")});
        const auto& above = reopened.find<CurvesPage>();
        reopened.click("Close the upper page");
        QVERIFY(!above.isVisible());
        reopened.press(Qt::Key_1, Qt::ControlModifier);
        QVERIFY(above.isVisible());
    }

    void noPageWidensTheWindow()
    {
        Driver driver({demoPath()});
        driver.window.resize(800, 460);
        for (const Qt::Key page : {Qt::Key_2, Qt::Key_3, Qt::Key_4, Qt::Key_5, Qt::Key_1}) {
            driver.press(page, Qt::ControlModifier);
            QCOMPARE(driver.window.size(), QSize(800, 460));
        }
        QVERIFY(driver.page().width() > 500 && !driver.page().options()->isVisible());
        driver.click("Options");
        QVERIFY(driver.page().options()->isVisible());
    }

    void theLastSessionIsOfferedWithoutAProperEnd()
    {
        const Scratch scratch;
        qputenv("XDG_DATA_HOME", scratch.path().toUtf8());
        Driver first;
        const LastSession keeper(first.bench, first.window.documents());
        first.drop(demoPath("toys_fast"));
        first.bench.opener.openText("[[31337]]");
        first.settle();
        first.press(Qt::Key_3, Qt::ControlModifier);
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(LastSession::path())
                                     && contentsOf(LastSession::path()).contains(R"("page": "layers")"),
                                 30'000);
        QVERIFY(!contentsOf(LastSession::path()).contains("31337"));

        Driver second;
        second.bench.preferences = Preferences::load();
        QCOMPARE(second.bench.preferences.recent, QStringList(demoPath("toys_fast")));
        emit second.window.documents().changed();
        second.settle();
        second.clickRow(second.find<QListWidget>("Recent"), "Where you left off: toys_fast");
        QCOMPARE(second.workspace().page, "layers");
        QCOMPARE(second.window.documents().workspacePath(), "");
    }

    void aLoggedTensorsCardShowsIt()
    {
        const Scratch scratch;
        scratch.write("events.out.tfevents.1",
                      events::fileHeader() + events::tensor("weights", 1, {2, 2}, {1, 2, 3, 4}));
        const Driver driver({scratch.path()}, "curves");
        QCOMPARE(double(driver.find<HeatmapPane>().scene()->heatmap->statistics().max), 4);
    }

    void theManualOpensAndItsLinksLeadOn()
    {
        Driver driver;
        driver.press(Qt::Key_F1, Qt::ShiftModifier);
        auto& text = driver.find<QTextBrowser>();
        VERIFY_CONTAINS(text.toPlainText(), "What it opens");
        emit text.anchorClicked(QUrl("docs/remote.md#s3"));
        driver.settle();
        VERIFY_CONTAINS(text.toPlainText(), "AWS_ENDPOINT_URL");
        QVERIFY(text.verticalScrollBar()->value() > 0);
        driver.click("Back");
        VERIFY_CONTAINS(text.toPlainText(), "What it opens");
    }
};

TENSORSCOPE_SUITE(EaseOfUseTest);

} // namespace tensorscope::testing

#include "EaseOfUseTest.moc"
