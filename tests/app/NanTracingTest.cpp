#include "app/files/WorkspaceFile.h"
#include "app/window/StepBar.h"
#include "model/compare/CompareSpec.h"
#include "support/Driver.h"
#include "support/Reading.h"
#include "support/Suite.h"
#include "views/health/FindingTree.h"
#include "views/pages/compare/ComparePage.h"
#include "views/pages/compare/tensors/PairView.h"

#include <QFile>
#include <QLineEdit>

#include <cmath>

namespace tensorscope::testing {

/// From a NaN in the loss to where it began, in runs that hold both checkpoints and captured activations.
class NanTracingTest : public QObject {
    Q_OBJECT

    static QString kerasRun() { return fixture("runs/keras-blowup"); }

    static QJsonObject findingNamed(const QString& folder, const QString& name)
    {
        for (const auto& finding : command({"check", folder, "--json"}).json()["findings"].toArray()) {
            if (finding.toObject()["name"] == name)
                return finding.toObject();
        }
        return {};
    }

    /// Written as the capture module does: each step's layers in the model's order, a millisecond apart.
    static void capture(const Scratch& scratch, const QString& layer, int place, int step, float value)
    {
        const QByteArray header = "{'descr': '<f4', 'fortran_order': False, 'shape': (1,), }";
        const QByteArray bytes(reinterpret_cast<const char*>(&value), sizeof value);
        QFile file(scratch.write(QString("%1/step_%2.npy").arg(layer).arg(step), npyFile(header, bytes)));
        QVERIFY(file.open(QIODevice::ReadWrite));
        QVERIFY(file.setFileTime(QDateTime::fromMSecsSinceEpoch(1000 * step + place),
                                 QFile::FileModificationTime));
    }

private slots:
    void aKerasEpochLeadsToTheCheckpointThatItSaved_data()
    {
        QTest::addColumn<QString>("run");
        QTest::addColumn<QString>("tag");
        QTest::addColumn<int>("step");
        QTest::newRow("epochs") << "train"
                                << "epoch_loss" << 12;
        QTest::newRow("iterations") << "validation"
                                    << "evaluation_loss_vs_iterations" << 260;
    }

    void aKerasEpochLeadsToTheCheckpointThatItSaved()
    {
        QFETCH(QString, run);
        QFETCH(QString, tag);
        QFETCH(int, step);
        const Snapshot snapshot{{opened(kerasRun())}};
        Workspace workspace = freshWorkspace(snapshot);
        explainChange(workspace, snapshot, {"keras-blowup", run}, tag, step);
        const Sides sides = resolveSides(snapshot, workspace);
        QCOMPARE(sides.a.step, std::optional<Step>(12));
        QCOMPARE(sides.b.step, std::optional<Step>(13));
    }

    void weightsThatAllFailTogetherAreNoSuspects()
    {
        const QJsonObject loss = findingNamed(kerasRun(), "epoch_loss");
        VERIFY_CONTAINS(loss["message"].toString(),
                        "every weight that trains holds NaN or Inf by the next checkpoint (epoch 13)");
        QCOMPARE(QJsonValue(loss["suspects"]), QJsonValue(QJsonArray()));
    }

    void tensorsComeInTheModelsOrderAndUnderItsNames()
    {
        VERIFY_CONTAINS(findingNamed(kerasRun(), "ckpt/layers/conv2d/vars/0")["message"].toString(),
                        "ckpt/stem/kernel holds NaN or Inf in 72 of its 72 values, first at epoch 13");
        QCOMPARE(findingNamed(kerasRun(), "conv2")["related"].toArray(), QJsonArray({"relu2", "logits"}));
    }

    void capturesComeInTheOrderInWhichTheyWereWritten()
    {
        const Scratch scratch;
        const QStringList layers{"stem", "middle", "head"};
        for (const int step : {10, 20}) {
            for (int place = 0; place < layers.size(); ++place)
                capture(scratch, layers[place], place, step, step == 20 && place > 0 ? NAN : 1);
        }
        VERIFY_CONTAINS(findingNamed(scratch.path(), "middle")["message"].toString(),
                        "also, later in the model, head");

        // As in a copy, whose folders were written one after the other.
        capture(scratch, "head", 50'000, 10, 1);
        capture(scratch, "head", 50'000, 20, NAN);
        VERIFY_CONTAINS(findingNamed(scratch.path(), "head")["message"].toString(),
                        "also middle, in no known order");
    }

    void theLayerThatFailedFirstLeadsTheList()
    {
        const Scratch scratch;
        scratch.write("metrics.csv", "step,loss\n10,1\n20,nan\n");
        for (const int step : {10, 20}) {
            capture(scratch, "stem", 0, step, 1);
            capture(scratch, "head", 1, step, step == 20 ? NAN : 1);
        }
        QCOMPARE(command({"check", scratch.path(), "--json"}).json().value("findings")[0]["name"], "head");
        Driver driver({scratch.path()});
        QCOMPARE(driver.find<FindingTree>().topLevelItem(0)->text(0), "head holds NaN or Inf");
    }

    void capturesThatCameTooLateSaySo()
    {
        const Scratch scratch;
        for (const int step : {10, 20}) {
            capture(scratch, "stem", 0, step, step == 20 ? NAN : 1);
            capture(scratch, "head", 1, step, step == 20 ? NAN : 1);
        }
        VERIFY_CONTAINS(findingNamed(scratch.path(), "stem")["message"].toString(),
                        "that is every capture, so it may have begun in an earlier layer or step");

        // As `catch_nan` saves the failing step.
        capture(scratch, "middle", 1, 10, 1);
        capture(scratch, "middle", 1, 13, NAN);
        capture(scratch, "head", 2, 13, NAN);
        QVERIFY(findingNamed(scratch.path(), "middle")["message"].toString().endsWith(
            "first at step 13; also, later in the model, head"));
        VERIFY_CONTAINS(findingNamed(scratch.path(), "stem")["message"].toString(),
                        "other captures failed before, at step 13");
    }

    void aComparisonSaysWhenEveryWeightFailed()
    {
        VERIFY_CONTAINS(
            command({"diff", kerasRun(), kerasRun(), "--step-a=12", "--step-b=13", "--unusual"}).err,
            "Every weight that trains gained NaN or Inf");
    }

    /// The run has 20 iterations to an epoch, and failed in the one that Keras logs as 12 and saves as 13.
    void theCursorKeepsItsMomentAcrossEpochsAndIterations()
    {
        Driver driver({kerasRun()});
        const auto bar = [&] { return driver.find<QLineEdit>("Step").text(); };
        auto& findings = driver.find<FindingTree>();
        driver.clickRow(findings, "epoch_loss is NaN");
        QCOMPARE(bar(), "12");
        driver.clickTab("Layers");
        QCOMPARE(bar(), "13");
        VERIFY_CONTAINS(driver.visibleText(), "epoch 13");
        VERIFY_CONTAINS(driver.visibleText(), "Epoch\n");
        QCOMPARE(driver.window.stepBar().stops(), std::vector<Step>({11, 12, 13, 14}));
        driver.clickTab("Curves");
        QCOMPARE(bar(), "12");
        QCOMPARE(driver.window.stepBar().stops(), std::vector<Step>({10, 11, 12, 13}));

        driver.clickRow(findings, "Every capture holds NaN or Inf");
        QCOMPARE(bar(), "260");
        driver.clickTab("Compare");
        QCOMPARE(resolveSides(driver.bench.store.snapshot(), driver.workspace()).b.step,
                 std::optional<Step>(13));
        driver.clickTab("Tensor");
        QCOMPARE(bar(), "260");
    }

    void aLookAtTheEpochsLeavesTheIterationAsItWas()
    {
        Driver driver({kerasRun()});
        driver.clickRow(driver.find<FindingTree>(), "Every capture holds NaN or Inf");
        driver.type("Step", "250");
        for (const char* tab : {"Layers", "Curves", "Tensor"})
            driver.clickTab(tab);
        QCOMPARE(driver.find<QLineEdit>("Step").text(), "250");
        driver.clickTab("Layers");
        driver.type("Step", "12");
        driver.clickTab("Tensor");
        QCOMPARE(driver.find<QLineEdit>("Step").text(), "240");
    }

    void eachChartReadsTheCursorInItsOwnCount()
    {
        Driver driver({kerasRun()});
        driver.clickRow(driver.find<FindingTree>(), "epoch_loss is NaN");
        const auto cursorOf = [&](const char* run, const char* tag) {
            return driver.bench.context.cursorFor({"keras-blowup", run, {}, tag}).value_or(-1);
        };
        QCOMPARE(cursorOf("validation", "evaluation_loss_vs_iterations"), 260);
        driver.bench.context.moveCursor({"keras-blowup", "validation", {}, "evaluation_loss_vs_iterations"},
                                        100);
        QCOMPARE(cursorOf("train", "epoch_loss"), 4);
    }

    void aSavedCursorKeepsItsCountAndABareOneTakesItsPages()
    {
        const Scratch scratch;
        Workspace workspace{.page = pageName::layers, .cursor = Moment{12}};
        workspace.openSource(kerasRun());
        writeWorkspace(scratch.path("a.tscope"), workspace, {});
        Driver driver({scratch.path("a.tscope")});
        driver.clickTab("Curves");
        driver.press(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(Driver({scratch.path("a.tscope")}).find<QLineEdit>("Step").text(), "11");
    }

    void aVersionOneCursorInEpochsKeepsItsIterationUnlessItHadMoved()
    {
        const auto stepAfterOpening = [](int epoch) {
            const Scratch scratch;
            const QString json =
                QString(R"({"format": "tensorscope-workspace", "version": 1, "page": "layers",
                "sources": [{"name": "k", "path": "%1"}], "cursor": %2,
                "selection": {"source": "k", "run": ".", "part": "conv2", "name": "conv2"},
                "specs": {"cursor": {"iteration": "250"}}})")
                    .arg(kerasRun(), QString::number(epoch));
            Driver driver({scratch.write("a.tscope", json.toUtf8())});
            const QString onLayers = driver.find<QLineEdit>("Step").text();
            driver.clickTab("Tensor");
            return onLayers + " " + driver.find<QLineEdit>("Step").text();
        };
        QCOMPARE(stepAfterOpening(13), "13 250");
        QCOMPARE(stepAfterOpening(12), "12 240");
    }

    void aMaskIsNoEarlierFailure()
    {
        const Scratch scratch;
        for (const int step : {10, 20}) {
            capture(scratch, "scores", 0, step, -INFINITY);
            capture(scratch, "head", 1, step, step == 20 ? NAN : 1);
        }
        QVERIFY(findingNamed(scratch.path(), "head")["message"].toString().endsWith("first at step 20"));
    }

    void aCaptureThatBrokeComesBeforeWeightsThatMoved()
    {
        const Scratch scratch;
        for (const int step : {11, 12}) {
            scratch.copy(kerasRun() + QString("/ckpt_%1.keras").arg(step),
                         QString("model_step_%1.keras").arg(step));
            capture(scratch, "head", 0, step, step == 12 ? NAN : 1);
        }
        const Driver driver({scratch.path()}, pageName::compare);
        QCOMPARE(driver.find<PairView>().shownPair()->name, "head");
        QCOMPARE(driver.find<QAbstractItemView>("Paired tensors").model()->index(0, 0).data(),
                 "head (captured)");
    }

    void aTensorThatOnlyOneRunHasAtAStepIsFoundThere()
    {
        const Scratch scratch;
        for (const char* layer : {"a/conv", "a/other", "b/conv", "b/other"}) {
            capture(scratch, layer, 0, 200, 2);
            if (qstrcmp(layer, "b/conv") != 0)
                capture(scratch, layer, 0, 100, 7);
        }
        for (const char* run : {"a", "b"})
            scratch.write(QString(run) + "/metrics.csv", "step,loss\n100,2\n200,1\n");
        const CommandResult dump = command({"dump", scratch.path(), "conv", "--step=100"});
        QCOMPARE(dump.err, "");
        VERIFY_CONTAINS(dump.out, "7");
    }

    void aCaptureIsNoModel()
    {
        Driver driver({kerasRun()});
        driver.clickRow(driver.find<FindingTree>(), "Every capture holds NaN or Inf");
        driver.clickTab("Layers");
        VERIFY_CONTAINS(driver.visibleText(), "ckpt  ·  epoch 13");

        const QJsonObject captures =
            command({"diff", kerasRun(), kerasRun(), "--step-a=250", "--step-b=260", "--json"}).json();
        QCOMPARE(captures["restore"], "");
        VERIFY_CONTAINS(command({"heatmap", kerasRun(), "conv2", "--step=12"}).err, "there is no step 12");
    }

    void theWindowComparesWeightsFirst()
    {
        Driver driver({kerasRun()}, pageName::compare);
        driver.type("Step", "12");
        QVERIFY(driver.find<PairView>().shownPair()->either().isWeight());
        const QAbstractItemModel& rows = *driver.find<QAbstractItemView>("Paired tensors").model();
        QStringList names;
        for (int row = 0; row < rows.rowCount(); ++row)
            names << rows.index(row, 0).data().toString();
        const auto isOfOptimizer = [](const QString& name) { return name.contains("optimizer"); };
        QVERIFY(std::ranges::any_of(names, isOfOptimizer));
        QVERIFY2(std::ranges::none_of(names.first(6), isOfOptimizer), qPrintable(names.join(' ')));
    }

    void aCapturedNanIsHeldAgainstTheCaptureBefore()
    {
        Driver driver({kerasRun()});
        auto& findings = driver.find<FindingTree>();
        QTreeWidgetItem* captured =
            findings.findItems("Every capture holds NaN or Inf", Qt::MatchExactly).value(0);
        QVERIFY(captured);
        driver.clickRow(findings, captured->text(0));
        QTest::mouseClick(findings.viewport(), Qt::LeftButton, {},
                          findings.visualItemRect(captured->child(0)).center());
        driver.settle();

        const Sides sides = resolveSides(driver.bench.store.snapshot(), driver.workspace());
        QCOMPARE(sides.a.step, std::optional<Step>(250));
        QCOMPARE(sides.b.step, std::optional<Step>(260));
        QCOMPARE(driver.find<PairView>().shownPair()->name, "conv2");
    }

    void iterationsAreKeptOffAnAxisOfEpochs()
    {
        const CommandResult drift = command({"drift", kerasRun(), "--json"});
        QCOMPARE(drift.json()["steps"].toArray(), QJsonArray({11, 12, 13, 14}));
        VERIFY_CONTAINS(drift.err, "left out, as they do not count epochs: conv2, logits, relu2");

        const Scratch scratch;
        scratch.copy(kerasRun(), ".");
        scratch.copy(kerasRun() + "/conv2/step_250.npy", "conv2/step_12.npy");
        const QJsonObject diff =
            command({"diff", scratch.path(), scratch.path(), "--step-a=11", "--step-b=12", "--json"}).json();
        QCOMPARE(diff["restore"], "Restoring A into B would load every tensor.");
    }

    void oneModelPairsAcrossKerasFormats()
    {
        const QJsonObject diff = command({"diff", kerasRun() + "/ckpt_11.keras", kerasRun() + "/latest.h5",
                                          "--no-optimizer", "--json"})
                                     .json();
        QCOMPARE(diff["tensors"].toArray().size(), 10);
        QCOMPARE(QJsonValue(diff["only_a"]), QJsonValue(QJsonArray()));
    }
};

TENSORSCOPE_SUITE(NanTracingTest);

} // namespace tensorscope::testing

#include "NanTracingTest.moc"
