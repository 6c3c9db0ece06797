#include "CurveLogs.h"
#include "support/Driver.h"
#include "support/EventWriter.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/common/Theme.h"
#include "views/pages/curves/CardGrid.h"
#include "views/pages/curves/CurveCard.h"

#include <QAbstractButton>
#include <QApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QScrollBar>
#include <QTableView>

#include <cmath>

namespace tensorscope::testing {

class CurvesPageTest : public QObject {
    Q_OBJECT

    static CurveCard& chart(const Driver& driver, const QString& tag) { return driver.find<CurveCard>(tag); }
    static CurveSpec specOf(const Driver& driver) { return driver.workspace().spec<CurveSpec>(); }
    static QPoint placeOf(const CurveCard& card, double x, double y)
    {
        return card.plot().placeOf(x, y).toPoint();
    }

    static QStringList rowText(const QAbstractItemModel& model, int row)
    {
        QStringList cells;
        for (int column = 0; column < model.columnCount(); ++column)
            cells << model.index(row, column).data().toString();
        return cells;
    }

    static QStringList labelsOf(const CurveCard& card)
    {
        QStringList labels;
        for (const DrawnCurve& drawn : card.picture()->curves)
            labels << drawn.label;
        return labels;
    }

    static void drag(Driver& driver, QWidget& widget, QPoint from, QPoint to,
                     Qt::KeyboardModifiers modifiers = {})
    {
        QTest::mousePress(&widget, Qt::LeftButton, modifiers, from);
        driver.hover(widget, to);
        QTest::mouseRelease(&widget, Qt::LeftButton, modifiers, to);
        driver.settle();
    }

    static void clickIn(Driver& driver, const QWidget& card, const QString& name)
    {
        for (QAbstractButton* button : card.findChildren<QAbstractButton*>()) {
            if (button->accessibleName() == name)
                QTest::mouseClick(button, Qt::LeftButton);
        }
        driver.settle();
    }

    static void turnWheel(Driver& driver, QWidget& widget, QPoint place, Qt::KeyboardModifiers modifiers)
    {
        QWheelEvent wheel(place, widget.mapToGlobal(place), {}, {0, 120}, {}, modifiers, Qt::NoScrollPhase,
                          false);
        QApplication::sendEvent(&widget, &wheel);
        driver.settle();
    }

    static QString writeManyTags(const Scratch& scratch)
    {
        QByteArray records;
        for (int tag = 0; tag < 600; ++tag)
            records +=
                scalarEvents("group" + QByteArray::number(tag / 100) + "/tag" + QByteArray::number(tag), 2,
                             [](int step) { return step; });
        writeRun(scratch, "a", records);
        return scratch.path("logs");
    }

private slots:
    void aClickOnASpikeMovesTheCursorThereAndSelectsItsRun()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        CurveCard& loss = chart(driver, "loss");
        QTest::mouseClick(&loss.plot(), Qt::LeftButton, {}, placeOf(loss, 63, 48) + QPoint(2, 0));
        driver.settle();
        QCOMPARE(driver.workspace().cursor.value().step, 63);
        QCOMPARE(driver.workspace().selection.run, "b");
        QCOMPARE(rowText(*loss.findChild<QTableView*>()->model(), 1),
                 QStringList({"b", "50", "50", "63", "15", "15"}));
        QCOMPARE(rowText(*chart(driver, "acc").findChild<QTableView*>()->model(), 0),
                 QStringList({"a", "0.63", "0.63", "63", "1", "1"}));
    }

    void hoveringGivesTheExactValueAndLinkedChartsFollow()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        CurveCard& loss = chart(driver, "loss");
        driver.hover(loss.plot(), placeOf(loss, 21, 28.95));
        VERIFY_CONTAINS(driver.visibleText(), "c   28.95 at step 21");
        QCOMPARE(rowText(*chart(driver, "acc").findChild<QTableView*>()->model(), 0)[1], "0.21");
        QVERIFY(!driver.workspace().cursor);
    }

    void theSpikeIsOnScreenInItsRunsColour()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        const CurveCard& loss = chart(driver, "loss");
        const QImage shot = loss.plot().grab().toImage();
        const auto isOrangeNear = [&](QPoint place) {
            return std::ranges::any_of(std::array{-1, 0, 1}, [&](int offset) {
                const QColor color = shot.pixelColor(place + QPoint(offset, 0));
                return color.red() > color.blue() + 100;
            });
        };
        QVERIFY(isOrangeNear(placeOf(loss, 63, 48)));
        QVERIFY(!isOrangeNear(placeOf(loss, 50, 48)));
    }

    void aBoxZoomsLinkedChartsAndADoubleClickResetsThem()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        CurveCard& loss = chart(driver, "loss");
        drag(driver, loss.plot(), placeOf(loss, 20, 40), placeOf(loss, 40, 15));
        const Interval zoomed = loss.picture()->x.range();
        QVERIFY(std::abs(zoomed.low - 20) < 1 && std::abs(zoomed.high - 40) < 1);
        QVERIFY(std::abs(loss.picture()->y.range().low - 15) < 1);
        QCOMPARE(chart(driver, "acc").picture()->x.range(), zoomed);
        QVERIFY(chart(driver, "acc").picture()->y.range().high < 0.5);

        drag(driver, loss.plot(), placeOf(loss, 35, 20), placeOf(loss, 25, 20), Qt::ShiftModifier);
        QVERIFY(std::abs(loss.picture()->x.range().low - zoomed.low - 10) < 0.2);

        QTest::mouseDClick(&loss.plot(), Qt::LeftButton);
        driver.settle();
        QVERIFY(loss.picture()->x.range().contains(100) && loss.picture()->y.range().contains(50));
    }

    void unlinkedChartsZoomAlone()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        driver.click("Link zoom and pointer");
        CurveCard& loss = chart(driver, "loss");
        turnWheel(driver, loss.plot(), placeOf(loss, 50, 30), Qt::ControlModifier);
        QVERIFY(!loss.picture()->x.range().contains(5) && loss.picture()->x.range().contains(15));
        QVERIFY(chart(driver, "acc").picture()->x.range().contains(0));
    }

    void zoomAndSelectionStayWhileARunGrows()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        CurveCard& loss = chart(driver, "loss");
        QTest::mouseClick(&loss.plot(), Qt::LeftButton, {}, placeOf(loss, 63, 48));
        drag(driver, loss.plot(), placeOf(loss, 20, 40), placeOf(loss, 70, 15));
        const Workspace before = driver.workspace();
        const ValueScale zoomed = loss.picture()->x;

        scratch.append("logs/a/events.out.tfevents.1.test", events::scalar("loss", 500, 1));
        QTRY_COMPARE_WITH_TIMEOUT(loss.picture()->curves[0].curve->series.size(), 102, 60'000);
        QCOMPARE(loss.picture()->x, zoomed);
        QCOMPARE(driver.workspace(), before);
    }

    void theOptionsChangeTheChart()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        QTest::keyClick(&driver.find<QSlider>("Smoothing"), Qt::Key_Right);
        driver.click("Log y");
        driver.choose("X axis", "acc");
        const ChartPicture& picture = *chart(driver, "loss").picture();
        QVERIFY(picture.y.isLog());
        QCOMPARE(picture.xLabel, "acc");
        QCOMPARE(float(picture.curves[0].curve->smoothed.at(1)), (0.2F * 10 + 9.95F) / 1.2F);

        driver.type("Group by", "lr");
        QCOMPARE(labelsOf(chart(driver, "loss")), QStringList({"lr=0.25 (2 runs)", "lr=0.5"}));
        driver.type("Group by", "rate");
        VERIFY_CONTAINS(driver.visibleText(), "Group by: there is no hyperparameter");
    }

    void oneRunCanBeShownAloneAndKeepsItsColour()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        CurveCard& loss = chart(driver, "loss");
        driver.chooseFromMenu(loss.plot(), placeOf(loss, 20, 29), "Show only c");
        QCOMPARE(labelsOf(chart(driver, "acc")), QStringList("c"));
        QCOMPARE(loss.picture()->curves[0].color, 2);
        driver.chooseFromMenu(loss.plot(), placeOf(loss, 20, 29), "Show all runs");
        driver.type("Filter runs", "b");
        QCOMPARE(labelsOf(loss), QStringList("b"));
    }

    void tagsCanShareAChartWithASecondAxis()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        // With no events between the two popups: the offscreen platform would close the second with the
        // first.
        CurveCard& loss = chart(driver, "loss");
        QContextMenuEvent request(QContextMenuEvent::Keyboard, {}, loss.mapToGlobal(QPoint()));
        QApplication::sendEvent(&loss, &request);
        auto* menu = loss.findChild<QMenu*>();
        const QList<QAction*> entries = menu->actions();
        const auto entry =
            std::ranges::find(entries, QString("Add a tag on a second y axis…"), &QAction::text);
        QVERIFY(entry != entries.end());
        menu->hide();
        (*entry)->trigger();
        for (const Qt::Key key : {Qt::Key_A, Qt::Key_C, Qt::Key_Return}) {
            QKeyEvent press(QEvent::KeyPress, key, {},
                            key == Qt::Key_Return ? QString() : QString(QChar(int(key))));
            QApplication::sendEvent(&driver.find<QLineEdit>("Find a tag"), &press);
        }
        driver.settle();
        CurveCard& both = chart(driver, "loss, acc");
        QCOMPARE(both.picture()->curves.size(), 6);
        QVERIFY(both.picture()->right->range().high < 1.1);
        driver.chooseFromMenu(both, {20, 10}, "Close this chart");
        QVERIFY(specOf(driver).combined.empty());
    }

    void onlyChartsInViewExistAndASelectedTagIsBroughtIntoView()
    {
        const Scratch scratch;
        Driver driver({writeManyTags(scratch)});
        QVERIFY(driver.window.findChildren<CurveCard*>().size() < 30);
        driver.click("Section group0");
        QVERIFY(chart(driver, "group1/tag100").picture());

        driver.type("Filter tags", "tag59");
        driver.bench.session.edit([](Workspace& workspace) {
            workspace.selection = {"logs", "a", {}, "group0/tag77"};
        });
        driver.settle();
        QVERIFY(chart(driver, "group0/tag77").picture());
        QCOMPARE(driver.page().figures(driver.workspace()).front().name, "group0/tag77");
    }

    void theWheelZoomsOnlyAChartThatHasBeenClickedWhereThePageScrolls()
    {
        const Scratch scratch;
        Driver driver({writeManyTags(scratch)});
        PlotWidget& plot = chart(driver, "group0/tag0").plot();
        turnWheel(driver, plot, plot.rect().center(), {});
        QVERIFY(!specOf(driver).linkedRange);
        QTest::mouseClick(&plot, Qt::LeftButton);
        turnWheel(driver, plot, plot.rect().center(), {});
        QVERIFY(specOf(driver).linkedRange);
    }

    void aChartCanBePinnedAndMaximised()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        const auto& grid = driver.find<CardGrid>();
        clickIn(driver, chart(driver, "loss"), "Pin");
        QCOMPARE(grid.cardsInView().front()->card().title(), "loss");
        clickIn(driver, chart(driver, "loss"), "Maximise");
        QCOMPARE(grid.cardsInView().size(), 1);
        QVERIFY(chart(driver, "loss").height() > grid.height() - 30);
        QTest::keyClick(&chart(driver, "loss").plot(), Qt::Key_Escape);
        driver.settle();
        QCOMPARE(grid.cardsInView().size(), 2);
    }

    void theTableOfRunsSortsAndItsSelectionIsWhatIsShown()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        driver.clickTab("Runs");
        auto& table = driver.find<QTableView>("Table of runs");
        QCOMPARE(rowText(*table.model(), 0), QStringList({"a", "0.25", "1", "1", "5", "5"}));

        QHeaderView& header = *table.horizontalHeader();
        QTest::mouseClick(header.viewport(), Qt::LeftButton, {}, {header.sectionViewportPosition(2) + 20, 8});
        driver.settle();
        QCOMPARE(rowText(*table.model(), 0)[0], "c");
        driver.clickRow(table, "c");
        QCOMPARE(labelsOf(chart(driver, "loss")), QStringList("c"));
        QCOMPARE(table.model()->rowCount(), 3);

        driver.type("Filter runs", "a");
        driver.click("Only columns that differ");
        QCOMPARE(rowText(*table.model(), 0), QStringList({"a", "1", "1", "5", "5"}));
    }

    void anEmptyPageSaysWhy()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        driver.type("Filter tags", "nothing");
        VERIFY_CONTAINS(driver.visibleText(), "No tag fits the filter");
    }

    void runsThatAreNanAtTheSameStepsEachHaveTheirMarks()
    {
        const Scratch scratch;
        const auto loss = [](int step) { return step < 5 ? 5.0 - step : std::nan(""); };
        writeRun(scratch, "a", scalarEvents("loss", 10, loss));
        writeRun(scratch, "b", scalarEvents("loss", 10, loss));
        Driver driver({scratch.path("logs")});
        const CurveCard& card = chart(driver, "loss");
        const QImage image = card.plot().grab().toImage();
        for (const DrawnCurve& drawn : card.picture()->curves) {
            const double y = card.plot().area().top() + markInset + drawn.markOffset(Mark::Kind::Nan);
            const QPoint mark(placeOf(card, 7, 1).x(), int(y));
            const int hue = Theme::of(&card).runColor(drawn.color).hue();
            QVERIFY(std::abs(image.pixelColor(mark).hue() - hue) < 10);

            QTest::mouseClick(&card.plot(), Qt::LeftButton, {}, mark);
            QCOMPARE(driver.workspace().selection.run, drawn.runName);
        }
    }
};

TENSORSCOPE_SUITE(CurvesPageTest);

} // namespace tensorscope::testing

#include "CurvesPageTest.moc"
