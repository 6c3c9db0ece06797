#include "model/graph/Graph.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <QFile>

namespace tensorscope::testing {
namespace {

QString shardedCase(const QString& path)
{
    return fixture("cases/keras/keras3-sharded/" + path);
}

/// The fixture's shards and index under another name.
void saveShardsAs(const Scratch& scratch, const QString& base, const QString& index)
{
    for (const QString ending : {"_00000.weights.h5", "_00001.weights.h5", "_00002.weights.h5"})
        scratch.copy(shardedCase("shards/model" + ending), base + ending);
    scratch.write(index,
                  contentsOf(shardedCase("shards/model.weights.json")).replace("model", base.toUtf8()));
}

QStringList weightsAndLayersOf(const Catalog& catalog)
{
    QStringList lines;
    for (const TensorEntry& entry : catalog.tensors)
        lines << entry.name << entry.label << QString::number(int(entry.role)) << described(entry.tensor);
    for (const Layer& layer : catalog.graph()->layers)
        lines << layer.name << layer.type << QString::number(layer.weights.size());
    return lines;
}

CatalogPointer newestCatalogIn(const SourcePointer& source)
{
    return source->runs.at(0)->parts.at(0).checkpoints.back().catalog();
}

} // namespace

class KerasShardsTest : public QObject {
    Q_OBJECT

private slots:
    void anyOfItsFilesOpensTheWholeModel()
    {
        const QStringList whole = weightsAndLayersOf(scanFile(shardedCase("whole/model.weights.h5")));
        QVERIFY(whole.contains("norm/moving_variance"));
        for (const QString name :
             {"", "/model.weights.json", "/model_00000.weights.h5", "/model_00002.weights.h5"}) {
            const SourcePointer source = opened(shardedCase("shards" + name));
            QCOMPARE(outlineOf(*source), ".(model)");
            QCOMPARE(weightsAndLayersOf(*newestCatalogIn(source)), whole);
            QCOMPARE(messagesOf(newestCatalogIn(source)->problems), "");
        }
    }

    void aMissingShardIsNamed()
    {
        const Scratch scratch;
        saveShardsAs(scratch, "model", "model.weights.json");
        QVERIFY(QFile::remove(scratch.path("model_00000.weights.h5")));
        const CatalogPointer catalog = newestCatalogIn(opened(scratch.path()));
        VERIFY_CONTAINS(messagesOf(catalog->problems), "model_00000.weights.h5: this shard is missing");
        QCOMPARE(catalog->find("layers/dense_1/vars/0")->label, "narrow/kernel");
        QCOMPARE(catalog->find("layers/batch_normalization/vars/2")->label, "");
    }

    void aSaveThatWasCutShortIsNoSmallerModel()
    {
        const Scratch scratch;
        saveShardsAs(scratch, "model", "model.weights.json");
        scratch.write("model.weights.json",
                      R"({"weight_map": {"/layers/dense/vars": "model_00000.weights.h5"}})");
        QVERIFY(QFile::remove(scratch.path("model_00002.weights.h5")));
        scratch.write("model_00001.weights.h5", {});
        const SourcePointer source = opened(scratch.path());
        QCOMPARE(outlineOf(*source), ".(model)");
        VERIFY_CONTAINS(messagesOf(newestCatalogIn(source)->problems),
                        "model_00001.weights.h5: the index does not name this shard");
    }

    void aShardWithoutItsIndexSaysSo()
    {
        const Scratch scratch;
        saveShardsAs(scratch, "model", "elsewhere.txt");
        for (const char* name : {"model_00000.weights.h5", "model_00002.weights.h5"})
            VERIFY_CONTAINS(messagesOf(scanFile(scratch.path(name)).problems),
                            "no model.weights.json names it");
    }

    void shardsOfTwoSavesAreNoticed()
    {
        const Scratch scratch;
        saveShardsAs(scratch, "model", "model.weights.json");
        scratch.write("model_00002.weights.h5", contentsOf(scratch.path("model_00001.weights.h5")));
        VERIFY_CONTAINS(messagesOf(scanFile(scratch.path("model.weights.json")).problems),
                        "is in an earlier shard too");
    }

    void stepsComeFromTheIndexesAndNotFromTheShards()
    {
        const Scratch scratch;
        saveShardsAs(scratch, "ckpt_10", "ckpt_10.weights.json");
        saveShardsAs(scratch, "ckpt_20", "ckpt_20.weights.json");
        saveShardsAs(scratch, "best_weights", "best_weights.json");
        QCOMPARE(outlineOf(*opened(scratch.path())), ".(best_weights ckpt@10,20)");
    }

    void numberedCheckpointsAreNoShards()
    {
        const Scratch scratch;
        for (const char* name : {"ckpt_00000.weights.h5", "ckpt_00001.weights.h5"})
            scratch.copy(shardedCase("whole/model.weights.h5"), name);
        const SourcePointer source = opened(scratch.path());
        QCOMPARE(outlineOf(*source), ".(ckpt@0,1)");
        QCOMPARE(messagesOf(newestCatalogIn(source)->problems), "");
    }

    void aShardJoinsItsIndexWhenThatAppears()
    {
        const Scratch scratch;
        scratch.copy(shardedCase("shards/model_00000.weights.h5"), "model_00000.weights.h5");
        scratch.copy(shardedCase("shards/model_00001.weights.h5"), "model_00001.weights.h5");
        scratch.copy(shardedCase("shards/model_00002.weights.h5"), "model_00002.weights.h5");
        SourceReader reader(sourceSpecFor(scratch.path()));
        reader.refresh({});
        scratch.copy(shardedCase("shards/model.weights.json"), "model.weights.json");
        const SourcePointer source = reader.refresh({});
        QVERIFY(source);
        QCOMPARE(outlineOf(*source), ".(model)");
    }

    void anIndexCannotLeaveItsFolder()
    {
        const Scratch scratch;
        scratch.copy(shardedCase("whole/model.weights.h5"), "other.weights.h5");
        const QString index =
            scratch.write("in/model.weights.json", R"({"weight_map": {"/vars": ["../other.weights.h5"]}})");
        VERIFY_CONTAINS(errorOf([&] { scanFile(index); }), "../other.weights.h5");
    }
};

TENSORSCOPE_SUITE(KerasShardsTest);

} // namespace tensorscope::testing

#include "KerasShardsTest.moc"
