#include "model/core/JobScope.h"
#include "model/core/Parallel.h"
#include "readers/folders/layouts/FolderFormat.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <QDir>
#include <QDirIterator>
#include <QThread>

#include <set>
#include <span>

namespace tensorscope::testing {
namespace {

/// Files that are on no disk. It counts how often each is opened.
class MemoryFileSystem : public FileSystem {
public:
    std::map<QString, QByteArray> files;

    std::optional<FileStamp> status(const QString& path) const override
    {
        if (files.contains(path))
            return FileStamp{.size = files.at(path).size()};
        const auto inner = files.lower_bound(path + '/');
        return inner != files.end() && isAtOrUnder(inner->first, path)
                 ? std::optional(FileStamp{.isFolder = true})
                 : std::nullopt;
    }

    void list(const QString& path, const std::function<void(FolderEntry)>& add) const override
    {
        std::set<QString> names;
        for (const auto& [file, bytes] : files) {
            const QString name = file.mid(path.size() + 1).section('/', 0, 0);
            if (isAtOrUnder(file, path) && names.insert(name).second)
                add({name, folderOf(file) == path ? FolderEntry::Kind::File : FolderEntry::Kind::Folder});
        }
    }

    std::shared_ptr<const OpenFile> open(const QString& path) const override
    {
        if (!files.contains(path))
            throw systemError(path, ENOENT);
        ++opens;
        return std::make_shared<File>(files.at(path));
    }

    mutable std::atomic<int> opens = 0;

private:
    class File : public OpenFile {
    public:
        explicit File(QByteArray bytes)
            : m_bytes(std::move(bytes))
        {
        }

        FileStamp stamp() const override { return {.size = m_bytes.size()}; }

        std::int64_t readSome(std::int64_t offset, std::int64_t count, std::byte* out) const override
        {
            const QByteArray part = m_bytes.mid(offset, count);
            std::ranges::copy(std::as_bytes(std::span(part)), out);
            return part.size();
        }

    private:
        QByteArray m_bytes;
    };
};

qsizetype openDescriptors()
{
    return QDir("/proc/self/fd").entryList().size();
}

} // namespace

class LocationTest : public QObject {
    Q_OBJECT

private slots:
    void aWholeTrainingIsReadFromAnotherFileSystem()
    {
        const auto memory = std::make_shared<MemoryFileSystem>();
        memory->files = {
            {"/memory/a/metrics.csv", "step,loss\n1,2\n"},
            {"/memory/a/hparams.yaml", "seed: 7\n"},
            {"/memory/a/checkpoint-1/model-00001-of-00002.safetensors", smallModel("first", "\1\2")},
            {"/memory/a/checkpoint-1/model-00002-of-00002.safetensors", smallModel("second", "\3\4")},
        };
        SourceReader reader({.name = "memory", .path = "/memory"}, memory, folderFormats());
        const SourcePointer source = reader.readOnce({});
        QCOMPARE(outlineOf(*source) + messagesOf(source->problems), "a(model@1)");
        const Run& run = *source->runs.front();
        QVERIFY(run.hparams == Properties({{"seed", std::int64_t(7)}}));
        const CatalogPointer model = run.parts.front().checkpoints.front().contents->get({});
        QCOMPARE(described(*model, "first") + ", " + described(*model, "second"),
                 "uint8 [2] 1 2, uint8 [2] 3 4");

        memory->files["/memory/a/metrics.csv"] += "2,1\n";
        QCOMPARE(curvesOf(*reader.refresh({})->runs.front()), "loss 1:2 2:1");
    }

    void formatsOfSeveralFilesStayOnTheirFileSystem_data()
    {
        QTest::addColumn<QString>("folder");
        for (const char* folder : {"cases/tf/saved-model", "cases/tf/saver-v1", "cases/tf/saver-v2-many"})
            QTest::newRow(folder) << fixture(folder);
    }

    void formatsOfSeveralFilesStayOnTheirFileSystem()
    {
        QFETCH(QString, folder);
        const auto memory = std::make_shared<MemoryFileSystem>();
        for (QDirIterator file(folder, QDir::Files, QDirIterator::Subdirectories); file.hasNext();) {
            const QString path = file.next();
            memory->files["/memory" + path] = contentsOf(path);
        }
        const auto transcript = [](const SourcePointer& source) {
            const CatalogPointer catalog =
                source->runs.at(0)->parts.at(0).checkpoints.back().contents->get({});
            return outlineOf(*source) + messagesOf(catalog->problems)
                 + described(catalog->tensors.at(0).tensor);
        };
        QCOMPARE(transcript(SourceReader({.path = "/memory" + folder}, memory, {}).readOnce({})),
                 transcript(opened(folder)));
    }

    void aSweepCostsAnOpeningToTellEachFileAndOneToReadEachLog()
    {
        const auto memory = std::make_shared<MemoryFileSystem>();
        for (int seed = 0; seed < 20; ++seed) {
            memory->files[QString("/sweep/seed%1/metrics.csv").arg(seed)] = "step,loss\n1,2\n";
            memory->files[QString("/sweep/seed%1/hparams.yaml").arg(seed)] = "rate: 1\n";
        }
        SourceReader reader({.path = "/sweep"}, memory, folderFormats());
        QCOMPARE(reader.readOnce({})->runs.size(), 20U);
        reader.refresh({});
        QCOMPARE(memory->opens.load(), 60);
    }

    void aJobOpensAFileOnce()
    {
        const auto memory = std::make_shared<MemoryFileSystem>();
        memory->files["/file"] = QByteArray(1000, 'x');
        const ByteRange bytes = Location("/file", memory).bytes();
        for (int jobs = 1; jobs <= 2; ++jobs) {
            const JobScope job;
            for (int pass = 0; pass < 3; ++pass)
                parallelFor(bytes.size(), {},
                            [&](std::int64_t offset) { bytes.slice(offset, 1).readAll(1); });
            QCOMPARE(memory->opens.load(), 1 + jobs);
        }
    }

    void aJobKeepsFewFilesOpenAndNoneAfterwards()
    {
        const Scratch scratch;
        const qsizetype before = openDescriptors();
        std::vector<ByteRange> files;
        {
            const JobScope job;
            for (int number = 0; number < 300; ++number)
                files.push_back(Location(scratch.write(QString::number(number), "x")).bytes());
            QCOMPARE(files.front().readAll(1), "x");
            QCOMPARE(openDescriptors(), before + 64);
        }
        QCOMPARE(openDescriptors(), before);
    }

    void aRewriteOfAnOpenFileIsNoticed()
    {
        const Scratch scratch;
        const JobScope job;
        const ByteRange bytes = Location(scratch.write("file", "old")).bytes();
        QCOMPARE(bytes.readAll(3), "old");
        scratch.write("file", "newer");
        QCOMPARE(attempt([&] { return bytes.readAll(3); }).error().kind(), Error::Kind::Changed);
    }

    void aReplacedFileIsWholeForThisJobAndChangedForTheNext()
    {
        const Scratch scratch;
        ByteRange bytes;
        {
            const JobScope job;
            bytes = Location(scratch.write("file", "old")).bytes();
            QCOMPARE(std::rename(qPrintable(scratch.write("next", "new")), qPrintable(scratch.path("file"))),
                     0);
            QCOMPARE(bytes.readAll(3), "old");
        }
        QCOMPARE(attempt([&] { return bytes.readAll(3); }).error().kind(), Error::Kind::Changed);
    }

    void workThatWaitsRunsWiderThanTheCores()
    {
        std::mutex mutex;
        std::set<Qt::HANDLE> threads;
        parallelForIo(16LL * coreCount(), {}, [&](std::int64_t) {
            QThread::msleep(20);
            const std::scoped_lock lock(mutex);
            threads.insert(QThread::currentThreadId());
        });
        QVERIFY(std::ssize(threads) > coreCount());
    }
};

TENSORSCOPE_SUITE(LocationTest);

} // namespace tensorscope::testing

#include "LocationTest.moc"
