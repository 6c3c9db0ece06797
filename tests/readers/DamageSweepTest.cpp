#include "fuzz/Exercise.h"
#include "fuzz/Targets.h"
#include "model/spec/WorkspaceJson.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <QDir>

#include <random>

namespace tensorscope::testing {

/// Cuts and corrupts every fixture, and reads all that it then yields. Anything may be refused, but
/// only with an Error that names a file. TENSORSCOPE_SWEEP_ROUNDS makes a longer sweep.
class DamageSweepTest : public QObject {
    Q_OBJECT

    static void readEverything(const QString& path)
    {
        const SourcePointer source = opened(path);
        QVERIFY(source->failure || source->isFolder || !source->runs.empty());
        QVERIFY(!source->failure || !source->failure->path().isEmpty());
        for (const Error& problem : source->problems)
            QVERIFY2(!problem.path().isEmpty(), problem.what());
        exercise(*source);
    }

    /// The folder of the files that go with it, such as its shards or its run; empty if it stands alone.
    static QString setAround(const QString& name)
    {
        const qsizetype depth = name.startsWith("cases/") ? 3 : 2;
        const QString folder = name.section('/', 0, depth - 1);
        return name.count('/') >= depth && fixturesLike({folder + "/*"}).size() > 1 ? folder : QString();
    }

    /// Indexes lie at the start or the end of a file, so that is where most of the harm is done.
    static QByteArray damaged(QByteArray bytes, int round, std::mt19937& random)
    {
        const auto somewhere = [&] {
            const auto reach =
                qsizetype(random() % std::min<qsizetype>(bytes.size(), qsizetype(64) << random() % 10));
            return random() % 3 == 0 ? bytes.size() - 1 - reach : reach;
        };
        if (round % 4 == 0)
            return bytes.first(somewhere());
        for (int harm = round % 4; harm > 0; --harm) {
            const qsizetype start = somewhere();
            const qsizetype end = std::min(bytes.size(), start + (random() % 4 == 0 ? 8 : 1));
            const std::array replacements{char(random()), char(bytes[start] ^ 1), '\0', '\x7f', '\xff'};
            std::fill(bytes.begin() + start, bytes.begin() + end,
                      replacements[random() % replacements.size()]);
        }
        return bytes;
    }

private slots:
    void damagedFilesAreReadOrRefused_data()
    {
        QTest::addColumn<QString>("name");
        const QStringList paths = fixturesLike({"*"});
        QVERIFY(paths.size() > 300);
        for (const QString& path : paths) {
            const QString name = QDir(fixture({})).relativeFilePath(path);
            const bool describesCase = name.startsWith("cases/") && name.count('/') == 2;
            if (QFileInfo(path).size() > 0 && !describesCase && !name.endsWith(".py"))
                QTest::newRow(qPrintable(name)) << name;
        }
    }

    void damagedFilesAreReadOrRefused()
    {
        QFETCH(QString, name);
        const int rounds = std::max(12, qEnvironmentVariableIntValue("TENSORSCOPE_SWEEP_ROUNDS"));
        const QByteArray original = contentsOf(fixture(name));
        const Scratch scratch;
        const QString set = setAround(name);
        if (!set.isEmpty())
            scratch.copy(fixture(set), set);
        std::mt19937 random(original.size());
        for (int round = 0; round < rounds && !QTest::currentTestFailed(); ++round) {
            const QByteArray bytes = damaged(original, round, random);
            const QString path = scratch.write(name, bytes);
            // Settings and external data are read only along with the rest of their folder.
            readEverything(!set.isEmpty() && round % 3 == 0 ? scratch.path(set) : path);
            if (name.endsWith(".tscope"))
                tolerate([&] { return int(workspaceFromJson(bytes, scratch.path()).sources.size()); });
        }
    }
};

TENSORSCOPE_SUITE(DamageSweepTest);

} // namespace tensorscope::testing

#include "DamageSweepTest.moc"
