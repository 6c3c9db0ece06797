#include "../curves/CurveLogs.h"
#include "support/Driver.h"
#include "support/EventWriter.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/pages/curves/CurveCard.h"
#include "views/plot/PlotGestures.h"

#include <QApplication>
#include <QBuffer>
#include <QFileDialog>
#include <QLineEdit>
#include <QPointer>
#include <QSignalSpy>
#include <QSlider>
#include <QTextBlock>
#include <QTextEdit>

namespace tensorscope::testing {

class SummariesTest : public QObject {
    Q_OBJECT

    static QByteArray pngOf(const QImage& image)
    {
        QBuffer buffer;
        image.save(&buffer, "PNG");
        return buffer.data();
    }

    /// Fifty steps of an image whose red is five times its step.
    static QByteArray imageEvents(int blue)
    {
        QByteArray records;
        for (int step = 0; step < 50; ++step) {
            QImage image(8, 8, QImage::Format_RGB32);
            image.fill(qRgb(step * 5, 0, blue));
            image.setPixel(0, 0, qRgb(1, 2, 3));
            records += events::image("sample", step, pngOf(image));
        }
        return records;
    }

    static QRgb centreColor(QWidget& widget) { return widget.grab().toImage().pixel(widget.rect().center()); }

private slots:
    void everyStepOfAnImageIsInReach()
    {
        const Scratch scratch;
        writeRun(scratch, "a", imageEvents(0));
        Driver driver({scratch.path("logs")});
        QWidget& panel = driver.find("Images of sample");
        QCOMPARE(driver.page().steps().size(), 50);
        for (int step = 49; step >= 0; --step) {
            QCOMPARE(centreColor(panel), qRgb(step * 5, 0, 0));
            QTest::keyClick(&driver.find<QSlider>("Step of sample"), Qt::Key_Left);
            driver.settle();
        }
        QCOMPARE(driver.workspace().cursor.value().step, 0);
    }

    void runsStandSideBySideAndZoomTogether()
    {
        const Scratch scratch;
        writeRun(scratch, "a", imageEvents(10));
        writeRun(scratch, "b", imageEvents(200));
        Driver driver({scratch.path("logs")});
        QWidgetList panels = driver.page().findChildren<QWidget*>();
        panels.removeIf([](QWidget* widget) { return widget->accessibleName() != "Images of sample"; });
        QCOMPARE(panels.size(), 2);
        QCOMPARE(centreColor(*panels[1]), qRgb(245, 0, 200));

        const int side = std::min(panels[0]->width(), panels[0]->height());
        const QPoint corner = panels[0]->rect().center() - QPoint(side / 2 - 2, side / 2 - 2);
        driver.hover(*panels[0], corner);
        VERIFY_CONTAINS(driver.visibleText(), "x 0  y 0   RGB 1 2 3");
        QTest::mousePress(panels[0], Qt::LeftButton, {}, corner);
        driver.hover(*panels[0], corner + QPoint(side / 8, side / 8));
        QTest::mouseRelease(panels[0], Qt::LeftButton, {}, corner + QPoint(side / 8, side / 8));
        driver.settle();
        const QPoint magnified = corner + QPoint(side / 3, side / 3);
        QCOMPARE(panels[1]->grab().toImage().pixel(magnified), qRgb(1, 2, 3));

        driver.window.documents().saveTo(scratch.path("zoomed.tscope"));
        driver.settle();
        const Driver reopened({scratch.path("zoomed.tscope")});
        QCOMPARE(reopened.find("Images of sample").grab().toImage().pixel(magnified), qRgb(1, 2, 3));
    }

    void runsThatDoNotFitAreOnFurtherPages()
    {
        const Scratch scratch;
        for (int run = 0; run < 40; ++run)
            writeRun(scratch, QString::number(run),
                     events::text("note", 0, "of run " + QByteArray::number(run)));
        Driver driver({scratch.path("logs")});
        const qsizetype onPage = driver.find<CardFrame>().findChildren<QTextEdit*>().size();
        driver.click("Next runs");
        QCOMPARE(driver.find<QTextEdit>().toPlainText(), QString("of run %1").arg(onPage));
        VERIFY_CONTAINS(driver.visibleText(), " of 40");
    }

    void histogramsShowAsRidgesOrBandsAndFlagABadStep()
    {
        const Scratch scratch;
        const double nan = std::numeric_limits<double>::quiet_NaN();
        writeRun(scratch, "a",
                 events::histogram("w", 0, {0, 1, 2}, {5, 5})
                     + events::histogram("w", 10, {nan, nan, nan}, {5, 5})
                     + events::histogram("w", 20, {0, 2, 4}, {5, 5}));
        Driver driver({scratch.path("logs")});
        VERIFY_CONTAINS(driver.visibleText(), "NaN or infinite bounds at step 10");
        auto& ridges = driver.find<PlotWidget>("Histograms of w");
        QTest::mouseClick(&ridges, Qt::LeftButton, {}, ridges.placeOf(1, -1).toPoint());
        QCOMPARE(driver.workspace().cursor.value().step, 0);

        driver.choose("Histograms", "Bands");
        QCOMPARE(driver.find<CurveCard>("w").picture()->curves.at(0).curve->values.at(2), 2);
        QCOMPARE(command({"plot", scratch.path("logs"), "--tag=w", "-o", scratch.path("w.csv")}).status,
                 Done);
        QVERIFY(contentsOf(scratch.path("w.csv")).endsWith("a,w,20,2,4,5\n"));
    }

    void aPanelThatGoesFromUnderThePointerSaysNothingMore()
    {
        const Scratch scratch;
        for (const char* run : {"a", "b"})
            writeRun(scratch, run, events::histogram("w", 0, {0, 1, 2}, {5, 5}));
        Driver driver({scratch.path("logs")});
        const QList<PlotGestures*> panels = driver.find<CardFrame>().findChildren<PlotGestures*>();
        QCOMPARE(panels.size(), 2);
        const QPointer<QWidget> last = qobject_cast<QWidget*>(panels.back()->parent());
        const QSignalSpy left(panels.back(), &PlotGestures::left);
        QTest::mouseMove(driver.window.windowHandle(), last->mapTo(&driver.window, last->rect().center()));
        driver.bench.session.edit([](Workspace& workspace) { workspace.hiddenRuns.insert({"logs", "b"}); });
        driver.settle();
        QVERIFY(!last);
        QCOMPARE(left.count(), 0);
    }

    void textLoadsNothingThatItRefersTo()
    {
        const Scratch scratch;
        const QByteArray picture =
            scratch.write("picture.png", pngOf(QImage(2, 2, QImage::Format_Mono))).toUtf8();
        writeRun(
            scratch, "a",
            events::text("note", 1, "earlier")
                + events::text("note", 2, "# Title\n\n![x](" + picture + ") <img src='" + picture + "'>"));
        Driver driver({scratch.path("logs")});
        const auto& view = driver.find<QTextEdit>("Text of note");
        QCOMPARE(view.document()->firstBlock().text(), "Title");
        VERIFY_CONTAINS(view.toPlainText(), "<img src=");
        QVERIFY(std::ranges::none_of(view.document()->allFormats(), &QTextFormat::isImageFormat));

        QTest::keyClick(&driver.find<QSlider>("Step of note"), Qt::Key_Left);
        driver.settle();
        QCOMPARE(view.toPlainText(), "earlier");
    }

    void everyTextOfOneStepIsShown()
    {
        const Scratch scratch;
        writeRun(scratch, "a", events::text("note", 0, "first") + events::text("note", 0, "a*b*c"));
        const Driver driver({scratch.path("logs")});
        QCOMPARE(driver.find<QTextEdit>().toPlainText(), "first\n\na*b*c");
    }

    /// Were the text dragged away, its run could vanish in the drag's own loop, and the view with it.
    void aDragOverSelectedTextSelectsAnew()
    {
        const Scratch scratch;
        writeRun(scratch, "a", events::text("note", 0, "before chosen after"));
        Driver driver({scratch.path("logs")});
        auto& view = driver.find<QTextEdit>();
        const auto pointAt = [&view](int position) {
            QTextCursor cursor(view.document());
            cursor.setPosition(position);
            return view.cursorRect(cursor).center();
        };

        view.selectAll();
        driver.drag(*view.viewport(), pointAt(7), pointAt(13));
        QCOMPARE(view.textCursor().selectedText(), "chosen");

        QTest::mouseClick(view.viewport(), Qt::LeftButton, Qt::ShiftModifier, pointAt(19));
        QCOMPARE(view.textCursor().selectedText(), "chosen after");
    }

    void aTableOfNumericStringsOpensAsAHeatmap()
    {
        using namespace events;
        const Scratch scratch;
        const QByteArray cells =
            events::field(8, "1.5") + events::field(8, "-20") + events::field(8, "3") + events::field(8, "4");
        writeRun(scratch, "a",
                 summary("table", 0, events::field(8, tensorMessage(7, {2, 2}, cells)) + plugin("text")));
        Driver driver({scratch.path("logs")});
        QCOMPARE(driver.find<QTextEdit>().toPlainText(), "1.5  -20\n  3    4");
        driver.click("Open as a heatmap");
        QCOMPARE(driver.workspace().page, pageName::tensor);
        QCOMPARE(driver.workspace().selection, (TensorAddress{"logs", "a", {}, "table"}));
    }

    void aLoggedTensorOpensOnTheTensorPage()
    {
        const Scratch scratch;
        writeRun(scratch, "a", events::tensor("vertices", 3, {1, 3}, {1, 2, 3}));
        Driver driver({scratch.path("logs")}, pageName::curves);
        VERIFY_CONTAINS(driver.visibleText(), "float32 [1, 3]");
        driver.click("Open as a tensor");
        QCOMPARE(driver.workspace().page, pageName::tensor);
    }

    void soundIsSavedAsItWasLogged()
    {
        using events::raw;
        const Scratch scratch;
        const QByteArray format = raw<qint32>(16) + raw<qint16>(1) + raw<qint16>(1) + raw<qint32>(800)
                                + raw<qint32>(1600) + raw<qint16>(2) + raw<qint16>(16);
        const QByteArray sound = "RIFF" + raw<qint32>(836) + "WAVEfmt " + format + "data" + raw<qint32>(800)
                               + QByteArray(800, 'x');
        writeRun(scratch, "a", events::summary("voice", 0, events::field(6, events::field(4, sound))));
        Driver driver({scratch.path("logs")});
        VERIFY_CONTAINS(driver.visibleText(), "0.5 s, 800 Hz, mono");
        driver.click("Save…");
        auto& dialog = driver.find<QFileDialog>();
        dialog.findChild<QLineEdit*>("fileNameEdit")->setText(scratch.path("voice.wav"));
        QTest::keyClick(&dialog, Qt::Key_Return);
        driver.settle();
        QCOMPARE(contentsOf(scratch.path("voice.wav")), sound);
    }
};

TENSORSCOPE_SUITE(SummariesTest);

} // namespace tensorscope::testing

#include "SummariesTest.moc"
