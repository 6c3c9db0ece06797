#include "FigureCommands.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/pages/compare/drift/DriftView.h"
#include "views/pages/compare/tensors/PairTableView.h"
#include "views/pages/compare/tensors/PairView.h"
#include "views/slice/SlicePane.h"

#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>

namespace tensorscope::testing {
namespace {

QStringList fineTunePaths()
{
    return {fixture("cases/torch/diff-fine-tune/pretrained.pt"),
            fixture("cases/torch/diff-fine-tune/fine_tuned.pt")};
}

QStringList topRows(const Driver& driver)
{
    const QAbstractItemModel& model = *driver.find<PairTableView>().model();
    QStringList names;
    for (int row = 0; row < model.rowCount(); ++row)
        names << model.index(row, 0).data().toString();
    return names;
}

const Comparison& shownComparison(const Driver& driver)
{
    return *driver.find<PairTableView>().table().comparison;
}

} // namespace

class ComparePageTest : public QObject {
    Q_OBJECT

private slots:
    void selectedRowsAreCopiedAlsoAfterASort()
    {
        Driver driver(fineTunePaths(), pageName::compare);
        auto& table = driver.find<PairTableView>();
        driver.clickRow(table, topRows(driver).first());
        table.selectAll();
        driver.bench.session.editSpec<CompareSpec>(
            [](CompareSpec& spec) { spec.sortColumn = CompareColumn::Name; });
        driver.settle();
        driver.press(Qt::Key_C, Qt::ControlModifier);

        QStringList copied;
        for (const QString& line : QApplication::clipboard()->text().split('\n', Qt::SkipEmptyParts))
            copied << line.section('\t', 0, 0);
        QStringList names = topRows(driver);
        copied.sort();
        names.sort();
        QCOMPARE(copied, names);
    }

    void twoFilesOpenOnTheirComparison()
    {
        const Driver driver(fineTunePaths());
        QCOMPARE(driver.workspace().page, pageName::compare);
        VERIFY_CONTAINS(driver.visibleText(),
                        "skip 1 (head.bias), leave 1 unset (temperature) and fail on 1 (head.weight is");
        QCOMPARE(driver.find<PairView>().shownPair()->name, topRows(driver).front());
    }

    void theTableSortsFiltersAndRollsUp()
    {
        Driver driver(fineTunePaths());
        auto& table = driver.find<PairTableView>();
        QTest::mouseClick(table.header()->viewport(), Qt::LeftButton, {}, QPoint(20, 8));
        driver.settle();
        QVERIFY(std::ranges::is_sorted(topRows(driver), NaturalOrder()));

        driver.type("Filter tensors", "stem");
        QCOMPARE(topRows(driver), QStringList({"stem.bias", "stem.weight"}));
        driver.click("Roll up by scope");
        QCOMPARE(topRows(driver), QStringList{"stem"});
    }

    void aRenameRulePairsWhatWasLeftOver()
    {
        Driver driver(fineTunePaths());
        driver.type("Rename", "head.bias");
        VERIFY_CONTAINS(driver.visibleText(), "write OLD=NEW");
        driver.type("Rename", "head.bias=temperature");
        QCOMPARE(shownComparison(driver).find("head.bias")->b->name, "temperature");
    }

    void thePanesShareAScaleAZoomAndACursor()
    {
        Driver driver({fixture("cases/health/spike")}, pageName::compare);
        driver.clickRow(driver.find<PairTableView>(), "5.weight");
        auto& a = driver.find<HeatmapPane>("A");
        auto& change = driver.find<HeatmapPane>("B − A");
        QVERIFY(a.scene()->colors == driver.find<HeatmapPane>("B").scene()->colors);

        const auto pitchOf = [](const HeatmapPane& pane) {
            return (pane.positionOf({0, 1, 1}) - pane.positionOf({})).x();
        };
        const double unzoomed = pitchOf(a);
        driver.click("Go to the largest change");
        QVERIFY(pitchOf(a) > unzoomed);
        QCOMPARE(pitchOf(change), pitchOf(a));

        const Shape mark = *driver.workspace().spec<PairLook>().framing.mark;
        const Statistics& changes = change.scene()->heatmap->statistics();
        const double marked = change.scene()->heatmap->arranged().tensor().textAt(mark).toDouble();
        QCOMPARE(std::abs(marked), double(std::max(-changes.min, changes.max)));
        driver.hover(a, a.positionOf({0, mark[0], mark[1]}).toPoint());
        VERIFY_CONTAINS(driver.visibleText(),
                        "B − A = " + change.scene()->heatmap->arranged().tensor().textAt(mark));
    }

    void aKeyFlipsBetweenTheSides()
    {
        Driver driver(fineTunePaths());
        driver.clickRow(driver.find<PairTableView>(), "stem.weight");
        driver.find<PairTableView>().setFocus();
        for (const char* side : {"A", "B", "A"}) {
            driver.press(Qt::Key_X);
            QCOMPARE(driver.find<HeatmapPane>().scene()->title, side);
        }
    }

    void theSidesFollowTheCursorUntilTheyArePinned()
    {
        Driver driver({fixture("cases/health/spike")}, pageName::compare);
        QCOMPARE(shownComparison(driver).stepA, std::optional<Step>(1000));
        driver.bench.session.edit([](Workspace& workspace) { workspace.cursor = Moment{450}; });
        driver.settle();
        QCOMPARE(shownComparison(driver).stepA, std::optional<Step>(400));
        QCOMPARE(shownComparison(driver).stepB, std::optional<Step>(600));

        driver.choose("Step of A", "200");
        driver.click("Swap A and B");
        QCOMPARE(shownComparison(driver).stepB, std::optional<Step>(200));
    }

    void aCellOfTheDriftMapOpensItsComparison()
    {
        Driver driver({fixture("cases/health/spike")}, pageName::compare);
        driver.clickTab("Drift");
        auto& map = driver.find<DriftView>();
        QTest::mouseClick(&map, Qt::LeftButton, {}, map.cellRect("3.bias", 600).center().toPoint());
        driver.settle();
        QCOMPARE(driver.find<PairView>().shownPair()->name, "3.bias");
        QCOMPARE(shownComparison(driver).stepA, std::optional<Step>(400));
    }

    void aRewrittenFileGivesANoticeAndFreshNumbers()
    {
        const Scratch scratch;
        const QStringList paths = fineTunePaths();
        const Driver driver({paths[0], scratch.copy(paths[1], "latest.pt")});
        QVERIFY(shownComparison(driver).differs());
        scratch.write("latest.pt", contentsOf(paths[0]));
        QTRY_VERIFY_WITH_TIMEOUT(driver.visibleText().contains("would load every tensor"), 60'000);
        QVERIFY(!shownComparison(driver).differs());
        VERIFY_CONTAINS(driver.visibleText(), "rewritten");
    }

    void twoNerfsAreComparedAsSlices()
    {
        Driver driver(
            {demoPath("toys_slow/model_fine_002400.npy"), demoPath("toys_fast/model_fine_002400.npy")});
        driver.bench.session.editSpec<DensitySpec>([](DensitySpec& spec) { spec.resolution = 24; });
        driver.clickTab("NeRFs");
        driver.choose("Slice across", "y");
        const auto middleOf = [&](const QString& pane) {
            const nerf::Samples& samples = *driver.find<nerf::SlicePane>(pane).picture()->samples;
            return samples
                .values[samples.grid.indexOf({samples.grid.counts[0] / 2, samples.grid.counts[1] / 2, 0})];
        };
        QCOMPARE(driver.find<nerf::SlicePane>("A").view().plane.axis(), std::optional(1));
        QVERIFY(driver.find<nerf::SlicePane>("B − A").picture()->samples->range.size() > 0);
        QCOMPARE(middleOf("B − A"), middleOf("B") - middleOf("A"));
        checkCommandMakesTheFigure(driver);
    }

    void cancelledSlicesComeBackWithTheNextChoice()
    {
        Driver driver(
            {demoPath("toys_slow/model_fine_002400.npy"), demoPath("toys_fast/model_fine_002400.npy")});
        driver.bench.session.editSpec<DensitySpec>([](DensitySpec& spec) { spec.resolution = 24; });
        driver.clickTab("NeRFs");
        Activity& activity = driver.bench.activity;
        connect(&activity, &Activity::busyChanged, &activity, &Activity::cancelAll,
                Qt::ConnectionType(Qt::QueuedConnection | Qt::SingleShotConnection));
        driver.choose("Slice across", "y");
        VERIFY_CONTAINS(driver.visibleText(), "Cancelled");

        driver.choose("Slice across", "x");
        QVERIFY(!driver.visibleText().contains("Cancelled"));
        QVERIFY(driver.find<nerf::SlicePane>("B − A").picture());
    }

    void oneFileSaysWhatIsMissing()
    {
        VERIFY_CONTAINS(Driver({fineTunePaths()[0]}, pageName::compare).visibleText(), "Comparing takes two");
    }

    void eachFiguresCommandMakesThatFigure()
    {
        Driver driver({demoPath()}, pageName::compare);
        driver.clickRow(driver.find<PairTableView>(), "model/2");
        driver.click("Go to the largest change");
        driver.choose("Colours", "Magma");
        for (const char* tab : {"Heatmaps", "Flip", "Histograms", "Drift"}) {
            driver.clickTab(tab);
            checkCommandMakesTheFigure(driver);
        }
        driver.type("Filter tensors", "fine");
        driver.choose("Curve", "psnr");
        checkCommandMakesTheFigure(driver);
    }
};

TENSORSCOPE_SUITE(ComparePageTest);

} // namespace tensorscope::testing

#include "ComparePageTest.moc"
