#include "model/heatmap/TensorSpec.h"
#include "model/spec/Session.h"
#include "model/spec/WorkspaceJson.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {

class WorkspaceTest : public QObject {
    Q_OBJECT

private:
    static Workspace sample()
    {
        Workspace workspace;
        workspace.sources = {
            {"logs", "/data/logs"},
            {"out.bin", "/data/paper/out.bin", RawLayout{DType::BFloat16, {-1, 8}, 16, true}},
            {.name = "pasted", .text = "[1 2]"}};
        workspace.page = pageName::tensor;
        workspace.cursor = Moment{9007199254740993};
        workspace.selection = {"logs", "a", "model", "w"};
        workspace.hiddenRuns = {{"logs", "b"}};
        workspace.runColors = {{{"logs", "a"}, 3}};
        workspace.curveLinks = {{{"logs", "a"}, {"logs", "b"}}};
        workspace.setSpec(TensorSpec{.heatmap = {.range = Interval{-1, 0.5}, .isPerTile = true},
                                     .showsTable = true,
                                     .activation = {.feeds = {"a=1", "b=2"}}});
        return workspace;
    }

private slots:
    void everythingSurvivesTheFile()
    {
        QCOMPARE(workspaceFromJson(workspaceToJson(sample(), "/data/paper/a.tscope"), "/data/paper/a.tscope"),
                 sample());
    }

    void sourcesMoveWithTheWorkspace()
    {
        const Workspace moved =
            workspaceFromJson(workspaceToJson(sample(), "/data/paper/a.tscope"), "/backup/paper/a.tscope");
        QCOMPARE(moved.sources[0].path, "/backup/logs");
        QCOMPARE(moved.sources[1].path, "/backup/paper/out.bin");
    }

    void aNewerVersionIsRefused()
    {
        const QByteArray newer = workspaceToJson(sample(), "/").replace("\"version\": 2", "\"version\": 99");
        VERIFY_CONTAINS(errorOf([&] { workspaceFromJson(newer, "/"); }), "version 99");
    }

    void aDamagedFileGivesAnErrorOrAWorkspaceThatSavesAgain()
    {
        const QByteArray whole = workspaceToJson(sample(), "/");
        std::mt19937 random(5);
        int refused = 0;
        for (int round = 0; round < 400; ++round) {
            QByteArray damaged = whole;
            damaged[qsizetype(random() % whole.size())] = "\"{[0-e, "[random() % 8];
            const Result<Workspace> read = attempt([&] { return workspaceFromJson(damaged, "/"); });
            refused += read ? 0 : 1;
            if (read)
                QCOMPARE(workspaceFromJson(workspaceToJson(*read, "/"), "/"), *read);
        }
        QVERIFY(refused > 0 && refused < 400);
    }

    void aSpecsFlagsAreOnlyWhatDiffersFromItsDefaults()
    {
        QCOMPARE(flagsOf(sample().spec<TensorSpec>()),
                 QStringList({"--range=-1,0.5", "--per-tile", "--feed=a=1", "--feed=b=2"}));
        VERIFY_CONTAINS(errorOf([] { specFrom<TensorSpec>({{"range", {"2,1"}}}); }), "--range");
    }

    void undoLeavesALaterRunItsColour()
    {
        Session session;
        session.reset(sample());
        session.edit([](Workspace& workspace) { workspace.page = pageName::layers; });
        session.amend([](Workspace& workspace) { workspace.runColors[{"logs", "later"}] = 4; });
        session.undo();
        QCOMPARE(session.workspace().page, pageName::tensor);
        QCOMPARE(session.workspace().colorIndex({"logs", "later"}), 4);
    }

    void editsAreUndoneOneByOneAndLoadingIsNoStep()
    {
        Session session;
        session.edit([](Workspace& workspace) { workspace.page = pageName::layers; });
        session.amend([](Workspace& workspace) { workspace.runColors[{"logs", "a"}] = 0; });
        session.edit([](Workspace& workspace) { workspace.hiddenRuns.insert({"logs", "a"}); });
        session.undo();
        QVERIFY(session.workspace().hiddenRuns.empty());
        session.undo();
        QVERIFY(session.workspace().page == pageName::curves && !session.canUndo());
        session.redo();
        session.redo();
        QCOMPARE(session.workspace().hiddenRuns.size(), 1U);
    }
};

TENSORSCOPE_SUITE(WorkspaceTest);

} // namespace tensorscope::testing

#include "WorkspaceTest.moc"
