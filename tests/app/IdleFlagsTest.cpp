#include "app/files/WorkspaceFile.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

namespace tensorscope::testing {

class IdleFlagsTest : public QObject {
    Q_OBJECT

private slots:
    void aFlagIsUsedOrElseSomethingIsSaid_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("said");
        const auto add = [](const char* line, ExitCode status, const char* said) {
            QTest::newRow(line) << int(status) << said;
        };
        add("plot SWEEP --table --smooth 0.5", Failed, "--smooth has no bearing with --table");
        add("plot SWEEP --table --parallel -o OUT.png", Failed, "--parallel has no bearing with --table");
        add("plot SWEEP --table --title x", Failed, "--title has no bearing without a figure");
        add("plot SWEEP --table --group learning-rate", Failed, "nearest: \"learning_rate\"");
        add("plot SWEEP --table --where sed==1", Failed, "nearest: \"seed\"");
        add("plot SWEEP --table --hparam sed", Failed, "nearest: \"seed\"");
        add("plot SWEEP --table --sort eval/los", Failed, "nearest: \"eval/loss\"");
        add("plot SWEEP --table --reverse eval/los", Failed, "nearest: \"eval/loss\"");
        add("plot SWEEP --against sed -o OUT.png", Failed, "nearest: \"seed\"");
        add("plot SWEEP --tabel", Failed, "nearest: \"--table\"");
        add("plot SWEEP --tag eval/loss --json --only-differing -o OUT.png", Failed,
            "have no bearing without --table");
        add("plot SWEEP --tag eval/loss --step 10 -o OUT.png", Failed, "--step has no bearing");
        add("plot SWEEP --tag eval/loss --colors 1,2,3,4,5 -o OUT.png", Failed, "5 colours for 4 runs");
        add("plot DEMO --tag tran --smooth 0.5 -o OUT.png", Failed, "--smooth has no bearing");
        add("plot SWEEP --tag eval/loss --log-y -o OUT.csv", Done, "warning: --log-y has no bearing on data");
        add("plot SWEEP --tag eval/loss --size 300x200 -o OUT.csv", Done,
            "warning: --size has no bearing on data");
        add("plot SWEEP --tag eval/loss --band sem -o OUT.csv", Done,
            "warning: --band has no bearing without --group");
        add("plot SWEEP --tag eval/loss --smooth 0.1 --smooth 0.2 -o OUT.csv", Done, "the last counts: 0.2");
        add("plot SWEEP --tag eval/loss --where= -o OUT.csv", Done, "--where is empty");
        add("scalars SWEEP --tag eval/loss --derive p={eval/f1}", Done, "--derive has no bearing for p");
        add("ls DEMO --dtype float32", Failed, "--dtype has no bearing on a folder");
        add("heatmap RUN model_fine/2 --over-steps norm --step 600 -o OUT.png", Failed,
            "--step has no bearing with --over-steps");
        add("heatmap RUN model_fine/2 --colormap magma -o OUT.npy", Done, "warning: --colormap");
        add("dump RUN model_fine/1 --json -o OUT.npy", Done, "\"values\"");
        add("layers MODEL --json -o OUT.csv", Done, "\"total\"");
        add("layers MODEL --size 300x200", Failed, "--size has no bearing without a figure");
        add("graph MODEL --json -o OUT.png", Failed, "--json has no bearing on a drawing");
        add("graph MODEL --against-step 1 -o OUT.png", Failed, "without --against");
        add("diff MODEL MODEL --colormap magma", Failed, "--colormap has no bearing without a figure");
        add("diff MODEL MODEL --resolution 8 -o OUT.png", Failed,
            "--resolution has no bearing unless --draw");
        add("drift RUN --steps 0,600", Failed, "--steps has no bearing without a figure");
        add("density RUN --plane z=0 --volume -o OUT.png", Failed, "--volume has no bearing on a slice");
        add("density RUN --resolution 4 --colormap magma -o OUT.npy", Done, "warning: --colormap");
    }

    void aFlagIsUsedOrElseSomethingIsSaid()
    {
        QFETCH(const int, status);
        QFETCH(const QString, said);
        const Scratch scratch;
        const QHash<QString, QString> paths{{"SWEEP", fixture("runs/trainer-sweep")},
                                            {"DEMO", demoPath()},
                                            {"RUN", demoPath("toys_fast")},
                                            {"MODEL", fixture("cases/keras/keras2-functional/model.h5")}};
        QStringList words = QString(QTest::currentDataTag()).split(' ');
        for (QString& word : words)
            word = word.startsWith("OUT") ? scratch.path(word) : paths.value(word, word);
        const CommandResult result = command(words);
        VERIFY_CONTAINS(result.err + result.out, said);
        QCOMPARE(int(result.status), status);
        QCOMPARE(QDir(scratch.path()).isEmpty(), status == Failed || !words.contains("-o"));
    }

    void aWorkspacesUnknownKeysAreNamedAndItStillOpens()
    {
        const Scratch scratch;
        const QJsonObject curves{{"smoth", "0.5"}, {"group", "learningrate"}, {"tag-filter", "eval/loss"}};
        const QJsonObject root{
            {"format", "tensorscope-workspace"},
            {"version", 2},
            {"curser", 3},
            {"sources", QJsonArray{QJsonObject{{"name", "s"}, {"path", fixture("runs/trainer-sweep")}}}},
            {"runs", QJsonArray{QJsonObject{{"source", "s"}, {"run", "lr0.02-seed1"}, {"hiden", true}}}},
            {"specs", QJsonObject{{"curves", curves}, {"tensors", QJsonObject()}}}};
        const QString path = scratch.write("a.tscope", QJsonDocument(root).toJson());
        const CommandResult result = command({"export", path, "-o", scratch.path("out")});
        QCOMPARE(result.status, Done);
        for (const char* nearest : {"smooth", "cursor", "hidden", "tensor", "learning_rate"})
            VERIFY_CONTAINS(result.err, QString("the nearest: \"%1\"").arg(nearest));

        const Driver driver({path});
        VERIFY_CONTAINS(driver.visibleText(), "no workspace key \"curser\"");
        VERIFY_CONTAINS(driver.visibleText(), "Group by: there is no hyperparameter");
    }

    void noKeyThatWeEverWroteIsUnknown()
    {
        const Scratch scratch;
        const QFileInfoList files = QDir(fixture("workspaces")).entryInfoList({"*.tscope"});
        QVERIFY(files.size() > 2);
        for (const QFileInfo& file : files) {
            std::vector<Error> unknown;
            Workspace workspace = readWorkspace(file.filePath(), &unknown);
            QCOMPARE(sentence(unknown), "");
            workspace.runLabels[{"a", "b"}] = "c";
            workspace.chosenColors[{"a", "b"}] = 1;
            workspace.curveLinks[{"a", "b"}] = {"a", "c"};
            writeWorkspace(scratch.path(file.fileName()), workspace, {});
            readWorkspace(scratch.path(file.fileName()), &unknown);
            QCOMPARE(sentence(unknown), "");
        }
    }
};

TENSORSCOPE_SUITE(IdleFlagsTest);

} // namespace tensorscope::testing

#include "IdleFlagsTest.moc"
