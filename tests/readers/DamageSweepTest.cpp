#include "model/catalog/LayerTable.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <QDirIterator>

#include <random>

namespace tensorscope::testing {

/// Cuts and corrupts every small fixture, and reads all that it then yields. Anything may be refused, but
/// only with an Error that names a file. TENSORSCOPE_SWEEP_ROUNDS makes a longer sweep.
class DamageSweepTest : public QObject {
    Q_OBJECT

    /// Unlike attempt(), it lets a standard exception through, and so fails the test.
    template <class Work>
    static void tolerate(Work work)
    {
        try {
            work();
        } catch (const Error& error) {
            QVERIFY(!error.cause().isEmpty());
            QVERIFY2(!error.cause().contains("not enough memory"), error.what());
        }
    }

    static void readTensor(const Tensor& tensor)
    {
        constexpr std::int64_t mostValues = 1 << 16;
        if (!tensor.isNumeric())
            return static_cast<void>(tensor.readStrings());
        tensor.source()->verify({});
        std::vector<double> values(std::min(tensor.size(), mostValues));
        tensor.readValues(0, std::ssize(values), values.data());
        tensor.readValues(tensor.size() - std::ssize(values), std::ssize(values), values.data());
    }

    static void readCheckpoint(const Checkpoint& checkpoint)
    {
        const CatalogPointer catalog = checkpoint.catalog();
        tolerate([&] { layerTable(*catalog); });
        for (const TensorEntry& entry : catalog->tensors)
            tolerate([&] { readTensor(entry.tensor); });
    }

    static void readEverything(const QString& path)
    {
        const SourcePointer source = opened(path);
        QVERIFY(source->failure || !source->runs.empty());
        QVERIFY(!source->failure || !source->failure->path().isEmpty());
        for (const RunPointer& run : source->runs) {
            for (const auto& named : run->logged) {
                for (std::size_t position = 0; position < named.second->points.size(); ++position)
                    tolerate([&] { std::ranges::for_each(named.second->load(position), readTensor); });
            }
            for (const Part& part : run->parts)
                tolerate([&] { readCheckpoint(part.checkpoints.front()); });
        }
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
        constexpr qint64 largest = 100'000;
        QTest::addColumn<QString>("path");
        QStringList paths;
        for (QDirIterator files(fixture({}), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
            const QFileInfo file = files.nextFileInfo();
            const bool describesCase =
                file.suffix() == "json" && QDir(file.path() + "/..").canonicalPath().endsWith("/cases");
            if (file.size() > 0 && file.size() <= largest && !describesCase && file.suffix() != "py")
                paths << file.filePath();
        }
        QVERIFY(paths.size() > 100);
        paths.sort();
        for (const QString& path : std::as_const(paths))
            QTest::newRow(qPrintable(QDir(fixture({})).relativeFilePath(path))) << path;
    }

    void damagedFilesAreReadOrRefused()
    {
        QFETCH(QString, path);
        const int rounds = std::max(12, qEnvironmentVariableIntValue("TENSORSCOPE_SWEEP_ROUNDS"));
        const QFileInfo file(path);
        const QByteArray original = contentsOf(path);
        const Scratch scratch;
        // The other files of a set must lie beside it.
        for (const QFileInfo& other : file.dir().entryInfoList({file.fileName().left(3) + '*'}, QDir::Files))
            scratch.copy(other.filePath(), other.fileName());
        std::mt19937 random(original.size());
        for (int round = 0; round < rounds && !QTest::currentTestFailed(); ++round)
            readEverything(scratch.write(file.fileName(), damaged(original, round, random)));
    }
};

TENSORSCOPE_SUITE(DamageSweepTest);

} // namespace tensorscope::testing

#include "DamageSweepTest.moc"
