#include "app/window/Documents.h"
#include "app/window/PageArea.h"
#include "app/workbench/HugePages.h"
#include "support/Fixtures.h"
#include "support/LateResults.h"
#include "support/Monkey.h"
#include "support/Suite.h"
#include "support/Trainer.h"
#include "support/Unprivileged.h"
#include "views/pages/PageKinds.h"

#include <QBuffer>
#include <QDirIterator>
#include <QHelpEvent>
#include <QWindow>

#include <sys/prctl.h>

namespace tensorscope::testing {

/// What happens to a window, or to its files, in the middle of its work.
class InterruptionTest : public QObject {
    Q_OBJECT

    static void addPages()
    {
        QTest::addColumn<int>("page");
        for (int page = 0; page < pageNames().size(); ++page)
            QTest::newRow(qPrintable(pageNames()[page])) << page;
    }

    /// Opens the folder, and returns in the middle of the work: once some of its stages have been delivered.
    static void beginWork(Driver& driver, const QString& folder, int page, int stages)
    {
        driver.window.documents().open({folder}, pageNames()[page]);
        for (int stage = 0; stage < stages && !driver.window.isSettled(); ++stage)
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }

    static QStringList filesUnder(const QString& folder)
    {
        QStringList paths;
        for (QDirIterator files(folder, QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
            paths << files.next();
        return paths;
    }

    /// The numbers behind each of the page's figures, whichever was touched last.
    static QByteArray shownData(const Driver& driver)
    {
        QByteArrayList figures;
        for (const FigureRecipe& recipe : driver.page().figures(driver.workspace())) {
            QBuffer data(&figures.emplace_back());
            data.open(QIODevice::WriteOnly);
            for (const DataFile& file : recipe.data) {
                if (!file.isBulky)
                    file.write(data, {});
            }
        }
        std::ranges::sort(figures);
        return figures.join();
    }

    /// All that asks about what is shown, and changes nothing.
    static void lookAround(Driver& driver)
    {
        const auto closeMenu = [] {
            if (QWidget* popup = QApplication::activePopupWidget())
                popup->close();
        };
        // Some of Qt's own menus run a loop until they are closed.
        QTimer closer;
        closer.callOnTimeout(closeMenu);
        closer.start();
        const QWidgetList widgets = driver.window.findChildren<QWidget*>();
        for (const QPointer<QWidget>& widget : QList<QPointer<QWidget>>(widgets.begin(), widgets.end())) {
            if (!widget || !widget->isVisible() || widget->layout() || widget->isWindow())
                continue;
            const QPoint at = widget->rect().center();
            QMouseEvent move(QEvent::MouseMove, at, widget->mapToGlobal(at), Qt::NoButton, {}, {});
            QHelpEvent tip(QEvent::ToolTip, at, widget->mapToGlobal(at));
            QContextMenuEvent menu(QContextMenuEvent::Mouse, at, widget->mapToGlobal(at));
            QApplication::sendEvent(widget, &move);
            QApplication::sendEvent(widget, &tip);
            QApplication::sendEvent(widget, &menu);
            closeMenu();
        }
        QApplication::setActiveWindow(&driver.window);
        QTest::keyClick(&driver.window, Qt::Key_C, Qt::ControlModifier);
    }

private slots:
    void aClickOnTheHeelsOfAChangeFindsThePageUpToDate_data() { addPages(); }
    void aClickOnTheHeelsOfAChangeFindsThePageUpToDate()
    {
        QFETCH(int, page);
        Driver driver({demoPath()}, pageNames()[page == 0 ? 1 : 0]);
        turnTo(driver.bench.context, pageNames()[page]);
        QVERIFY(driver.page().hasRefreshPending());

        // Unlike QTest's clicks, these leave the event loop no turn.
        const QPoint at = driver.page().mapTo(&driver.window, driver.page().rect().center());
        for (const QEvent::Type type : {QEvent::MouseButtonPress, QEvent::MouseButtonRelease}) {
            QMouseEvent click(type, at, driver.window.mapToGlobal(at), Qt::RightButton,
                              type == QEvent::MouseButtonPress ? Qt::RightButton : Qt::NoButton, {});
            QApplication::sendEvent(driver.window.windowHandle(), &click);
        }
        QVERIFY(!driver.page().hasRefreshPending());
    }

    void aPageCanBeLookedOverBeforeItsResultsCome_data()
    {
        QTest::addColumn<QString>("picture");
        for (const QFileInfo& picture : QDir(fixture("../../docs/images")).entryInfoList({"*.tscope"}))
            QTest::newRow(qPrintable(picture.baseName())) << picture.filePath();
    }

    void aPageCanBeLookedOverBeforeItsResultsCome()
    {
        QFETCH(QString, picture);
        Driver driver;
        {
            LateResults results;
            driver.window.documents().open({picture});
            for (int stage = 0; stage < 8; ++stage) {
                QVERIFY(QTest::qWaitFor([&] { return results.waiting() > 0 || driver.window.isSettled(); },
                                        300'000));
                lookAround(driver);
                results.letThrough(results.waiting());
                QApplication::processEvents();
            }
        }
        driver.settle();
        QVERIFY(shownData(driver) == shownData(Driver({picture})));
    }

    void closingOrQuittingLeavesNothingBehind_data() { addPages(); }
    void closingOrQuittingLeavesNothingBehind()
    {
        QFETCH(int, page);
        for (const int stages : {0, 1, 2, 4, 7, 12}) {
            std::weak_ptr<const Source> source;
            {
                Driver driver;
                beginWork(driver, demoPath(), page, stages);
                driver.window.documents().closeAll();
                driver.settle();
                QVERIFY(driver.bench.store.snapshot().sources.empty());
                VERIFY_CONTAINS(driver.visibleText(), "Drop a log folder");

                beginWork(driver, demoPath(), page, stages);
                source = driver.bench.store.snapshot().sources.front();
            }
            QVERIFY(source.expired());
        }
    }

    void aClosedSourceLeavesMemory_data()
    {
        QTest::addColumn<QString>("picture");
        QTest::addColumn<bool>("keepsAnother");
        const QDir pictures(fixture("../../docs/images"));
        QTest::newRow("the last source") << pictures.filePath("curves.tscope") << false;
        for (const QFileInfo& picture : pictures.entryInfoList({"*.tscope"}))
            QTest::newRow(qPrintable(picture.baseName())) << picture.filePath() << true;
    }

    void aClosedSourceLeavesMemory()
    {
        QFETCH(QString, picture);
        QFETCH(bool, keepsAnother);
        const Scratch scratch;
        Driver driver({picture});
        const QString page = driver.workspace().page;
        for (const QString& name : pageNames() + QStringList{page}) {
            turnTo(driver.bench.context, name);
            driver.settle();
        }
        std::vector<std::weak_ptr<const Run>> runs;
        for (const RunEntry& entry : driver.bench.store.snapshot().runs())
            runs.emplace_back(entry.run);
        QVERIFY(!runs.empty());

        const std::vector<SourceSpec> shown = driver.workspace().sources;
        driver.bench.session.edit([&](Workspace& workspace) {
            if (keepsAnother)
                workspace.openSource(scratch.write("other.csv", "step,loss\n1,2\n2,1\n"));
            for (const SourceSpec& source : shown)
                workspace.closeSource(source.name);
        });
        driver.settle();
        QTRY_VERIFY_WITH_TIMEOUT(std::ranges::all_of(runs, &std::weak_ptr<const Run>::expired), 60'000);

        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(driver.workspace().page, page);
        QVERIFY(!driver.page().figures(driver.workspace()).empty());
    }

    void thePagesInViewOutliveAnotherSource()
    {
        const Scratch scratch;
        Driver driver({demoPath(), scratch.write("other.csv", "step,loss\n1,2\n2,1\n")}, pageName::curves);
        const QPointer<Page> curves = &driver.page();
        pinPage(driver.bench.context, pageName::curves);
        driver.clickTab("Layers");
        const QPointer<Page> layers = &driver.page();
        driver.bench.session.edit([](Workspace& workspace) { workspace.closeSource("other.csv"); });
        driver.settle();
        QCOMPARE(driver.workspace().sources.size(), 1U);
        QVERIFY(curves && curves->isVisible() && layers && layers->isVisible());
    }

    void filesThatAreHarmedAndPutBackShowAsBefore_data() { addPages(); }
    void filesThatAreHarmedAndPutBackShowAsBefore()
    {
        QFETCH(int, page);
        const std::array<std::function<void(const QString&)>, 4> harms{
            [](const QString& path) { QFile::remove(path); },
            [](const QString& path) { QFile::resize(path, QFileInfo(path).size() / 2); },
            [](const QString& path) { QFile::setPermissions(path, {}); },
            [](const QString& path) { writeFile(path, QByteArray(QFileInfo(path).size(), 'x')); },
        };
        std::map<QString, QByteArray> demo;
        for (const QString& path : filesUnder(demoPath()))
            demo[QDir(demoPath()).relativeFilePath(path)] = contentsOf(path);
        const QByteArray expected = shownData(Driver({demoPath()}, pageNames()[page]));
        QVERIFY(!expected.isEmpty());

        const Unprivileged user;
        const Scratch scratch;
        const auto putBack = [&] {
            for (const auto& [name, bytes] : demo) {
                QFile::setPermissions(scratch.path("demo/" + name), QFile::ReadOwner | QFile::WriteOwner);
                scratch.write("demo/" + name, bytes);
            }
        };
        putBack();
        int stages = 2;
        for (const auto& harm : harms) {
            Driver driver;
            beginWork(driver, scratch.path("demo"), page, stages++);
            std::ranges::for_each(filesUnder(scratch.path()), harm);
            driver.press(Qt::Key_F5);
            putBack();
            driver.press(Qt::Key_F5);
            QVERIFY(driver.bench.store.snapshot().sources.front()->problems.empty());
            QVERIFY(shownData(driver) == expected);
        }
    }

    void hugePagesEndWithTheLastLoad()
    {
        const auto areAllowed = [] { return ::prctl(PR_GET_THP_DISABLE, 0UL, 0UL, 0UL, 0UL) == 0; };
        {
            const HugePages anotherLoad;
            const Driver driver({demoPath()});
            QVERIFY(areAllowed());
        }
        ::prctl(PR_SET_THP_DISABLE, 0UL, 0UL, 0UL, 0UL);
        const Driver driver({demoPath()});
        QVERIFY(!areAllowed());
    }

    void randomClicksOnALiveRunLeaveTheWindowWorking()
    {
        const Scratch folder;
        Driver driver({folder.path()});
        {
            const Trainer trainer(folder);
            Monkey monkey(driver, folder.path(), 1);
            for (int action = 0; action < 400; ++action) {
                monkey.act();
                QTest::qWait(5);
            }
            monkey.tidyUp();
        }
        driver.bench.session.reset({});
        driver.window.documents().open({demoPath()}, pageName::layers);
        driver.settle();
        QVERIFY(shownData(driver) == shownData(Driver({demoPath()}, pageName::layers)));
    }
};

TENSORSCOPE_SUITE(InterruptionTest);

} // namespace tensorscope::testing

#include "InterruptionTest.moc"
