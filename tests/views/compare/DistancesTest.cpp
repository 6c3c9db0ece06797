#include "FigureCommands.h"
#include "support/Suite.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/pages/compare/distances/DistancesView.h"
#include "views/pages/compare/tensors/PairTableView.h"
#include "views/slice/SlicePane.h"

#include <QJsonDocument>

namespace tensorscope::testing {
namespace {

QStringList threeModels()
{
    return {fixture("hot-block/run/checkpoint-100/model.safetensors"),
            fixture("hot-block/run/checkpoint-300/model.safetensors"),
            fixture("hot-block/run/checkpoint-500/model.safetensors")};
}

QJsonDocument trainedFacts()
{
    return QJsonDocument::fromJson(contentsOf(fixture("hot-block/expected.json")));
}

} // namespace

class DistancesTest : public QObject {
    Q_OBJECT

private slots:
    void theMatrixIsNumPysOverTheWeightsAlone()
    {
        const QString run = fixture("hot-block/run");
        for (const QStringList& words :
             {threeModels(), QStringList{run, run, run, "--steps=100,300,500"},
              QStringList{run, run, run, "--step=300", "--step-a=100", "--side=C:step=500"}}) {
            const CommandResult result = command(QStringList{"diff", "--json"} + words);
            QCOMPARE(result.status, FoundSomething);
            QCOMPARE(result.json()["paths"].toArray(), QJsonArray::fromStringList(words.mid(0, 3)));
            for (int cell = 0; cell < 9; ++cell) {
                QCOMPARE(float(result.json().value("rel_l2")[cell / 3][cell % 3].toDouble(-1)),
                         float(trainedFacts()["run"]["distances"][cell / 3][cell % 3].toDouble()));
            }
        }
    }

    void theExitAndTheWarningsSayWhatWasCompared()
    {
        const QString model = threeModels().front();
        QCOMPARE(command({"diff", model, model, model}).status, Done);
        const CommandResult unlike =
            command({"diff", model, model, fixture("hot-block/average.pt"), "--json"});
        QCOMPARE(unlike.status, FoundSomething);
        QVERIFY(unlike.json().value("rel_l2")[0][2].isNull());
        VERIFY_CONTAINS(unlike.err, "no partner");
        VERIFY_CONTAINS(command({"diff", model, model, model, "--side=D:step=1"}).err, "no side from A to C");
        VERIFY_CONTAINS(command({"diff", model, model, model, "--steps=1,2"}).err, "each of the 3 paths");
        VERIFY_CONTAINS(command(QStringList{"diff"} + QStringList(27, model)).err, "at most 26");
    }

    void threeFilesOpenSideBySideWithOneScaleAndCursor()
    {
        Driver driver(threeModels());
        driver.choose("Side by side", "lm_head.weight");
        auto& a = driver.find<HeatmapPane>("A");
        auto& c = driver.find<HeatmapPane>("C");
        QVERIFY(a.scene()->colors == c.scene()->colors);
        driver.hover(a, a.positionOf({0, 2, 3}).toPoint());
        VERIFY_CONTAINS(driver.visibleText(),
                        "C = "
                            + command({"dump", threeModels()[2], "lm_head.weight", "--slice=2,3"})
                                  .out.trimmed()
                                  .section('\n', -1));
        checkCommandMakesTheFigure(driver, 0);
        driver.type("Slice", "4:12");
        QCOMPARE(c.scene()->heatmap->arranged().rows(), 8);
        checkCommandMakesTheFigure(driver, 1);
    }

    void sidesAreAddedComparedAndRemoved()
    {
        Driver driver({fixture("hot-block/run")}, pageName::compare);
        const auto steps = [&] {
            std::vector<Step> shown;
            for (const Side& side : resolveAllSides(driver.bench.store.snapshot(), driver.workspace()))
                shown.push_back(*side.step);
            return shown;
        };
        driver.click("Add a side");
        driver.click("Add a side");
        driver.choose("Step of D", "300");
        QCOMPARE(steps(), std::vector<Step>({400, 500, 100, 300}));
        checkCommandMakesTheFigure(driver);

        QTest::mouseClick(&driver.find("Distances"), Qt::LeftButton, {},
                          driver.find<DistancesView>().cellRect(2, 1).center().toPoint());
        driver.settle();
        QCOMPARE(driver.find<PairTableView>().table().comparison->stepA, std::optional<Step>(100));
        driver.clickTab("All");
        driver.click("Remove C");
        QCOMPARE(steps(), std::vector<Step>({100, 500, 300}));
    }

    void nerfsShowOneSliceEach()
    {
        Driver driver({demoPath("toys_fast")}, pageName::compare);
        driver.bench.session.editSpec<DensitySpec>([](DensitySpec& spec) { spec.resolution = 24; });
        driver.click("Add a side");
        driver.choose("Side by side", "Density");
        driver.choose("Slice across", "y");
        const auto& c = driver.find<nerf::SlicePane>("C");
        QCOMPARE(c.view().plane.axis(), std::optional(1));
        QVERIFY(c.picture()->samples->values != driver.find<nerf::SlicePane>("B").picture()->samples->values);
        checkCommandMakesTheFigure(driver, 1);
    }

    void aModelAndItsAverageCompareInTwoClicks()
    {
        const QString file = fixture("hot-block/average.pt");
        Driver driver({file});
        driver.clickTab("Compare");
        driver.click("Compare model with ema");
        const Comparison& comparison = *driver.find<PairTableView>().table().comparison;
        for (const QString name : {"0.weight", "3.bias"})
            QCOMPARE(float(*comparison.pairNamed(name).difference->relativeL2()),
                     float(trainedFacts()["average"]["rel_l2"][name].toDouble()));
        checkCommandMakesTheFigure(driver);
        VERIFY_CONTAINS(command({"diff", file, file, "--scope-a=model", "--scope-b=emma"}).err,
                        "the nearest: \"ema\"");
    }
};

TENSORSCOPE_SUITE(DistancesTest);

} // namespace tensorscope::testing

#include "DistancesTest.moc"
