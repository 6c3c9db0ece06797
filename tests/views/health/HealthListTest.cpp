#include "model/compare/CompareSpec.h"
#include "model/curves/CurveSpec.h"
#include "support/Driver.h"
#include "support/EventWriter.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/health/FindingTree.h"
#include "views/pages/compare/tensors/PairView.h"

#include <QFile>

namespace tensorscope::testing {

class HealthListTest : public QObject {
    Q_OBJECT

private slots:
    void twoClicksLeadFromASpikeToTheChangeThatCausedIt()
    {
        Driver driver({fixture("cases/health/spike")});
        VERIFY_CONTAINS(driver.visibleText(), "Health (1)");

        driver.clickRow(driver.find<FindingTree>(), "train/loss spikes");
        QCOMPARE(driver.workspace().page, pageName::curves);
        QCOMPARE(driver.workspace().cursor.value().step, 730);

        driver.clickRow(driver.find<FindingTree>(), "5.weight");
        const ComparedPair* pair = driver.find<PairView>().shownPair();
        QCOMPARE(pair->name, "5.weight");
        QVERIFY(std::abs(*pair->difference->relativeL2() - 3.576472372839208) < 1e-5);
        QVERIFY(driver.find("B − A").width() > 100);
    }

    void whatChangedHerePicksTheSuspectItself()
    {
        Driver driver({fixture("cases/health/spike")});
        driver.clickRow(driver.find<FindingTree>(), "train/loss spikes");
        driver.clickRow(driver.find<FindingTree>(), "What changed here?");
        QCOMPARE(driver.find<PairView>().shownPair()->name, "5.weight");
        QVERIFY(driver.find<PairView>().shownPair()->unusualness > 20);
    }

    void anExplosionLeadsToItsStep()
    {
        Driver driver({fixture("cases/folders/loss-exploded")});
        driver.clickRow(driver.find<FindingTree>(), "train/loss explodes");
        QCOMPARE(driver.workspace().spec<CurveSpec>().maximised,
                 Card::of(SeriesKind::Scalar, "train/loss").id);
        QCOMPARE(driver.workspace().cursor.value().step, 304);
    }

    void histogramsOfNansAreOneErrorThatLeadsToTheirCard()
    {
        const Scratch scratch;
        const double nan = std::nan("");
        scratch.write("tfevents.1", events::fileHeader() + events::histogram("a", 1, {0, 1}, {5})
                                        + events::histogram("sound", 2, {0, 1}, {5})
                                        + events::histogram("a", 2, {nan, nan}, {5})
                                        + events::histogram("b", 2, {nan, nan}, {0}));
        const CommandResult result = command({"check", scratch.path()});
        QCOMPARE(int(result.status), 1);
        VERIFY_CONTAINS(result.out,
                        "the histogram a is of values with NaN or Inf, first at step 2; also b\n");

        Driver driver({scratch.path()});
        driver.clickRow(driver.find<FindingTree>(), "a holds NaN or Inf");
        QCOMPARE(driver.workspace().spec<CurveSpec>().maximised, Card::of(SeriesKind::Histogram, "a").id);
    }

    void aSoundRunSaysSo() { VERIFY_CONTAINS(Driver({demoPath()}).visibleText(), "No problems found"); }

    void aNanAppearsAsTheRunGrows()
    {
        const Scratch scratch;
        Driver driver(
            {scratch.write("metrics.jsonl", "{\"step\": 1, \"loss\": 2}\n{\"step\": 2, \"loss\": 1}\n")});
        VERIFY_CONTAINS(driver.visibleText(), "No problems found");
        scratch.append("metrics.jsonl", "{\"step\": 3, \"loss\": NaN}\n");
        QTRY_VERIFY_WITH_TIMEOUT(driver.visibleText().contains("Health (1)"), 60'000);
    }

    void findingsPastTheListsEndAreCounted()
    {
        const Scratch scratch;
        const int runs = int(FindingTree::mostListed) + 7;
        for (int run = 0; run < runs; ++run)
            scratch.write(QString("logs/%1/metrics.jsonl").arg(run),
                          "{\"step\": 1, \"loss\": 2}\n{\"step\": 2, \"loss\": NaN}\n");
        Driver driver({scratch.path("logs")});
        VERIFY_CONTAINS(driver.visibleText(), QString("Health (%1)").arg(runs));

        auto& tree = driver.find<FindingTree>();
        QCOMPARE(tree.topLevelItemCount(), int(FindingTree::mostListed) + 1);
        const Workspace before = driver.workspace();
        driver.clickRow(tree, "7 more");
        QVERIFY(driver.workspace() == before);
    }

    void aLargeCheckpointIsReadOnlyWhenAsked()
    {
        // A sparse file, whose first value is NaN.
        const Scratch scratch;
        const QByteArray header =
            QByteArray("{'descr': '<f4', 'fortran_order': False, 'shape': (70000000,), }").leftJustified(117)
            + '\n';
        const QString path = scratch.write("run/large.npy", QByteArray("\x93NUMPY\x01\x00\x76\x00", 10)
                                                                + header + "\xff\xff\xff\x7f");
        QVERIFY(QFile::resize(path, 128 + 4 * 70'000'000));

        Driver driver({scratch.path("run")}, pageName::layers);
        VERIFY_CONTAINS(driver.visibleText(), "read only when you ask");
        driver.click("Check tensors");
        QCOMPARE(driver.find<FindingTree>().topLevelItem(0)->text(0), "large holds NaN or Inf");
    }

    void checkNamesTheSuspectsAndExitsByTheWorstFinding()
    {
        const CommandResult spike = command({"check", fixture("cases/health/spike")});
        QCOMPARE(spike.status, Done);
        VERIFY_CONTAINS(spike.out, "most unusual changes from 600 to 800: 5.weight");

        const Scratch scratch;
        const QString log =
            scratch.write("metrics.jsonl", "{\"step\": 1, \"loss\": 2}\n{\"step\": 2, \"loss\": NaN}\n");
        QCOMPARE(command({"check", log}).status, FoundSomething);
    }

    void aLongTitleKeepsTheEndOfItsNameAndItsFault()
    {
        Driver driver;
        FindingTree tree(driver.bench.context);
        tree.resize(250, 200);
        tree.show();
        const auto pictureOf = [&](const QString& name, const QString& fault) {
            const Finding finding{.name = name, .step = 400, .title = name + ' ' + fault, .message = fault};
            tree.setFindings({&finding, 1});
            return tree.grab().toImage();
        };
        const QImage first = pictureOf("model/encoder/layers/block_1/norm.weight", "holds NaN or Inf");
        QVERIFY(first != pictureOf("model/encoder/layers/block_2/norm.weight", "holds NaN or Inf"));
        QVERIFY(first != pictureOf("model/encoder/layers/block_1/norm.weight", "folds NaN or Inf"));

        const int narrowHeight = tree.visualItemRect(tree.topLevelItem(0)).height();
        tree.resize(600, 200);
        QTRY_VERIFY(tree.visualItemRect(tree.topLevelItem(0)).height() < narrowHeight);
    }
};

TENSORSCOPE_SUITE(HealthListTest);

} // namespace tensorscope::testing

#include "HealthListTest.moc"
