#include "support/EventWriter.h"
#include "support/Reading.h"
#include "support/Suite.h"
#include "support/Unprivileged.h"

#include <QDir>
#include <QScopeGuard>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace tensorscope::testing {

class FollowingTest : public QObject {
    Q_OBJECT

    static QByteArray losses(std::initializer_list<int> steps)
    {
        QByteArray records = events::fileHeader();
        for (const int step : steps)
            records += events::scalar("loss", step, float(step));
        return records;
    }

    static QString firstCurves(SourceReader& reader)
    {
        const SourcePointer source = reader.refresh({});
        return source->runs.empty() ? "no runs"
                                    : curvesOf(*source->runs.front()) + messagesOf(source->problems);
    }

private slots:
    void anEmptyFolderFillsLater()
    {
        const Scratch scratch;
        SourceReader reader(sourceSpecFor(scratch.path()));
        QVERIFY(!reader.refresh({})->failure);
        VERIFY_CONTAINS(errorOf([&] { readSource(sourceSpecFor(scratch.path())); }), "empty");
        scratch.write("a/b/tfevents.1", {});
        reader.refresh({});
        scratch.append("a/b/tfevents.1", losses({1}));
        QCOMPARE(firstCurves(reader), "loss 1:1");
    }

    void aMissingPathMayAppearAndGoAgain()
    {
        const Scratch scratch;
        SourceReader reader(sourceSpecFor(scratch.path("run")));
        VERIFY_CONTAINS(reader.refresh({})->failure->cause(), "no such");
        scratch.write("run/tfevents.1", losses({1, 2}));
        QCOMPARE(firstCurves(reader), "loss 1:1 2:2");
        QVERIFY(QDir(scratch.path("run")).removeRecursively());
        VERIFY_CONTAINS(reader.refresh({})->failure->cause(), "no such");
        scratch.write("run/tfevents.1", losses({7}));
        QCOMPARE(firstCurves(reader), "loss 7:7");
    }

    void whatIsUnchangedKeepsItsPointer()
    {
        const Scratch scratch;
        scratch.write("a/tfevents.1", losses({1}));
        scratch.write("b/tfevents.1", losses({1}));
        SourceReader reader(sourceSpecFor(scratch.path()));
        const SourcePointer first = reader.refresh({});
        scratch.write("a/picture.png", "x");
        QCOMPARE(reader.refresh({}), first);

        scratch.append("b/tfevents.1", events::scalar("loss", 2, 2));
        const SourcePointer second = reader.refresh({});
        QCOMPARE(second->findRun("a"), first->findRun("a"));
        QCOMPARE(curvesOf(*second->findRun("b")), "loss 1:1 2:2");
        QCOMPARE(curvesOf(*first->findRun("b")), "loss 1:1");
    }

    void thousandsOfLiveRunsNeedFewDescriptors()
    {
        constexpr int runs = 5000;
        rlimit before{};
        QCOMPARE(::getrlimit(RLIMIT_NOFILE, &before), 0);
        const rlimit few{256, before.rlim_max};
        QCOMPARE(::setrlimit(RLIMIT_NOFILE, &few), 0);
        const auto restore = qScopeGuard([&] { ::setrlimit(RLIMIT_NOFILE, &before); });

        const Scratch scratch;
        SourceReader reader(sourceSpecFor(scratch.path()));
        const auto runsShowingAfter = [&](const QByteArray& records, const QString& curves) {
            for (int run = 0; run < runs; ++run)
                scratch.append(QString("run%1/tfevents.1").arg(run), records);
            const auto shows = [&](const RunPointer& run) { return curvesOf(*run) == curves; };
            // A file that has been quiet for long is looked at only about once a second.
            QTest::qWait(1000);
            return std::ranges::count_if(reader.refresh({})->runs, shows);
        };
        QCOMPARE(runsShowingAfter(losses({1}), "loss 1:1"), runs);
        QCOMPARE(runsShowingAfter(events::scalar("loss", 2, 2), "loss 1:1 2:2"), runs);
        QCOMPARE(messagesOf(reader.refresh({})->problems), "");
    }

    void aLogThatLosesItsPermissionsKeepsWhatWasReadAndSaysSo()
    {
        const Unprivileged user;
        const Scratch scratch;
        QFile log(scratch.write("tfevents.1", losses({1})));
        SourceReader reader(sourceSpecFor(scratch.path()));
        QCOMPARE(firstCurves(reader), "loss 1:1");

        QVERIFY(log.setPermissions(QFile::WriteOwner));
        scratch.append("tfevents.1", events::scalar("loss", 2, 2));
        QCOMPARE(firstCurves(reader), "loss 1:1" + log.fileName() + ": cannot be read: Permission denied");
        QVERIFY(log.setPermissions(QFile::ReadOwner));
        QCOMPARE(firstCurves(reader), "loss 1:1 2:2");
    }

    void aFolderThatLosesItsPermissionsIsNamed()
    {
        const Unprivileged user;
        const Scratch scratch;
        scratch.write("run/tfevents.1", losses({1}));
        const QString folder = scratch.path("run");
        // A folder whose time is fresh is listed again whatever has happened to it.
        const std::array<timespec, 2> longAgo{};
        QCOMPARE(::utimensat(AT_FDCWD, qPrintable(folder), longAgo.data(), 0), 0);
        SourceReader reader(sourceSpecFor(scratch.path()));
        QCOMPARE(firstCurves(reader), "loss 1:1");

        const QFile::Permissions permissions = QFile::permissions(folder);
        QVERIFY(QFile::setPermissions(folder, {}));
        const QString problems = messagesOf(reader.refresh({})->problems);
        QVERIFY(QFile::setPermissions(folder, permissions));
        QCOMPARE(problems, folder + ": cannot be read: Permission denied");
        QCOMPARE(firstCurves(reader), "loss 1:1");
    }

    void aHalfWrittenRecordAppearsOnceFinished()
    {
        const Scratch scratch;
        const QByteArray record = events::scalar("loss", 2, 2);
        scratch.write("tfevents.1", losses({1}) + record.first(20));
        SourceReader reader(sourceSpecFor(scratch.path()));
        QCOMPARE(curvesOf(*reader.refresh({})->runs.front()), "loss 1:1");
        scratch.append("tfevents.1", record.sliced(20));
        QCOMPARE(firstCurves(reader), "loss 1:1 2:2");
    }

    void twoWritersShareARun()
    {
        const Scratch scratch;
        scratch.write("tfevents.1", losses({1}));
        scratch.write("tfevents.2", losses({10}));
        SourceReader reader(sourceSpecFor(scratch.path()));
        reader.refresh({});
        scratch.append("tfevents.1", events::scalar("loss", 2, 2));
        scratch.append("tfevents.2", events::scalar("loss", 11, 11));
        QCOMPARE(firstCurves(reader), "loss 1:1 2:2 10:10 11:11");
    }

    void aLongerCopyAddsNothingTwice()
    {
        const Scratch scratch;
        const QString path = scratch.write("tfevents.1", losses({1, 2}));
        SourceReader reader(sourceSpecFor(scratch.path()));
        reader.refresh({});
        const QString copy = scratch.write(".tfevents.1.Xa91bc", losses({1, 2, 3}));
        QCOMPARE(firstCurves(reader), "loss 1:1 2:2");
        QCOMPARE(std::rename(qPrintable(copy), qPrintable(path)), 0);
        QCOMPARE(firstCurves(reader), "loss 1:1 2:2 3:3");
    }

    void aRunStartedAgainForgetsItsPast()
    {
        const Scratch scratch;
        scratch.write("a/tfevents.1", losses({1, 2}));
        scratch.write("a/m_00100.pt", smallModel());
        SourceReader reader(sourceSpecFor(scratch.path()));
        reader.refresh({});
        QVERIFY(QDir(scratch.path("a")).removeRecursively());
        scratch.write("a/tfevents.1", losses({5, 6, 7}));
        QCOMPARE(firstCurves(reader), "loss 5:5 6:6 7:7");
        QCOMPARE(outlineOf(*reader.refresh({})), "a()");
    }

    void aHalfWrittenCheckpointIsHeldBack()
    {
        const Scratch scratch;
        scratch.write("step_1.pt", smallModel());
        SourceReader reader(sourceSpecFor(scratch.path()));
        reader.refresh({});
        for (const char byte : smallModel()) {
            QCOMPARE(outlineOf(*reader.refresh({})), ".(checkpoint@1)");
            scratch.append("step_2.pt", QByteArray(1, byte));
        }
        QCOMPARE(outlineOf(*reader.refresh({})), ".(checkpoint@1,2)");
    }

    void onlyARewrittenCheckpointIsScannedAgain()
    {
        const Scratch scratch;
        scratch.write("step_1.pt", smallModel());
        scratch.write("step_2.pt", smallModel());
        SourceReader reader(sourceSpecFor(scratch.path()));
        const Part before = reader.refresh({})->runs.front()->parts.front();
        const CatalogPointer stale = before.checkpoints[1].catalog();
        scratch.write("step_2.pt", smallModel("other", "\3\4"));

        const Part after = reader.refresh({})->runs.front()->parts.front();
        QCOMPARE(after.checkpoints[0].contents, before.checkpoints[0].contents);
        QCOMPARE(described(*after.checkpoints[1].catalog(), "other"), "uint8 [2] 3 4");
        VERIFY_CONTAINS(described(*stale, "w"), "changed");
    }

    void anOpenedShardNoticesTheOthers()
    {
        const Scratch scratch;
        SourceReader reader(sourceSpecFor(scratch.write("m-00001-of-00002.safetensors", smallModel("a"))));
        const auto catalog = [&] {
            return reader.refresh({})->runs.front()->parts.front().checkpoints.front().catalog();
        };
        VERIFY_CONTAINS(messagesOf(catalog()->problems), "missing");
        scratch.write("m-00002-of-00002.safetensors", smallModel("b"));
        QCOMPARE(described(*catalog(), "b"), "uint8 [2] 1 2");
        QCOMPARE(catalog(), catalog());
    }

    void aCancelledRefreshLosesNothing()
    {
        const Scratch scratch;
        scratch.write("a/tfevents.1", losses({1}));
        SourceReader reader(sourceSpecFor(scratch.path()));
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Error, reader.refresh(Task(stop.get_token())));
        QCOMPARE(firstCurves(reader), "loss 1:1");
    }

    void aTextLogIsFollowedByteByByte_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("m.csv") << QByteArray("step,loss,acc\r\n1,0.25,NA\r\n2,1e-3,0.5\r\n");
        QTest::newRow("m.jsonl") << QByteArray(R"({"step": 1, "loss": 0.25})"
                                               "\n"
                                               R"({"step": 2, "loss": 1e-3, "acc": 0.5})"
                                               "\n");
    }

    void aTextLogIsFollowedByteByByte()
    {
        QFETCH(QByteArray, text);
        const Scratch scratch;
        SourceReader reader(sourceSpecFor(scratch.path()));
        for (const char byte : std::as_const(text)) {
            scratch.append(QTest::currentDataTag(), QByteArray(1, byte));
            QCOMPARE(messagesOf(reader.refresh({})->problems), "");
        }
        QCOMPARE(firstCurves(reader), "acc 2:0.5; loss 1:0.25 2:0.001");
    }

    void aRewrittenHeaderStartsTheLogAgain()
    {
        const Scratch scratch;
        const auto rows = [](const QByteArray& ending) {
            QByteArray text;
            for (int step = 0; step < 2000; ++step)
                text += QByteArray::number(step) + ",0.5" + ending;
            return text;
        };
        SourceReader reader(sourceSpecFor(scratch.write("metrics.csv", "step,loss\n" + rows("\n"))));
        reader.refresh({});
        scratch.append("metrics.csv", "2000,0.25\n");
        QCOMPARE(reader.refresh({})->runs.front()->scalars.at("loss").size(), 2001U);
        scratch.write("metrics.csv", "step,loss,val\n" + rows(",\n") + "2000,0.25,\n2001,,3\n");
        const RunPointer run = reader.refresh({})->runs.front();
        QCOMPARE(run->scalars.at("loss").size(), 2001U);
        QCOMPARE(run->scalars.at("val").stepAt(0), 2001);
    }
};

TENSORSCOPE_SUITE(FollowingTest);

} // namespace tensorscope::testing

#include "FollowingTest.moc"
