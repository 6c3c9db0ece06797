#include "Servers.h"
#include "readers/containers/remote/Access.h"
#include "readers/containers/remote/Remotes.h"
#include "readers/containers/remote/sftp/SshCommand.h"
#include "support/EventWriter.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <QDir>

namespace tensorscope::testing {

class SshTest : public QObject {
    Q_OBJECT

    Servers m_servers;

    static SourceSpec admitted(const QString& path) { return sourceSpecFor(remote::admit(path)); }

    static QByteArray losses(int from, int to)
    {
        QByteArray records;
        for (int step = from; step < to; ++step)
            records += events::scalar("loss", step, float(step));
        return records;
    }

    static std::size_t pointsIn(const SourcePointer& source)
    {
        const Series& loss = source->runs.at(0)->scalars.at("loss");
        for (std::size_t position = 0; position < loss.size(); ++position) {
            if (loss.stepAt(position) != Step(position))
                return 0;
        }
        return loss.size();
    }

private slots:
    void spellingsMeanOnePath_data()
    {
        QTest::addColumn<QString>("meant");
        QTest::newRow("cluster:runs/exp1/") << "ssh://cluster/~/runs/exp1";
        QTest::newRow("cluster:") << "ssh://cluster/~";
        QTest::newRow("cluster:~/runs") << "ssh://cluster/~/runs";
        QTest::newRow("cluster:../other") << "ssh://cluster/~/../other";
        QTest::newRow("me@cluster:/scratch//a/./b") << "ssh://me@cluster/scratch/a/b";
        QTest::newRow("me@[::1]:a:b") << "ssh://me@[::1]/~/a:b";
        QTest::newRow("SSH://me@cluster:2222/a/../b") << "ssh://me@cluster:2222/b";
        QTest::newRow("s3://bucket") << "s3://bucket/";
        QTest::newRow("/runs/12:30") << "/runs/12:30";
    }

    void spellingsMeanOnePath()
    {
        QFETCH(const QString, meant);
        QCOMPARE(meantPath(QTest::currentDataTag()), meant);
        QCOMPARE(meantPath(meant), meant);
    }

    void aLocalNameWithAColonStaysLocal()
    {
        const Scratch scratch;
        scratch.write("12:30/model.safetensors", smallModel());
        const QString before = QDir::currentPath();
        QDir::setCurrent(scratch.path());
        const CommandResult listed = command({"ls", "12:30/model.safetensors"});
        QDir::setCurrent(before);
        QCOMPARE(listed.status, Done);
    }

    void commandsPrintWhatTheyDoHere_data()
    {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QStringList>("words");
        const QStringList list{"ls", "PATH", "--stats", "--json"};
        QTest::newRow("demo") << demoPath() << list;
        QTest::newRow("a sweep") << fixture("runs/trainer-sweep") << QStringList{"plot", "PATH", "--table"};
        QTest::newRow("hdf5 & é; $(x)") << fixture("runs/keras-blowup") << list;
        QTest::newRow("maps") << fixture("hot-block/run") << QStringList{"drift", "PATH", "--measure=rms"};
        QTest::newRow("a model") << fixture("language/manual")
                                 << QStringList{"activations", "PATH", "--text=A file", "--show=next-tokens"};
    }

    void commandsPrintWhatTheyDoHere()
    {
        QFETCH(const QString, from);
        QFETCH(const QStringList, words);
        const QString name = QString::fromUtf8(QTest::currentDataTag());
        const QString local = m_servers.scratch.copy(from, "home/" + name);
        for (const QString& path :
             {"cluster:" + name, QString("ssh://127.0.0.1:%1").arg(m_servers.port("ssh")) + local}) {
            const auto [there, here] = remoteAndLocal(words, path, local);
            QCOMPARE(there, here);
        }
    }

    void linksAndLongListingsAreAsHere()
    {
        for (int step = 0; step < 700; ++step)
            writeFile(m_servers.home(QString("long/run/model_%1.safetensors").arg(step)), smallModel());
        QFile::link("run", m_servers.home("long/latest"));
        QFile::link("nowhere", m_servers.home("long/broken"));
        QFile::link("..", m_servers.home("long/run/up"));
        const auto [there, here] =
            remoteAndLocal({"ls", "PATH", "--json"}, "cluster:long", m_servers.home("long"));
        QCOMPARE(there, here);
        VERIFY_CONTAINS(there, "model_699");
    }

    void aHugeModelCostsItsHeader()
    {
        writeSparseModel(m_servers.home("huge.safetensors"));
        QString table;
        QVERIFY(m_servers.bytesSentFor([&] {
            table = command({"layers", "cluster:huge.safetensors"}).out;
        }) < 100'000);
        VERIFY_CONTAINS(table, "5,000,000,000 parameters");
    }

    void followingFetchesOnlyWhatIsNew()
    {
        const QString log =
            writeFile(m_servers.home("live/events.out.tfevents.1"), events::fileHeader() + losses(0, 40'000));
        SourceReader reader(admitted("cluster:live"));
        QCOMPARE(pointsIn(reader.refresh({})), 40'000U);
        appendToFile(log, losses(40'000, 40'010));
        SourcePointer grown;
        QVERIFY(m_servers.bytesSentFor([&] { grown = reader.refresh({}); }) < 50'000);
        QCOMPARE(pointsIn(grown), 40'010U);
    }

    void aFileRewrittenWithinOneSecondIsReadAgain()
    {
        const QString path = writeFile(m_servers.home("latest.npy"), smallNpy("\1\2"));
        const QDateTime saved = QFileInfo(path).lastModified();
        SourceReader reader(admitted("cluster:latest.npy"));
        const auto values = [&] {
            return described(*reader.refresh({})->runs.at(0)->parts.at(0).nearest({}).catalog({}));
        };
        QCOMPARE(values(), "uint8 [2] 1 2");
        QFile file(writeFile(path, smallNpy("\3\4")));
        QVERIFY(file.open(QIODevice::ReadOnly) && file.setFileTime(saved, QFile::FileModificationTime));
        QTRY_COMPARE_WITH_TIMEOUT(values(), "uint8 [2] 3 4", 30'000);
    }

    void aFileThatChangesIsNeverReadInAMixture()
    {
        const QString path = writeFile(m_servers.home("big.bin"), QByteArray(1 << 20, 'a'));
        const Location there = locationOf(remote::admit("cluster:big.bin"));
        there.lookAgain();
        const ByteRange bytes = there.bytes();
        QCOMPARE(bytes.slice(0, 3).readAll(3), "aaa");
        writeFile(path, QByteArray(2 << 20, 'b'));
        VERIFY_CONTAINS(errorOf([&] { bytes.slice(900'000, 3).readAll(3); }),
                        "changed while it was being read");
        QCOMPARE(there.bytes().slice(0, 3).readAll(3), "bbb");
    }

    void aLostConnectionKeepsThePointsAndResumes()
    {
        const QString log =
            writeFile(m_servers.home("lost/events.out.tfevents.1"), events::fileHeader() + losses(0, 100));
        SourceReader reader(admitted("cluster:lost"));
        QCOMPARE(pointsIn(reader.refresh({})), 100U);

        m_servers.tell("cut");
        appendToFile(log, losses(100, 150));
        const SourcePointer cut = reader.refresh({});
        m_servers.tell("open");
        QVERIFY(cut->failure);
        VERIFY_CONTAINS(cut->failure->message(), "ssh://cluster/~/lost: ssh could not connect");
        QCOMPARE(pointsIn(cut), 100U);
        QTRY_VERIFY_WITH_TIMEOUT(!reader.refresh({})->failure, 30'000);
        QCOMPARE(pointsIn(reader.refresh({})), 150U);
        QVERIFY(reader.refresh({})->problems.empty());
    }

    void anUnknownHostKeyIsRefusedAndNotTriedAgainUnasked()
    {
        SourceReader reader(admitted("stranger:"));
        VERIFY_CONTAINS(reader.refresh({})->failure->message(), "Host key verification failed");
        const QJsonValue connections = m_servers.tell("report")["connections"];
        QTest::qWait(1200);
        QVERIFY(reader.refresh({})->failure);
        QCOMPARE(m_servers.tell("report")["connections"], connections);
    }

    void aPassphraseIsAskedThroughTheGivenProgram()
    {
        const QString asker =
            m_servers.scratch.write("asker", "#!/bin/sh\necho \"$1\" >\"$0.asked\"; echo open sesame\n");
        QFile::setPermissions(asker, QFile::ReadOwner | QFile::ExeOwner);
        writeFile(m_servers.home("small.safetensors"), smallModel());
        remote::askThrough(asker, {});
        QCOMPARE(command({"ls", "locked:small.safetensors"}).status, Done);
        VERIFY_CONTAINS(contentsOf(asker + ".asked"), "Enter passphrase");
    }

    void aHostIsNeverAnOptionOrACommand()
    {
        for (const char* path : {"ssh://-oProxyCommand=x/a", "ssh://-v@cluster/a", "a;b:c", "ssh://`x`/a",
                                 "ssh://a b/c", "ssh:///a"})
            VERIFY_CONTAINS(command({"ls", "--", path}).err, "it names no host");
        const QStringList words = remote::sshCommand("ssh://me@[::1]:2222");
        QCOMPARE(words.last(8).join(' '), "-l me -p 2222 -s -- ::1 sftp");
        const CommandResult withPassword = command({"ls", "ssh://me:hunter2@cluster/a"});
        QCOMPARE(withPassword.status, Failed);
        QVERIFY(!withPassword.err.contains("hunter2"));
    }

    void nothingIsWrittenThere()
    {
        writeFile(m_servers.home("one.npy"), smallNpy());
        VERIFY_CONTAINS(command({"dump", "cluster:one.npy", "one", "-o", "ssh://cluster/~/two.npy"}).err,
                        "nothing is ever written");
    }

    void theConfigsHostsAreOfferedWithoutItsPatterns()
    {
        const Scratch scratch;
        scratch.write("more/lab", "host=\"gpu-1\" # a note\r\nInclude config\n");
        const QString config = scratch.write(
            "config", "Include more/*\n  HOST a b.example *.c !d\nHostName e\n#Host f\nHost a\n");
        QCOMPARE(remote::configuredHosts(config), (QStringList{"a", "b.example", "gpu-1"}));
    }
};

TENSORSCOPE_SUITE(SshTest);

} // namespace tensorscope::testing

#include "SshTest.moc"
