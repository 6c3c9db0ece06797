#include "support/Reading.h"
#include "support/Suite.h"

#include <sys/stat.h>

namespace tensorscope::testing {

/// Files that other files name, or that belong to a set. Opening a FIFO that has no writer would never
/// return.
class OtherFilesTest : public QObject {
    Q_OBJECT

private slots:
    void aMemberThatIsNoRegularFileNeverBlocks_data()
    {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QString>("member");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("complaint");
        QTest::newRow("shard") << "safetensors/sharded"
                               << "model-00002-of-00002.safetensors"
                               << "model.safetensors.index.json"
                               << "missing";
        QTest::newRow("shard index") << "safetensors/sharded"
                                     << "model.safetensors.index.json"
                                     << "model-00001-of-00002.safetensors"
                                     << "";
        QTest::newRow("external data") << "onnx/external-data"
                                       << "model.onnx.data"
                                       << "model.onnx"
                                       << "missing";
        QTest::newRow("V1 shard") << "tf/saver-v1-sharded"
                                  << "model.ckpt-00001-of-00002"
                                  << "model.ckpt-00000-of-00002"
                                  << "missing";
        QTest::newRow("V2 shard") << "tf/saver-v2-sharded"
                                  << "model.ckpt.data-00001-of-00002"
                                  << "model.ckpt.index"
                                  << "missing";
        QTest::newRow("graph") << "tf/saver-v2"
                               << "model.ckpt.meta"
                               << "model.ckpt.index"
                               << "";
        QTest::newRow("state file") << "tf/saver-v2"
                                    << "checkpoint"
                                    << "model.ckpt.index"
                                    << "";
        QTest::newRow("Keras metadata") << "tf/saved-model"
                                        << "keras_metadata.pb"
                                        << "saved_model.pb"
                                        << "";
        QTest::newRow("settings") << "nerf/npy-no-views"
                                  << "args.txt"
                                  << "model_000600.npy"
                                  << "";
    }

    void aMemberThatIsNoRegularFileNeverBlocks()
    {
        QFETCH(QString, folder);
        QFETCH(QString, member);
        QFETCH(QString, file);
        QFETCH(QString, complaint);
        for (const bool isFifo : {true, false}) {
            const Scratch scratch;
            const QString set = scratch.copy(fixture("cases/" + folder), "set");
            const QString special = set + '/' + member;
            QVERIFY(QFile::remove(special));
            QVERIFY(isFifo ? ::mkfifo(qPrintable(special), 0600) == 0 : QFile::link("/dev/zero", special));
            for (const QString& path : QStringList{set, set + '/' + file}) {
                const CatalogPointer catalog =
                    opened(path)->runs.at(0)->parts.at(0).checkpoints.front().catalog();
                QVERIFY(!catalog->tensors.empty());
                QCOMPARE(catalog->problems.empty(), complaint.isEmpty());
                VERIFY_CONTAINS(messagesOf(catalog->problems), complaint);
            }
        }
    }

    void aStateFileIsNotFollowed()
    {
        const Scratch scratch;
        const QByteArray other = scratch.copy(fixture("cases/tf/steps"), "other").toUtf8();
        const QString run = scratch.copy(fixture("cases/tf/saver-v2-no-meta"), "run");
        scratch.write("run/checkpoint", "model_checkpoint_path: \"" + other
                                            + "/model.ckpt-9\"\n"
                                              "all_model_checkpoint_paths: \"../other/model.ckpt-100\"\n");
        QCOMPARE(outlineOf(*opened(run)), ".(model@20)");
        const QString named = outlineOf(*opened(run + "/checkpoint"));
        QVERIFY2(!named.contains("@9") && !named.contains("100"), qPrintable(named));
    }

    void aLinkInTheFileSystemIsFollowed()
    {
        // Hugging Face's cache keeps each file as a link to a blob elsewhere.
        const Scratch scratch;
        const QString index =
            scratch.write("snapshot/m.safetensors.index.json", R"({"weight_map": {"w": "shard"}})");
        scratch.write("blobs/1", smallModel());
        QVERIFY(QFile::link("../blobs/1", scratch.path("snapshot/shard")));
        QCOMPARE(described(scanFile(index), "w"), "uint8 [2] 1 2");
    }
};

TENSORSCOPE_SUITE(OtherFilesTest);

} // namespace tensorscope::testing

#include "OtherFilesTest.moc"
