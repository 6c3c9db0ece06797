#include "app/files/WorkspaceFile.h"
#include "app/window/Documents.h"
#include "model/compare/CompareSpec.h"
#include "model/curves/CurveSpec.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <QDir>

namespace tensorscope::testing {

/// The names in these workspaces are those that the first release lists for their folders.
class WorkspaceUpgradeTest : public QObject {
    Q_OBJECT

    /// `members` is JSON with single quotes.
    QString versionOne(const QString& source, const QString& members) const
    {
        const QString json =
            "{'format': 'tensorscope-workspace', 'version': 1, 'sources': [{'name': 's', 'path': '%1'}], %2}";
        return m_scratch.write("old.tscope", json.arg(source, members).replace("'", "\"").toUtf8());
    }

    Scratch m_scratch;

private slots:
    void aTrainersRunLooksAsItsEventsDid()
    {
        const Driver driver({versionOne(
            fixture("cases/folders/trainer-top-model"),
            "'runs': [{'source': 's', 'run': 'a', 'color': 0, 'hidden': true},"
            "{'source': 's', 'run': 'a/runs/Mar09_14-02-11_lab', 'color': 5},"
            "{'source': 's', 'run': 'b', 'color': 2},"
            "{'source': 's', 'run': 'b/runs/Mar09_14-02-11_lab', 'color': 3, 'hidden': true}],"
            "'selection': {'source': 's', 'run': 'a', 'part': 'model (2)', 'name': 'classifier.bias'},"
            "'specs': {'curves': {'pinned': ['scalar:eval_loss', 'scalar:loss'], 'table-tags': "
            "'eval_f1'}}")});
        const Workspace& workspace = driver.workspace();
        QVERIFY((workspace.runColors == std::map<RunAddress, int>{{{"s", "a"}, 5}, {{"s", "b"}, 3}}));
        QVERIFY((workspace.hiddenRuns == std::set<RunAddress>{{"s", "b"}}));
        QCOMPARE(workspace.selection.part, "model (final)");
        QCOMPARE(workspace.spec<CurveSpec>().pinned, QStringList({"scalar:eval/loss", "scalar:train/loss"}));
        QCOMPARE(workspace.spec<CurveSpec>().tableTags, QStringList{"eval/f1"});
        QVERIFY(workspace.sourcesWithOldNames.isEmpty() && !driver.window.documents().hasUnsavedChanges());
    }

    void lightningsFilesBecomeTheirSteps()
    {
        const Driver driver({versionOne(
            fixture("cases/folders/lightning-last/lightning_logs/version_0"),
            "'page': 'tensor', 'cursor': 1,"
            "'selection': {'source': 's', 'run': '.', 'part': 'digits', 'name': 'state_dict/net.2.weight'},"
            "'specs': {'compare': {'a': ['s', '.', 'digits', ''], 'step-a': '3', 'b': ['s', '.', 'last', "
            "'']}}")});
        QCOMPARE(driver.workspace().cursor->step, 24);
        const Sides sides = resolveSides(driver.bench.store.snapshot(), driver.workspace());
        QVERIFY(sides.a.step == 48 && sides.b.step == 60);
    }

    void aSelectionInAJobsSubfolderFollowsTheJob()
    {
        const Driver driver(
            {versionOne(fixture("cases/folders/hydra-lightning/outputs/2026-12-29"),
                        "'runs': [{'source': 's', 'run': '13-22-14/csv/version_0', 'color': 1},"
                        "{'source': 's', 'run': '13-22-14/tensorboard/version_0', 'color': 7}],"
                        "'selection': {'source': 's', 'run': '13-22-14/checkpoints', 'part': 'checkpoint', "
                        "'name': 'state_dict/net.2.bias'}")});
        QVERIFY((driver.workspace().selection
                 == TensorAddress{"s", "13-22-14", "checkpoint", "state_dict/net.2.bias"}));
        QCOMPARE(driver.workspace().colorIndex({"s", "13-22-14"}), 7);
    }

    void aFolderOfSeedsThatWasMissingIsUpgradedOnceItIsBack()
    {
        const QString path =
            versionOne("seeds", "'runs': [{'source': 's', 'run': '.', 'color': 4, 'hidden': true}],"
                                "'specs': {'curves': {'maximised': 'scalar:seed2/loss'}}");
        writeWorkspace(path, Driver({path}).workspace(), {});
        m_scratch.write("seeds/seed1.csv", "step,loss\n1,2\n");
        m_scratch.write("seeds/seed2.csv", "step,loss\n1,3\n");

        const Driver driver({path});
        QVERIFY((driver.workspace().hiddenRuns == std::set<RunAddress>{{"s", "seed1"}, {"s", "seed2"}}));
        QCOMPARE(driver.workspace().colorIndex({"s", "seed1"}), 4);
        QCOMPARE(driver.workspace().spec<CurveSpec>().maximised, "scalar:loss");
    }

    void exportLeavesOutWhatWasHidden()
    {
        const QString path = versionOne(fixture("cases/folders/log-subfolder"),
                                        "'runs': [{'source': 's', 'run': 'exp/wide/logs', 'hidden': true}]");
        QCOMPARE(command({"export", path, "-o", m_scratch.path("out")}).status, Done);
        const QDir out(m_scratch.path("out"));
        const QByteArray points = contentsOf(out.filePath(out.entryList({"curves*loss.csv"}).at(0)));
        QVERIFY(points.contains("exp/narrow,") && !points.contains("wide"));
    }
};

TENSORSCOPE_SUITE(WorkspaceUpgradeTest);

} // namespace tensorscope::testing

#include "WorkspaceUpgradeTest.moc"
