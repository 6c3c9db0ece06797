#include "model/tensor/Slicing.h"
#include "readers/Registry.h"
#include "readers/formats/keras/hdf5/HelperProcess.h"
#include "readers/formats/keras/hdf5/Lzf.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <QDir>
#include <QScopeGuard>

#include <hdf5.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <numeric>
#include <random>
#include <set>

namespace tensorscope::testing {

namespace {

/// As h5py does, with the library's own locking. Whether it worked.
bool saveWeights(const QByteArray& path, float value)
{
    const hid_t file = H5Fcreate(path.constData(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    if (file < 0)
        return false;
    const hsize_t size = 1000;
    const std::vector<float> values(size, value);
    const hid_t space = H5Screate_simple(1, &size, nullptr);
    const hid_t chunked = H5Pcreate(H5P_DATASET_CREATE);
    bool isSaved = H5Pset_chunk(chunked, 1, &size) >= 0;
    for (const auto& [name, layout] :
         {std::pair("contiguous", hid_t(H5P_DEFAULT)), std::pair("chunked", chunked)}) {
        const hid_t dataset = H5Dcreate2(file, name, H5T_IEEE_F32LE, space, H5P_DEFAULT, layout, H5P_DEFAULT);
        isSaved = isSaved
               && H5Dwrite(dataset, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) >= 0
               && H5Dclose(dataset) >= 0;
    }
    return H5Fclose(file) >= 0 && isSaved;
}

/// A process that saves until it is killed, and exits if a save fails. Its pauses grow, so that a reader of
/// any speed first collides with its saves, and then fits between them.
pid_t startTrainer(const QByteArray& path)
{
    const pid_t trainer = ::fork();
    if (trainer != 0)
        return trainer;
    for (int step = 1; saveWeights(path, float(step)); ++step)
        ::usleep(100 * step);
    ::_exit(1);
}

std::vector<pid_t> childrenOf(pid_t parent)
{
    std::vector<pid_t> children;
    for (const QString& name : QDir("/proc").entryList({"[1-9]*"}, QDir::Dirs)) {
        QFile file("/proc/" + name + "/stat");
        const QByteArray status = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
        // After the program's name come its state and its parent.
        if (status.mid(status.lastIndexOf(')') + 2).split(' ').value(1).toInt() == parent)
            children.push_back(name.toInt());
    }
    return children;
}

/// Bytes that are on no disk, and that act whenever they are read.
class WatchedBytes : public ByteSource {
public:
    WatchedBytes(const QByteArray& bytes, std::function<void()> onRead)
        : m_bytes(bytes)
        , m_onRead(std::move(onRead))
    {
    }

    std::int64_t size() const override { return m_bytes.size(); }
    QString path() const override { return "nowhere.h5"; }

    void read(std::int64_t offset, std::int64_t count, std::byte* out) const override
    {
        m_onRead();
        m_bytes.read(offset, count, out);
    }

private:
    ByteRange m_bytes;
    std::function<void()> m_onRead;
};

} // namespace

class Hdf5Test : public QObject {
    Q_OBJECT

private slots:
    void everyWayOfStoringGivesTheSameNumbers_data()
    {
        QTest::addColumn<QString>("dtype");
        QTest::newRow("contiguous") << "float32";
        QTest::newRow("big_endian") << "int16";
        QTest::newRow("gzip") << "float64";
        QTest::newRow("half") << "float16";
        QTest::newRow("lzf") << "int64";
    }

    void everyWayOfStoringGivesTheSameNumbers()
    {
        QFETCH(QString, dtype);
        const Tensor tensor = dataset(QString("numbers/") + QTest::currentDataTag());
        QCOMPARE(dtypeName(tensor.dtype()), dtype);
        std::vector<float> numbers(120);
        std::iota(numbers.begin(), numbers.end(), 0);
        QCOMPARE(tensor.readAll<float>(), numbers);
        QCOMPARE(sliced(tensor, "::-2,1,1::3").readAll<float>(), std::vector<float>({97, 100, 37, 40}));
    }

    void aLargeChunkedDatasetIsReadByRegion()
    {
        const Tensor tensor = dataset("vast");
        QCOMPARE(tensor.shape(), Shape({1'000'000, 100'000}));
        QCOMPARE(tensor.readValues<float>({{500'000, 2, 2}, {69'999, 3}}),
                 std::vector<float>({0, 1, 2, 0, 7, 8}));
    }

    void otherTypesAreRead()
    {
        QCOMPARE(dataset("flags").textAt({2}), "true");
        QCOMPARE(dataset("complex").textAt({0}), "3+4j");
        QCOMPARE(dataset("words").readStrings(), QByteArrayList({"one", "zwölf"}));
        QCOMPARE(dataset("fixed").readStrings(), QByteArrayList({"ab", "cde"}));
        QCOMPARE(dataset("table/loss").readAll<double>(), std::vector<double>({0.5, 1.5}));
        QCOMPARE(dataset("unwritten").readAll<float>(), std::vector<float>(4, 7));
    }

    void attributesAreMetadataAndLinksAreTies()
    {
        const Catalog catalog = scanFile(m_path);
        QVERIFY(catalog.metadata
                == Properties({{"epoch", std::int64_t(7)}, {"note", QString("café")}, {"rate", 0.5}}));
        QVERIFY(!catalog.find("alias")->storage.isEmpty());
        QCOMPARE(catalog.find("alias")->storage, catalog.find("numbers/contiguous")->storage);
        QVERIFY(!catalog.find("numbers/loop/contiguous"));
    }

    void otherFilesAreNeverFollowed()
    {
        const Catalog catalog = scanFile(m_path);
        QStringList problems;
        for (const Error& problem : catalog.problems)
            problems << problem.message();
        for (const char* name : {"\"elsewhere\"", "\"outside\"", "\"virtual\""})
            VERIFY_CONTAINS(problems.filter(name).join(' '), "never followed");
        VERIFY_CONTAINS(errorOf([&] { catalog.find("outside")->tensor.readAll<float>(); }), "never followed");
    }

    void aCutOffFileKeepsItsWholeTensors()
    {
        const QString path = fixture("keras/keras3-nested.weights.h5");
        const Catalog intact = scanFile(path);
        const Scratch scratch;
        const Catalog catalog = scanFile(scratch.write("model.h5", contentsOf(path).chopped(15000)));
        QCOMPARE(catalog.problems.at(0).kind(), Error::Kind::Unfinished);
        VERIFY_CONTAINS(catalog.problems.at(0).message(), "model.h5: the file is cut off");
        int kept = 0;
        for (const TensorEntry& entry : catalog.tensors) {
            const Result<std::vector<float>> values = attempt([&] { return entry.tensor.readAll<float>(); });
            kept += values ? 1 : 0;
            if (values)
                QCOMPARE(*values, intact.find(entry.name)->tensor.readAll<float>());
            else
                VERIFY_CONTAINS(values.error().message(), "cut off");
        }
        QVERIFY(kept > 0 && kept < std::ssize(catalog.tensors));
    }

    void aWriterIsNeverInTheWayOrLockedOut()
    {
        const Scratch scratch;
        const QString path = scratch.copy(m_path, "data.h5");
        // An idle helper keeps its socket.
        scanFile(m_path);
        const qsizetype descriptors = QDir("/proc/self/fd").entryList().size();
        Tensor later;
        {
            QFile writer(path);
            QVERIFY(writer.open(QIODevice::ReadWrite));
            QCOMPARE(::flock(writer.handle(), LOCK_EX | LOCK_NB), 0);
            const Catalog catalog = scanFile(path);
            QCOMPARE(catalog.find("numbers/gzip")->tensor.textAt({3, 4, 5}), "119");
            later = catalog.find("numbers/lzf")->tensor;
        }
        QCOMPARE(QDir("/proc/self/fd").entryList().size(), descriptors);

        scratch.append("data.h5", "more");
        QCOMPARE(attempt([&] { return later.readAll<float>(); }).error().kind(), Error::Kind::Changed);
    }

    void aTrainerThatSavesAgainAndAgainNeverFails()
    {
        qunsetenv("HDF5_USE_FILE_LOCKING");
        const Scratch scratch;
        const QString path = scratch.write("weights.h5", {});
        {
            // The lock that the library takes for a reader does make a save fail.
            QFile reader(path);
            QVERIFY(reader.open(QIODevice::ReadOnly));
            QCOMPARE(::flock(reader.handle(), LOCK_SH), 0);
            H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
            QVERIFY(!saveWeights(path.toUtf8(), 0));
        }

        const pid_t trainer = startTrainer(path.toUtf8());
        QVERIFY(trainer > 0);
        const auto endTrainer = qScopeGuard([&] {
            ::kill(trainer, SIGKILL);
            ::waitpid(trainer, nullptr, 0);
        });
        std::set<float> stepsRead;
        while (stepsRead.size() < 20) {
            const QString error = errorOf([&] {
                for (const TensorEntry& entry : scanFile(path).tensors) {
                    if (const std::vector<float> values = entry.tensor.readAll<float>();
                        !values.empty() && entry.name == u"chunked")
                        stepsRead.insert(values.back());
                }
            });
            QVERIFY2(error.isEmpty() || error.startsWith(path), qPrintable(error));
            siginfo_t ending{};
            ::waitid(P_PID, trainer, &ending, WEXITED | WNOHANG | WNOWAIT);
            QVERIFY2(ending.si_pid == 0, "a save failed");
        }
    }

    void aDamagedChunkSparesItsNeighbours()
    {
        QByteArray bytes = contentsOf(m_path);
        const Scratch scratch;
        bytes.replace("\x78\x5e", "\x78\x5f");
        const Catalog catalog = scanFile(scratch.write("damaged.h5", bytes));
        VERIFY_CONTAINS(errorOf([&] { catalog.find("numbers/gzip")->tensor.readAll<float>(); }),
                        "numbers/gzip");
        QCOMPARE(catalog.find("numbers/lzf")->tensor.textAt({3, 4, 5}), "119");
    }

    void aNewerFormatIsNotCalledDamage()
    {
        const Catalog catalog = scanFile(fixture("formats/newer-format.h5"));
        QCOMPARE(catalog.find("plain")->tensor.textAt({2}), "2");
        QCOMPARE(catalog.problems.size(), 2U);
        for (const Error& problem : catalog.problems) {
            VERIFY_CONTAINS(problem.cause(), "it is in a newer format than HDF5 1.");
            VERIFY_CONTAINS(problem.cause(), "libver");
        }
    }

    void aCrashOfTheLibraryIsAnError()
    {
        const auto crash = [] {
            for (const pid_t helper : childrenOf(::getpid())) {
                for (const pid_t copy : childrenOf(helper))
                    ::kill(copy, SIGSEGV);
            }
        };
        VERIFY_CONTAINS(errorOf([&] { hdf5::askHelper(watched(crash), {}); }), "crashed");
        QCOMPARE(dataset("numbers/gzip").textAt({3, 4, 5}), "119");
    }

    void oneHelperServesRequestAfterRequest()
    {
        scanFile(m_path);
        const std::vector<pid_t> helpers = childrenOf(::getpid());
        QVERIFY(!helpers.empty());
        QCOMPARE(dataset("numbers/gzip").textAt({3, 4, 5}), "119");
        QCOMPARE(childrenOf(::getpid()), helpers);
    }

    void aFailedReadIsNotCalledDamage()
    {
        const auto fail = [] { throw Error("stale", "nowhere.h5", Error::Kind::Io); };
        QCOMPARE(errorOf([&] { hdf5::askHelper(watched(fail), {}); }), "nowhere.h5: stale");
    }

    void aHelperIsStoppedWithItsTask()
    {
        scanFile(m_path);
        const std::size_t helpers = childrenOf(::getpid()).size();
        std::stop_source stop;
        const ByteRange bytes = watched([&] { stop.request_stop(); });
        QVERIFY_THROWS_EXCEPTION(Error, hdf5::askHelper(bytes, {}, Task(stop.get_token())));
        QCOMPARE(childrenOf(::getpid()).size(), helpers - 1);
    }

    void damageAnywhereGivesErrorsThatNameTheFile()
    {
        const QByteArray sound = contentsOf(m_path);
        const Scratch scratch;
        std::mt19937 random(3);
        for (int round = 0; round < 25; ++round) {
            QByteArray bytes = sound;
            for (int change = 0; change < 20; ++change)
                bytes[qsizetype(random() % bytes.size())] = char(random());
            const QString path = scratch.write("damaged.h5", bytes);
            const QString error = errorOf([&] {
                for (const TensorEntry& entry : scanFile(path).tensors) {
                    if (entry.name.startsWith("numbers/") && entry.tensor.size() < 1000)
                        entry.tensor.readAll<float>();
                }
            });
            QVERIFY2(error.isEmpty() || error.startsWith(path), qPrintable(error));
        }
    }

    void lzfRefusesWhatPointsOutside()
    {
        const QByteArray repeated = QByteArray::fromHex("0161626001");
        QCOMPARE(hdf5::decompressLzf(repeated, 100).value_or(""), "abababa");
        QVERIFY(!hdf5::decompressLzf(repeated, 6));
        QVERIFY(!hdf5::decompressLzf(repeated.chopped(1), 100));
        QVERIFY(!hdf5::decompressLzf(QByteArray::fromHex("0161626002"), 100));
    }

private:
    ByteRange watched(const std::function<void()>& onRead) const
    {
        return ByteRange(std::make_shared<WatchedBytes>(contentsOf(m_path), onRead));
    }

    Tensor dataset(const QString& name) const
    {
        const Catalog catalog = scanFile(m_path);
        return catalog.find(name) ? catalog.find(name)->tensor : Tensor();
    }

    const QString m_path = fixture("keras/datasets.h5");
};

TENSORSCOPE_SUITE(Hdf5Test);

} // namespace tensorscope::testing

#include "Hdf5Test.moc"
