#include "model/graph/Activations.h"
#include "model/graph/Graph.h"
#include "model/tensor/Sources.h"
#include "model/tensor/Statistics.h"
#include "readers/Registry.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <QFileInfo>

#include <random>

namespace tensorscope::testing {
namespace {

/// Does all that a user could with the file, and says whether any of it met with an error.
bool complainsAbout(const QString& path)
{
    const Result<Catalog> catalog = attempt([&] { return scanFile(path); });
    if (!catalog)
        return true;
    bool complains = !catalog->problems.empty();
    for (const TensorEntry& entry : catalog->tensors) {
        const Tensor& tensor = entry.tensor;
        if (tensor.size() < 100'000)
            complains |= !attempt(
                [&] { tensor.isNumeric() ? void(statisticsOf(tensor)) : void(tensor.readStrings()); });
    }
    if (catalog->graph()->canRun()) {
        const QString last = catalog->graph()->layers.empty() ? "Softmax" : "head";
        const Tensor input = memoryTensor<float>({1, 12, 12, 1}, std::vector<float>(144, 1));
        complains |= !attempt([&] { inference::activationOf(*catalog->graph(), last, input); });
    }
    return complains;
}

} // namespace

class TensorFlowDamageTest : public QObject {
    Q_OBJECT

private slots:
    void damageNeverCrashes_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<bool>("hasChecksums");
        for (const char* file :
             {"tf/saver-v1-partitioned/model.ckpt", "tf/saver-v2-partitioned/model.ckpt.index",
              "tf/saver-v2-dtypes/model.ckpt.data-00000-of-00001", "dumps/tf-record-examples/data.tfrecord"})
            QTest::newRow(file) << file << true;
        for (const char* file :
             {"tf/frozen-pb/frozen.pb", "tf/frozen-pbtxt/frozen.pbtxt", "tf/saved-model/keras_metadata.pb",
              "dumps/tf-serialize-tensor/activation.tensor"})
            QTest::newRow(file) << file << false;
    }

    /// Where there are checksums, it is also noticed, but for the few bytes of padding that nothing reads.
    void damageNeverCrashes()
    {
        QFETCH(QString, file);
        QFETCH(bool, hasChecksums);
        const QFileInfo original(fixture("cases/" + file));
        const QByteArray bytes = contentsOf(original.filePath());
        const Scratch scratch;
        scratch.copy(original.path(), "case");
        const QString name = "case/" + original.fileName();
        QVERIFY(!complainsAbout(scratch.path(name)));

        constexpr int rounds = 60;
        std::mt19937 random(4);
        int noticed = 0;
        for (int round = 0; round < rounds; ++round) {
            QByteArray damaged = bytes;
            const qsizetype position = random() % bytes.size();
            damaged[position] = char(damaged[position] ^ (1 << random() % 8));
            noticed +=
                complainsAbout(scratch.write(name, round % 3 == 0 ? bytes.first(position) : damaged)) ? 1 : 0;
        }
        QVERIFY2(noticed >= (hasChecksums ? rounds * 9 / 10 : rounds / 4),
                 qPrintable(QString::number(noticed)));
    }
};

TENSORSCOPE_SUITE(TensorFlowDamageTest);

} // namespace tensorscope::testing

#include "TensorFlowDamageTest.moc"
