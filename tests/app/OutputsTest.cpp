#include "app/files/OutputFile.h"
#include "app/files/WorkspaceFile.h"
#include "app/window/Launch.h"
#include "support/Driver.h"
#include "support/FullDisk.h"
#include "support/Reading.h"
#include "support/Suite.h"
#include "views/export/Writing.h"

#include <QBuffer>
#include <QDir>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace tensorscope::testing {

class OutputsTest : public QObject {
    Q_OBJECT

    static QByteArray losses(int value) { return "step,loss\n0," + QByteArray::number(value) + '\n'; }

    /// `home/run` is a link to `scratch/run`, as on a cluster.
    static void layLinkedRun(const Scratch& scratch)
    {
        scratch.write("scratch/run/metrics.csv", losses(1));
        scratch.write("scratch/other.csv", losses(2));
        scratch.write("home/other.csv", losses(99));
        QVERIFY(QFile::link("../scratch/run", scratch.path("home/run")));
    }

    static bool keepsAttributes(const Scratch& scratch)
    {
        return ::setxattr(qPrintable(scratch.path()), "user.trial", "1", 1, 0) == 0;
    }

private slots:
    void anOpenSourceIsNeverOverwritten()
    {
        const Scratch scratch;
        const QString source = scratch.copy(fixture("cases/dumps/npy-nan-inf/values.npy"), "values.npy");
        QFile::link(source, scratch.path("alias.npy"));
        const QByteArray before = contentsOf(source);
        for (const QString& output : {source, scratch.path("alias.npy")})
            VERIFY_CONTAINS(command({"dump", source, "values", "--slice", "0", "-o", output}).err,
                            "never overwritten");
        QCOMPARE(contentsOf(source), before);
    }

    void aFullDiskOrACancelLeavesTheOldFileWhole()
    {
        const Scratch scratch;
        const QString path = scratch.write("out.csv", "old");
        const auto cancelled = [](QIODevice& file) {
            writeBytes(file, "half");
            throw Error::cancelled();
        };
        QVERIFY_THROWS_EXCEPTION(Error, writeOutput(path, {}, cancelled));

        const QString message = errorOf([&] {
            const FullDisk disk(1000);
            writeOutput(path, {}, [](QIODevice& file) { writeBytes(file, QByteArray(5000, 'x')); });
        });
        VERIFY_CONTAINS(message, "the old file is unchanged");
        QCOMPARE(contentsOf(path), "old");
        QCOMPARE(QDir(scratch.path()).entryList(QDir::Files), QStringList{"out.csv"});
    }

    void whatATrainingWroteIsNeverOverwritten_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("metrics.csv") << losses(5);
        QTest::newRow("log.txt") << QByteArray("{\"step\": 1, \"loss\": 2}\n{\"step\": 2, \"loss\": 1}\n");
        QTest::newRow("model.safetensors") << smallModel();
        QTest::newRow("no-suffix") << smallModel();
        QTest::newRow("cut-off.pt") << QByteArray("PK\3\4");
        QTest::newRow("args.txt") << QByteArray("lr = 0.1\n");
    }

    void whatATrainingWroteIsNeverOverwritten()
    {
        QFETCH(QByteArray, bytes);
        const Scratch scratch;
        const QString other = scratch.write(QString("other/") + QTest::currentDataTag(), bytes);
        const CommandResult result =
            command({"scalars", "-o", other, scratch.write("run/log.csv", losses(1))});
        QCOMPARE(result.status, Failed);
        VERIFY_CONTAINS(result.err, "never overwritten");
        QCOMPARE(contentsOf(other), bytes);
    }

    void otherFilesAreReplaced()
    {
        const Scratch scratch;
        const QString log = scratch.write("run/log.csv", losses(1));
        for (const char* old : {"", "notes\n", "step,norm\n0,1\n1,2\n"}) {
            QCOMPARE(command({"scalars", log, "-o", scratch.write("out.csv", old)}).status, Done);
            VERIFY_CONTAINS(contentsOf(scratch.path("out.csv")), "wall_time");
        }
    }

    void aScreenshotWithoutANameDoesNotTakeACheckpoints()
    {
        const Scratch scratch;
        const LaunchOptions options{.screenshot = scratch.write("a.safetensors", smallModel())};
        QBuffer unused;
        Console console(unused, unused);
        VERIFY_CONTAINS(
            errorOf([&] { runWindow({scratch.write("b.safetensors", smallModel())}, options, console); }),
            ".png");
        QCOMPARE(contentsOf(options.screenshot), smallModel());
    }

    void aPipeIsWrittenToAndStays()
    {
        const Scratch scratch;
        QCOMPARE(::mkfifo(qPrintable(scratch.path("pipe")), 0600), 0);
        QFile pipe;
        QVERIFY(pipe.open(::open(qPrintable(scratch.path("pipe")), O_RDONLY | O_NONBLOCK),
                          QIODevice::ReadOnly, QFile::AutoCloseHandle));
        QCOMPARE(command({"scalars", scratch.write("log.csv", losses(1)), "-o", scratch.path("pipe")}).status,
                 Done);
        QCOMPARE(pipe.readAll(), "run,tag,step,wall_time,value\n.,loss,0,,1\n");
    }

    void aFileBehindALinkBelongsToTheOpenFolder()
    {
        const Scratch scratch;
        layLinkedRun(scratch);
        scratch.write("scratch/run/values.csv", "1,2\n3,4\n");
        for (const char* output :
             {"home/run/metrics.csv", "scratch/run/metrics.csv", "home/run/../run/values.csv"})
            VERIFY_CONTAINS(
                command({"plot", scratch.path("home"), "--tag", "loss", "-o", scratch.path() + '/' + output})
                    .err,
                "open source");
        QCOMPARE(contentsOf(scratch.path("scratch/run/metrics.csv")), losses(1));
    }

    void twoDotsAfterALinkLeadWhereTheSystemSays()
    {
        const Scratch scratch;
        layLinkedRun(scratch);
        VERIFY_CONTAINS(command({"scalars", scratch.path() + "/home/run/../other.csv"}).out, ",2\n");
        QCOMPARE(command({"scalars", scratch.path("home/run"), "-o", scratch.path() + "/home/run/../out.csv"})
                     .status,
                 Done);
        QVERIFY(QFile::exists(scratch.path("scratch/out.csv")));

        QVERIFY(QDir().rename(scratch.path("scratch"), scratch.path("unmounted")));
        QCOMPARE(command({"scalars", scratch.path() + "/home/run/../other.csv"}).status, Failed);
    }

    void aWorkspaceFindsItsSourcesByWhicheverWayItIsReached()
    {
        const Scratch scratch;
        layLinkedRun(scratch);
        Workspace workspace;
        for (const char* source : {"home/other.csv", "scratch/other.csv", "home/run/metrics.csv"})
            workspace.openSource(scratch.path(source));
        writeWorkspace(scratch.path("home/run/view.tscope"), workspace, {});
        VERIFY_CONTAINS(contentsOf(scratch.path("home/run/view.tscope")), "\"path\": \"metrics.csv\"");
        QVERIFY(QFile::link("scratch/run/view.tscope", scratch.path("link.tscope")));

        for (const char* way : {"home/run/view.tscope", "scratch/run/view.tscope", "link.tscope"}) {
            QByteArray read;
            for (const SourceSpec& source : readWorkspace(scratch.path(way)).sources)
                read += contentsOf(source.path);
            QCOMPARE(read, losses(99) + losses(2) + losses(1));
        }
    }

    void anExportIsNoLogAndMayBeWrittenAgain_data()
    {
        QTest::addColumn<QStringList>("words");
        QTest::addColumn<bool>("needsAttribute");
        const auto add = [](const char* name, const QString& line, bool needsAttribute = false) {
            QTest::newRow(name) << line.split(' ') << needsAttribute;
        };
        add("points.csv", "scalars RUN");
        add("curves.csv", "plot RUN --tag loss --smooth 0.5");
        add("histograms.csv", "plot RUN --tag tran");
        add("runs.csv", "plot RUN --table --tag loss");
        add("layers.csv", "layers RUN");
        add("diff.csv", "diff RUN RUN");
        add("drift.csv", "drift RUN");
        add("layers.txt", "layers RUN", true);
        add("norm.csv", "heatmap RUN model/0 --over-steps norm", true);
        add("matrix.csv", "dump RUN model/0", true);
        add("matrix.npy", "dump RUN model/0", true);
    }

    void anExportIsNoLogAndMayBeWrittenAgain()
    {
        QFETCH(QStringList, words);
        QFETCH(bool, needsAttribute);
        const Scratch scratch;
        if (needsAttribute && !keepsAttributes(scratch))
            QSKIP("This file system has no extended attributes");
        const QString run = scratch.copy(demoPath("toys_fast"), "run");
        scratch.copy(demoPath("summaries/toys_fast"), "run");
        const QString curves = command({"scalars", run}).out;

        const QString output = run + '/' + QTest::currentDataTag();
        words.replaceInStrings("RUN", run) << "-o" << output;
        for (int time = 0; time < 2; ++time) {
            QCOMPARE(command(words).err, "");
            if (!needsAttribute)
                ::removexattr(qPrintable(output), "user.tensorscope.export");
            QCOMPARE(command({"scalars", run}).out, curves);
        }
    }

    void anExportThatAnotherProgramRewroteIsNoLongerOurs()
    {
        const Scratch scratch;
        scratch.write("run/a.npy", smallNpy());
        const QStringList words{"dump", scratch.path("run"), "a", "-o", scratch.path("run/b.npy")};
        QCOMPARE(command(words).status, Done);
        scratch.write("run/b.npy", contentsOf(scratch.path("run/b.npy")).chopped(1) + '\7');
        VERIFY_CONTAINS(command(words).err, "never overwritten");
    }

    void anExportedTableSaysWhatItIsWhenOpened()
    {
        const Scratch scratch;
        const QString table = scratch.write("all.csv", command({"scalars", demoPath()}).out.toUtf8());
        VERIFY_CONTAINS(command({"ls", table}).err, "a table that Tensorscope exported");
    }

    void exportFailsIfAnyPageDoesNotFitOnTheDisk()
    {
        const Scratch scratch;
        scratch.write("run/log.csv", losses(1));
        scratch.copy(demoPath("toys_fast/model_000600.npy"), "run/model.npy");
        Workspace workspace;
        workspace.openSource(scratch.path("run"));
        writeWorkspace(scratch.path("a.tscope"), workspace, {});

        const CommandResult result = [&] {
            const FullDisk disk(20'000);
            return command({"export", scratch.path("a.tscope"), "-o", scratch.path("out")});
        }();
        VERIFY_CONTAINS(result.out, "curves-loss.png");
        VERIFY_CONTAINS(result.err, "error: ");
        QCOMPARE(result.status, Failed);
    }
};

TENSORSCOPE_SUITE(OutputsTest);

} // namespace tensorscope::testing

#include "OutputsTest.moc"
