#include "readers/folders/layouts/FolderFormat.h"

#include "support/Reading.h"
#include "support/Suite.h"

namespace tensorscope::testing {
namespace {

/// A folder with a hidden `.trial` that holds the run's name, `curves.csv`, and `saved/<step>x`.
FolderFormat trialFormat()
{
    const auto claim = [](const FoundFolder& folder) -> std::optional<FolderClaim> {
        if (!folder.contains(".trial"))
            return std::nullopt;
        ClaimedRun run{.name = QString::fromUtf8(folder.location.child(".trial").bytes().readAll(16)),
                       .logs = {folder.findFile("curves.csv")},
                       .hparams = {{"id", folder.location.name()}}};
        for (const FoundFolder* child : folder.children) {
            for (const FoundFile& file : child->files)
                run.checkpoints.push_back({&file, "policy", file.location.name().left(1).toInt()});
        }
        return FolderClaim{.runs = {run}, .ownsSubtree = true};
    };
    return {.name = "Trial", .claim = claim};
}

SourceReader trialReader(const Scratch& scratch)
{
    return {sourceSpecFor(scratch.path()), localDisk(), {trialFormat()}};
}

} // namespace

class FolderFormatTest : public QObject {
    Q_OBJECT

private slots:
    void aClaimGivesRunsAndLeavesTheRestToTheGeneralRules()
    {
        const Scratch scratch;
        for (const QString id : {"f3a", "f3b"}) {
            scratch.write(id + "/.trial", "warm");
            scratch.write(id + "/curves.csv", "step,loss\n1,2\n");
            scratch.write(id + "/hparams.yaml", "id: other\nseed: 1\n");
        }
        scratch.write("f3a/saved/5x", smallModel());
        scratch.write("f3a/saved/3x", smallModel());
        scratch.write("f3a/debug.csv", "step,pid\n1,2\n");
        scratch.write("plain/metrics.csv", "step,loss\n1,3\n");
        scratch.write("plain/step_1.pt", smallModel());

        const SourcePointer source = trialReader(scratch).readOnce({});
        QCOMPARE(outlineOf(*source), "plain(checkpoint@1) warm(policy@3,5) warm (2)()");
        const RunPointer run = source->findRun("warm");
        QCOMPARE(curvesOf(*run), "loss 1:2");
        QCOMPARE(run->folder, scratch.path("f3a"));
        QVERIFY(run->hparams == Properties({{"id", QString("f3a")}, {"seed", std::int64_t(1)}}));
        QVERIFY(source->passedOver
                == std::vector<PassedOver>(
                    {{scratch.path("f3a/debug.csv"), "it is no part of the Trial run around it"}}));
    }

    void aClaimFollowsItsFolder()
    {
        const Scratch scratch;
        scratch.write("a/curves.csv", "step,loss\n1,2\n");
        SourceReader reader = trialReader(scratch);
        QCOMPARE(outlineOf(*reader.refresh({})), "a()");
        scratch.write("a/.trial", "warm");
        QCOMPARE(outlineOf(*reader.refresh({})), "warm()");
        scratch.append("a/curves.csv", "2,1\n");
        scratch.write("a/saved/2x", smallModel());
        const SourcePointer source = reader.refresh({});
        QCOMPARE(outlineOf(*source) + curvesOf(*source->runs.front()), "warm(policy@2)loss 1:2 2:1");
    }

    void aClaimThatFailsIsNamedAndLosesNothing()
    {
        const Scratch scratch;
        scratch.write("a/.trial", QByteArray(100, 'x'));
        scratch.write("a/curves.csv", "step,loss\n1,2\n");
        const SourcePointer source = trialReader(scratch).readOnce({});
        QCOMPARE(outlineOf(*source), "a()");
        VERIFY_CONTAINS(messagesOf(source->problems), "a/.trial: ");
    }

    void aTrainersFinalHistoryStandsForThoseInItsCheckpoints()
    {
        const Scratch scratch;
        scratch.write("a/checkpoint-9/trainer_state.json", R"({"log_history": [{"step": 9, "loss": 2}]})");
        scratch.write("a/trainer_state.json",
                      R"({"log_history": [{"step": 9, "loss": 2}, {"step": 10, "loss": 1}]})");
        const SourcePointer source = opened(scratch.path());
        QCOMPARE(outlineOf(*source) + curvesOf(*source->runs.front()), "a()loss 9:2 10:1");
    }
};

TENSORSCOPE_SUITE(FolderFormatTest);

} // namespace tensorscope::testing

#include "FolderFormatTest.moc"
