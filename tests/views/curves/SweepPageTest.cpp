#include "CurveLogs.h"
#include "app/files/WorkspaceFile.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/export/FigureFile.h"
#include "views/pages/curves/CurveCard.h"
#include "views/pages/curves/sweep/ParallelAxes.h"
#include "views/pages/curves/sweep/SweepFigure.h"
#include "views/pages/curves/sweep/SweepPane.h"

#include <QClipboard>
#include <QHeaderView>
#include <QTreeView>

namespace tensorscope::testing {

class SweepPageTest : public QObject {
    Q_OBJECT

    static void clickEntry(Driver& driver, const QString& text)
    {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        const QList<QAction*> actions = menu ? menu->actions() : QList<QAction*>();
        const auto action = std::ranges::find(actions, text, &QAction::text);
        if (action == actions.end())
            throw Error("no menu entry is " + text);
        clickAction(*menu, *action);
        driver.settle();
    }

    static QString curvesOf(const Driver& driver, const QString& tag)
    {
        QStringList labels;
        for (const DrawnCurve& drawn : driver.find<CurveCard>(tag).picture()->curves)
            labels << drawn.label;
        return labels.join(' ');
    }

    static QModelIndex rowOfRun(const Driver& driver, int run)
    {
        const QAbstractItemModel& model = *driver.find<QTreeView>("Sources").model();
        return model.index(run, 0, model.index(0, 0));
    }

private slots:
    void theMouseAloneMakesALatexTableThatItsCommandRebuilds()
    {
        const Scratch scratch;
        Driver driver({fixture("runs/trainer-sweep")});
        driver.clickTab("Runs");
        driver.click("Choose what to group by");
        clickEntry(driver, "All but the seed");
        driver.choose("Values", "Best");
        driver.click("Choose tags");
        clickEntry(driver, "eval/f1");
        auto& table = driver.find<RunTableView>();
        QHeaderView& header = *table.horizontalHeader();
        QTest::mouseClick(header.viewport(), Qt::LeftButton, {}, {header.sectionViewportPosition(4) + 20, 8});
        driver.settle();
        QCOMPARE(table.model()->index(0, 4).data(), "0.905 ± 0.018");

        driver.click("Export…");
        driver.choose("Format", "LaTeX (.tex)");
        VERIFY_CONTAINS(driver.find<QWidget>("Preview").accessibleDescription(), "\\toprule");
        driver.click("Copy as Command");
        const QString line = QApplication::clipboard()->text();
        driver.type("File", scratch.path("window.tex"));
        const QString latex = contentsOf(scratch.path("window.tex"));
        VERIFY_CONTAINS(latex, "0.02 & 2 & \\textbf{\\boldmath 0.688 $\\pm$ 0.066} & \\textbf{\\boldmath "
                               "0.905 $\\pm$ 0.018} \\\\\n0.005 & 2 & 0.547");
        QVERIFY2(!line.contains("--run") && !line.contains("--colors"), qPrintable(line));
        QCOMPARE(commandFromShellLine(line.section(" -o ", 0, 0) + " -o " + scratch.path("command.tex")).err,
                 "");
        QCOMPARE(contentsOf(scratch.path("command.tex")), latex.toUtf8());
    }

    void aBrushChoosesRunsEverywhereAndIsOneStepToUndo()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        driver.clickTab("Runs");
        driver.clickTab("Parallel coordinates");
        auto& plot = driver.find<SweepPlot>();
        const auto pointOf = [&](std::size_t axis, double place) {
            return ParallelAxes(*plot.chart(), plot.area()).pointOf(axis, place).toPoint();
        };
        QTest::mousePress(&plot, Qt::LeftButton, {}, pointOf(0, 0.7));
        for (const double place : {0.5, 0.01}) {
            QMouseEvent move(QEvent::MouseMove, pointOf(0, place), QPoint(), Qt::NoButton, Qt::LeftButton,
                             {});
            QApplication::sendEvent(&plot, &move);
        }
        QTest::mouseRelease(&plot, Qt::LeftButton, {}, pointOf(0, 0.01));
        driver.settle();
        QCOMPARE(curvesOf(driver, "loss"), "a b");
        QCOMPARE(rowOfRun(driver, 2).data(Qt::CheckStateRole), Qt::Unchecked);
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(curvesOf(driver, "loss"), "a b c");
        driver.press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);

        driver.drag(plot, pointOf(2, 0.3), pointOf(2, 0.99));
        QCOMPARE(curvesOf(driver, "loss"), "b");
        QTest::mouseClick(&plot, Qt::LeftButton, {}, pointOf(0, 0.9));
        driver.settle();
        QCOMPARE(curvesOf(driver, "loss"), "b c");
        driver.clickTab("Table");
        QCOMPARE(driver.find<RunTableView>().selectionModel()->selectedRows().size(), 2);
    }

    void aBoxInTheScatterChartChoosesItsRuns()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        driver.clickTab("Runs");
        auto& table = driver.find<RunTableView>();
        driver.chooseFromMenu(*table.viewport(), table.visualRect(table.model()->index(0, 1)).center(),
                              "Plot results against lr");
        auto& plot = driver.find<SweepPlot>();
        const QPoint point = scatterPoint(*plot.chart(), 1, plot.area(1), 2).toPoint();
        driver.drag(plot, point + QPoint(-20, 20), point + QPoint(5, -5));
        QCOMPARE(curvesOf(driver, "loss"), "c");
    }

    void aSavedWorkspaceAndTheCommandsMakeTheWindowsFigures_data()
    {
        QTest::addColumn<QString>("view");
        QTest::addColumn<QString>("group");
        QTest::newRow("parallel") << "Parallel coordinates"
                                  << "";
        QTest::newRow("scatter") << "Scatter"
                                 << "lr";
    }

    void aSavedWorkspaceAndTheCommandsMakeTheWindowsFigures()
    {
        QFETCH(const QString, view);
        QFETCH(const QString, group);
        const Scratch scratch;
        writeRun(scratch, "d",
                 events::hparam("lr", 4) + scalarEvents("loss", 3, [](int step) { return step; }));
        Driver driver({writeSweep(scratch)});
        driver.clickTab("Runs");
        driver.clickTab(view);
        driver.type("Where", "lr < 1");
        driver.type("Group by", group);
        driver.bench.session.edit([&](Workspace& workspace) {
            workspace.runLabels[{"logs", "c"}] = "ours = best";
            workspace.chosenColors[{"logs", "b"}] = 6;
            auto spec = workspace.spec<CurveSpec>();
            spec.derived = QStringList{"unused={acc}", "ppl=exp({loss}/10)"};
            spec.tableTags = QStringList{"ppl"};
            workspace.setSpec(spec);
        });
        driver.settle();
        writeWorkspace(scratch.path("a.tscope"), driver.workspace(), {});
        QCOMPARE(readWorkspace(scratch.path("a.tscope")), driver.workspace());

        const std::vector<FigureRecipe> recipes = driver.page().figures(driver.workspace());
        QCOMPARE(recipes.size(), 3U);
        for (const FigureRecipe& recipe : {recipes.front(), recipes.back()}) {
            const CommandResult result = command(recipe.command + QStringList{"-o", scratch.path("out.png")});
            QVERIFY2(result.status == Done, qPrintable(result.err));
            const FigureStyle style = FigureOptions().style();
            QCOMPARE(QImage(scratch.path("out.png")).convertToFormat(QImage::Format_RGB32),
                     draftImage(recipe.prepare(style, {}), style).finished());
        }
    }

    void aCellsMenuFiltersAndAHiddenSeedLeavesItsGroupsMean()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        driver.clickTab("Runs");
        auto& table = driver.find<RunTableView>();
        const auto chooseOnRate = [&](const QString& entry) {
            driver.chooseFromMenu(*table.viewport(), table.visualRect(table.model()->index(0, 1)).center(),
                                  entry);
        };
        chooseOnRate("Keep only lr == 0.25");
        QCOMPARE(curvesOf(driver, "loss"), "a b");
        chooseOnRate("Group by lr");
        QCOMPARE(table.model()->index(0, 5).data(), "10.0 ± 7.1");
        driver.bench.session.edit([](Workspace& workspace) { workspace.hiddenRuns.insert({"logs", "b"}); });
        driver.settle();
        QCOMPARE(table.model()->index(0, 5).data(), "5");

        driver.type("Where", "rl < 1");
        VERIFY_CONTAINS(driver.visibleText(), "the nearest: \"lr\"");
    }

    void aCurveIsDerivedChangedAndRemovedFromItsCard()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        const auto lastOf = [&](const QString& tag) {
            return driver.find<CurveCard>(tag).picture()->curves.at(0).curve->values.at(100);
        };
        driver.chooseFromMenu(driver.find<CurveCard>("loss"), {5, 5}, "Derive a curve");
        driver.type("Formula", "sq = {los}^2");
        VERIFY_CONTAINS(driver.visibleText(), "the nearest: \"loss\"");
        driver.type("Formula", "sq = {loss}^2");
        QCOMPARE(lastOf("sq"), 25.0);

        driver.chooseFromMenu(driver.find<CurveCard>("sq"), {5, 5}, "Change the formula");
        driver.type("Formula", "sq = {loss}^2 + {acc}");
        QCOMPARE(lastOf("sq"), 26.0);
        driver.chooseFromMenu(driver.find<CurveCard>("sq"), {5, 5}, "Remove this derived curve");
        VERIFY_CONTAINS(errorOf([&] { driver.find<CurveCard>("sq"); }), "no visible widget");
    }

    void theTreeRenamesColoursAndHidesRuns()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        auto& tree = driver.find<QTreeView>("Sources");
        const auto chooseOnRun = [&](const QString& run, const QString& entry) {
            driver.chooseFromMenu(*tree.viewport(), rowCentre(tree, run), entry);
        };
        // Without a display, a menu that closes takes the focus from the editor that it has opened.
        driver.clickRow(tree, "b");
        tree.setFocus();
        driver.press(Qt::Key_F2);
        auto* editor = tree.findChild<QLineEdit*>();
        QVERIFY(editor);
        QTest::keyClicks(editor, "ours");
        QTest::keyClick(editor, Qt::Key_Return);
        QTRY_COMPARE(rowOfRun(driver, 1).data(), "ours");
        driver.settle();
        QCOMPARE(curvesOf(driver, "loss"), "a ours c");

        chooseOnRun("ours", "Colour");
        QTRY_VERIFY(qobject_cast<QMenu*>(QApplication::activePopupWidget())->title() == "Colour");
        clickEntry(driver, "Red");
        QCOMPARE(driver.find<CurveCard>("loss").picture()->curves.at(1).color, 5);
        driver.type("Filter runs", "^our|c");
        QCOMPARE(curvesOf(driver, "loss"), "ours c");

        chooseOnRun("a", "Hide All Runs");
        VERIFY_CONTAINS(driver.visibleText(), "No runs are shown");
        chooseOnRun("a", "Show All Runs");
        QCOMPARE(curvesOf(driver, "loss"), "ours c");
    }

    void theTreesBoxesHaveTheirGroupsColours()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        auto& tree = driver.find<QTreeView>("Sources");
        const auto hasColor = [&](int run, int color) {
            const QImage row = tree.viewport()
                                   ->grab(tree.visualRect(rowOfRun(driver, run)))
                                   .toImage()
                                   .convertToFormat(QImage::Format_RGB32);
            const std::span pixels(reinterpret_cast<const QRgb*>(row.constBits()), row.sizeInBytes() / 4);
            return std::ranges::count(pixels, Theme::of(&tree).runColor(color).rgb()) > 20;
        };
        QVERIFY(hasColor(1, 1) && hasColor(2, 2));
        driver.type("Group by", "lr");
        QVERIFY(hasColor(1, 0) && hasColor(2, 1));
    }
};

TENSORSCOPE_SUITE(SweepPageTest);

} // namespace tensorscope::testing

#include "SweepPageTest.moc"
