#include "readers/folders/NewestStep.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <QDir>

#include <dirent.h>
#include <sys/stat.h>

namespace tensorscope::testing {
namespace {

/// How the system misbehaves for the readers, while this lives. The linker sends their calls here.
struct FailingMount {
    /// stat fails for the paths that end in this.
    QByteArray failingPath;
    /// A listing fails at the entry of this name.
    QByteArray failingEntry;
    bool sharesInodes = false;

    static inline std::atomic<const FailingMount*> current = nullptr;

    SourcePointer refresh(SourceReader& reader) const
    {
        current = this;
        SourcePointer source = reader.refresh({});
        current = nullptr;
        return source;
    }

    SourcePointer open(const QString& path) const
    {
        SourceReader reader(sourceSpecFor(path));
        return refresh(reader);
    }
};

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap fixes these names.
extern "C" {
int __real_stat(const char* path, struct stat* status);
dirent* __real_readdir(DIR* folder);

int __wrap_stat(const char* path, struct stat* status)
{
    const FailingMount* mount = FailingMount::current;
    if (mount && !mount->failingPath.isEmpty() && QByteArrayView(path).endsWith(mount->failingPath)) {
        errno = ESTALE;
        return -1;
    }
    const int result = __real_stat(path, status);
    if (mount && mount->sharesInodes)
        status->st_ino = 1;
    return result;
}

dirent* __wrap_readdir(DIR* folder)
{
    const FailingMount* mount = FailingMount::current;
    dirent* entry = __real_readdir(folder);
    if (!mount || !entry || mount->failingEntry != entry->d_name)
        return entry;
    errno = EIO;
    return nullptr;
}
}
// NOLINTEND(bugprone-reserved-identifier)

class FailingMountTest : public QObject {
    Q_OBJECT

    static void laySweep(const Scratch& scratch)
    {
        for (const QString run : {"a", "b"}) {
            scratch.write(run + "/metrics.csv", "step,loss\n1,2\n");
            scratch.write(run + "/step_1.pt", smallModel());
            scratch.write(run + "/step_2.pt", smallModel());
        }
    }

    static constexpr auto wholeSweep = "a(checkpoint@1,2) b(checkpoint@1,2)";

private slots:
    void aFileThatCannotBeLookedAtIsNamed()
    {
        const Scratch scratch;
        laySweep(scratch);
        const FailingMount mount{.failingPath = "b/metrics.csv"};
        QCOMPARE(messagesOf(mount.open(scratch.path())->problems),
                 scratch.path("b/metrics.csv") + ": cannot be read: Stale file handle");
        VERIFY_CONTAINS(mount.open(scratch.path("b/metrics.csv"))->failure->cause(), "Stale file handle");
    }

    void aListingThatBreaksOffIsNamed()
    {
        const Scratch scratch;
        laySweep(scratch);
        const SourcePointer source = FailingMount{.failingEntry = "b"}.open(scratch.path());
        QCOMPARE(source->failure.value_or(source->problems.empty() ? Error("none") : source->problems.front())
                     .message(),
                 scratch.path() + ": cannot be read: Input/output error");
    }

    void anOlderStepDoesNotPassForTheNewest()
    {
        const Scratch scratch;
        laySweep(scratch);
        const auto refusal = [&](const char* failing, std::optional<Step> step) {
            return errorOf([&] {
                requireKnownStep(*FailingMount{.failingPath = failing}.open(scratch.path("a")), step);
            });
        };
        VERIFY_CONTAINS(refusal("step_2.pt", {}),
                        "step_2.pt: it cannot be read and may hold the newest step");
        QCOMPARE(refusal("step_2.pt", 1), "");
        QCOMPARE(refusal("step_1.pt", {}), "");
        QCOMPARE(refusal("metrics.csv", {}), "");
        scratch.write("a/checkpoint-3/model.pt", smallModel());
        VERIFY_CONTAINS(refusal("checkpoint-3/model.pt", {}), "newest step");
    }

    void whatWasReadOutlastsAFault_data()
    {
        QTest::addColumn<QByteArray>("path");
        QTest::addColumn<QByteArray>("entry");
        QTest::newRow("a log") << QByteArray("b/metrics.csv") << QByteArray();
        QTest::newRow("a checkpoint") << QByteArray("b/step_2.pt") << QByteArray();
        QTest::newRow("the opened folder") << QByteArray("/sweep") << QByteArray();
        QTest::newRow("the list of runs") << QByteArray() << QByteArray("b");
        QTest::newRow("a list of files") << QByteArray() << QByteArray("metrics.csv");
    }

    void whatWasReadOutlastsAFault()
    {
        QFETCH(QByteArray, path);
        QFETCH(QByteArray, entry);
        const Scratch original;
        laySweep(original);
        const Scratch scratch;
        SourceReader reader(sourceSpecFor(scratch.copy(original.path(), "sweep")));
        reader.refresh({});

        const SourcePointer during = FailingMount{path, entry}.refresh(reader);
        QCOMPARE(outlineOf(*during), wholeSweep);
        QCOMPARE(curvesOf(*during->findRun("b")), "loss 1:2");
        QVERIFY(during->failure || !during->problems.empty());

        scratch.append("sweep/b/metrics.csv", "2,1\n");
        const SourcePointer after = reader.refresh({});
        QCOMPARE(curvesOf(*after->findRun("b")) + messagesOf(after->problems), "loss 1:2 2:1");
        QVERIFY(!after->failure);
    }

    void aSourceThatVanishesForAMomentKeepsItsCurves()
    {
        const Scratch scratch;
        laySweep(scratch);
        for (const char* path : {"a", "a/metrics.csv"}) {
            SourceReader reader(sourceSpecFor(scratch.path(path)));
            const RunPointer run = reader.refresh({})->runs.at(0);
            QVERIFY(QDir().rename(scratch.path("a"), scratch.path("away")));
            VERIFY_CONTAINS(reader.refresh({})->failure->cause(), "no such");
            QCOMPARE(reader.refresh({})->runs.at(0), run);
            QVERIFY(QDir().rename(scratch.path("away"), scratch.path("a")));
            QVERIFY(!reader.refresh({})->failure);
            QCOMPARE(curvesOf(*reader.refresh({})->runs.at(0)), "loss 1:2");
        }
    }

    void foldersThatShareAnInodeNumberAreAllRead()
    {
        const Scratch scratch;
        laySweep(scratch);
        QVERIFY(QFile::link("a", scratch.path("again")));
        QVERIFY(QFile::link(scratch.write(".elsewhere/m.pt", smallModel()), scratch.path("b/step_3.pt")));
        QCOMPARE(outlineOf(*FailingMount{.sharesInodes = true}.open(scratch.path())),
                 "a(checkpoint@1,2) b(checkpoint@1,2,3)");
    }
};

TENSORSCOPE_SUITE(FailingMountTest);

} // namespace tensorscope::testing

#include "FailingMountTest.moc"
