#include "support/Reading.h"
#include "support/Suite.h"

#include <QDir>

#include <sqlite3.h>

#include <thread>

namespace tensorscope::testing {
namespace {

/// A training that logs to a copy of MLflow's own database, and never waits for a lock.
class DatabaseWriter {
public:
    DatabaseWriter(const Scratch& scratch, const QByteArray& journal)
        : path(scratch.write("mlflow.db", contentsOf(fixture("cases/trackers/mlflow-sqlite/mlflow.db"))))
    {
        sqlite3_open(path.toUtf8().constData(), &m_database);
        run("PRAGMA journal_mode = " + journal
            + "; PRAGMA synchronous = OFF; PRAGMA wal_autocheckpoint = 50");
    }
    DatabaseWriter(const DatabaseWriter&) = delete;
    DatabaseWriter& operator=(const DatabaseWriter&) = delete;
    ~DatabaseWriter() { sqlite3_close(m_database); }

    bool run(const QByteArray& statements)
    {
        return sqlite3_exec(m_database, statements.constData(), nullptr, nullptr, nullptr) == SQLITE_OK;
    }

    bool log(int step, int time)
    {
        return run(QString("INSERT INTO metrics (key, value, timestamp, run_uuid, step, is_nan) SELECT "
                           "'live', %1, %2, run_uuid, %1, 0 "
                           "FROM runs WHERE name = 'search'")
                       .arg(step)
                       .arg(time)
                       .toUtf8());
    }

    QString path;

private:
    sqlite3* m_database = nullptr;
};

} // namespace

class MlflowTest : public QObject {
    Q_OBJECT

    static QString liveCurve(SourceReader& reader)
    {
        return curvesOf(*reader.refresh({})->findRun("digits/search"));
    }

private slots:
    void aBusyWriterIsNeverHeldUpAndNoPointIsLost_data()
    {
        QTest::addColumn<QByteArray>("journal");
        QTest::newRow("rollback") << QByteArray("DELETE");
        QTest::newRow("write-ahead log") << QByteArray("WAL");
    }

    void aBusyWriterIsNeverHeldUpAndNoPointIsLost()
    {
        QFETCH(QByteArray, journal);
        constexpr int steps = 1500;
        const Scratch scratch;
        DatabaseWriter writer(scratch, journal);
        QString expected = "live";
        for (int step = 0; step < steps; ++step)
            expected += QString(" %1:%1").arg(step);

        SourceReader reader(sourceSpecFor(writer.path));
        QCOMPARE(liveCurve(reader), "");
        std::atomic<int> written = 0;
        std::atomic<int> refused = 0;
        const std::jthread training([&] {
            for (; written < steps; ++written)
                refused += int(!writer.log(written, written));
        });
        while (written < steps)
            QVERIFY(expected.startsWith(liveCurve(reader)));
        QCOMPARE(refused, 0);
        QCOMPARE(liveCurve(reader), expected);
        QCOMPARE(messagesOf(reader.refresh({})->problems), "");
    }

    void readingLeavesNoFileAndChangesNone()
    {
        const Scratch scratch;
        const QString path = DatabaseWriter(scratch, "WAL").path;
        const QByteArray before = contentsOf(path);
        QCOMPARE(opened(scratch.path())->runs.size(), 5U);
        QCOMPARE(QDir(scratch.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"mlflow.db"});
        QVERIFY(contentsOf(path) == before);
    }

    void whatIsNotCommittedIsNotShown()
    {
        const Scratch scratch;
        DatabaseWriter writer(scratch, "WAL");
        SourceReader reader(sourceSpecFor(writer.path));
        QVERIFY(writer.log(1, 1) && writer.run("BEGIN EXCLUSIVE") && writer.log(2, 2));
        QCOMPARE(liveCurve(reader), "live 1:1");
        QVERIFY(writer.run("COMMIT"));
        QCOMPARE(liveCurve(reader), "live 1:1 2:2");
    }

    void aKilledWritersTransactionIsUndone()
    {
        const Scratch scratch;
        DatabaseWriter writer(scratch, "DELETE");
        QVERIFY(writer.run("BEGIN"));
        for (int step = 0; step < 2000; ++step)
            QVERIFY(writer.log(step, step));
        QVERIFY(writer.run("COMMIT; PRAGMA synchronous = FULL; PRAGMA cache_size = 1"));
        const QByteArray committed = contentsOf(writer.path);
        const QString curves = curvesOf(*opened(writer.path)->findRun("digits/search"));
        QVERIFY(writer.run("BEGIN; UPDATE metrics SET value = -1 - rowid"));
        QVERIFY(contentsOf(writer.path) != committed);
        QCOMPARE(curvesOf(*opened(writer.path)->findRun("digits/search")), curves);
    }

    void aCopyOfAStoreCountsOnce()
    {
        const Scratch scratch;
        DatabaseWriter writer(scratch, "DELETE");
        QVERIFY(writer.log(1, 1));
        scratch.copy(writer.path, "backup/mlflow.db");
        QVERIFY(writer.log(2, 2));
        SourceReader reader(sourceSpecFor(scratch.path()));
        QCOMPARE(liveCurve(reader), "live 1:1 2:2");
    }

    void pointsGoByTheirTimesAndRemovedOnesGo()
    {
        const Scratch scratch;
        DatabaseWriter writer(scratch, "DELETE");
        SourceReader reader(sourceSpecFor(scratch.path()));
        QVERIFY(writer.log(3, 30) && writer.log(1, 10));
        QCOMPARE(liveCurve(reader), "live 1:1 3:3");
        const RunPointer other = reader.refresh({})->findRun("digits/baseline");
        QVERIFY(writer.log(2, 20));
        QCOMPARE(liveCurve(reader), "live 1:1 2:2 3:3");
        QCOMPARE(reader.refresh({})->findRun("digits/baseline"), other);
        QVERIFY(writer.run("DELETE FROM metrics WHERE key = 'live'") && writer.log(9, 90));
        QCOMPARE(liveCurve(reader), "live 9:9");
    }

    void aLoggedModelGoesToItsRun()
    {
        const Scratch scratch;
        DatabaseWriter writer(scratch, "DELETE");
        const QByteArray model = "m-" + QByteArray(32, 'a');
        QVERIFY(writer.run(
            "DROP TABLE IF EXISTS logged_models; CREATE TABLE logged_models AS SELECT '" + model
            + "' AS model_id, 'encoder' AS name, run_uuid AS source_run_id FROM runs WHERE name = 'search'"));
        scratch.write("mlruns/1/models/" + model + "/artifacts/data/model.safetensors", smallModel());
        for (const QString& path : {scratch.path(), writer.path})
            VERIFY_CONTAINS(outlineOf(*opened(path)), "digits/baseline() digits/search(encoder) ");
    }

    void aViewIsNotRun()
    {
        const Scratch scratch;
        DatabaseWriter writer(scratch, "DELETE");
        QVERIFY(writer.run(
            "DROP TABLE params; CREATE VIEW params AS WITH RECURSIVE endless(n) AS (SELECT 1 UNION ALL "
            "SELECT n + 1 FROM endless) SELECT n AS run_uuid, n AS key, n AS value FROM endless"));
        VERIFY_CONTAINS(errorOf([&] { readSource(sourceSpecFor(writer.path)); }),
                        "mlflow.db: the database cannot be read");
    }

    void aRunInFilesIsFollowed()
    {
        const Scratch scratch;
        const QByteArray id(32, 'b');
        const QString run = "mlruns/1/" + id;
        scratch.write("mlruns/1/meta.yaml", "experiment_id: '1'\nname: old\n");
        scratch.write(run + "/meta.yaml", "experiment_id: '1'\nname: ''\nrun_uuid: " + id + "\nstatus: 1\n");
        scratch.write(run + "/artifacts/history.csv", "step,acc\n1,2\n");
        SourceReader reader(sourceSpecFor(scratch.path()));
        QCOMPARE(outlineOf(*reader.refresh({})), "old/" + id + "()");
        scratch.write(run + "/metrics/val/loss", "1000 0.5\n2000 inf 7 digits 3fa2\n3000 0.");
        scratch.write(run + "/params/lr", "1e-05");
        scratch.write(run + "/params/code", "007");
        QCOMPARE(curvesOf(*reader.refresh({})->runs.at(0)), "val/loss 0:0.5 7:inf");
        scratch.append(run + "/metrics/val/loss", "25 8\nbroken\n");
        const SourcePointer source = reader.refresh({});
        QCOMPARE(curvesOf(*source->runs.at(0)), "val/loss 0:0.5 7:inf 8:0.25");
        QVERIFY(source->runs[0]->hparams == Properties({{"code", QString("007")}, {"lr", 1e-5}}));
        VERIFY_CONTAINS(messagesOf(source->problems), "metrics/val/loss: line 4");
        QCOMPARE(source->passedOver.at(0).path, scratch.path(run + "/artifacts/history.csv"));
    }
};

TENSORSCOPE_SUITE(MlflowTest);

} // namespace tensorscope::testing

#include "MlflowTest.moc"
