#include "model/heatmap/TensorSpec.h"
#include "model/plot/RunPalette.h"
#include "model/spec/InputFiles.h"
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
        workspace.chosenColors = {{{"logs", "a"}, 5}, {{"logs", "b"}, exactColor(0x00a0ff)}};
        workspace.runLabels = {{{"logs", "b"}, "ours"}};
        workspace.curveLinks = {{{"logs", "a"}, {"logs", "b"}}};
        workspace.setSpec(
            TensorSpec{.heatmap = {.range = Interval{-1, 0.5}, .isPerTile = true}, .showsTable = true});
        // The second file is the open source of that name, and the third only has the same one.
        workspace.activations["logs"] = {{"input", {"/data/cat.png"}},
                                         {"feed", {"a=1", "b=out.bin", "c=/data/paper/logs"}}};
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
        QCOMPARE(inputFilesOf(moved.activations.at("logs")),
                 (QStringList{"out.bin", "/backup/paper/logs", "/backup/cat.png"}));
    }

    void anInputThatWasASourceGoesToTheModels()
    {
        Workspace old;
        old.sources = {{"a.h5", "/data/a.h5"}, {"cat.png", "/data/cat.png"}, {"mask.npy", "/data/mask.npy"}};
        old.specs["tensor"] = {{"input", {"cat.png"}},
                               {"layer", {"conv"}},
                               {"scaling", {"raw"}},
                               {"feed", {"mask=mask.npy", "rate=1"}},
                               {"colormap", {"magma"}}};
        const auto reopened = [&] {
            return workspaceFromJson(workspaceToJson(old, "/data/a.tscope"), "/data/a.tscope");
        };
        Workspace expected;
        expected.sources = {old.sources[0], old.sources[2]};
        expected.specs["tensor"] = {{"colormap", {"magma"}}};
        expected.activations["a.h5"] = {{"input", {"/data/cat.png"}},
                                        {"layer", {"conv"}},
                                        {"scaling", {"raw"}},
                                        {"feed", {"mask=mask.npy", "rate=1"}}};
        QCOMPARE(reopened(), expected);

        // One that is also on show stays open.
        old.selection = {"cat.png", ".", "cat"};
        QCOMPARE(reopened().sources, old.sources);
        old.selection = {};
        old.specs["compare"] = {{"b", {"cat.png", ".", "", ""}}};
        QCOMPARE(reopened().sources, old.sources);
        QCOMPARE(reopened().activations, expected.activations);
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
        QCOMPARE(flagsOf(sample().spec<TensorSpec>()), QStringList({"--range=-1,0.5", "--per-tile"}));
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
