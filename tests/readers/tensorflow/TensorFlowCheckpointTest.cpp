#include "model/catalog/LayerTable.h"
#include "model/tensor/Slicing.h"
#include "readers/Registry.h"
#include "support/EventWriter.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {
namespace {

int readableTensors(const Catalog& catalog)
{
    return int(std::ranges::count_if(catalog.tensors, [](const TensorEntry& entry) {
        return attempt([&] { entry.tensor.source()->verify({}); }).has_value();
    }));
}

/// A table of one data block, which is Snappy's literal form: a length, then a tag and the bytes.
QByteArray snappyTable(const QByteArray& entries)
{
    using namespace events;
    const QByteArray restarts = raw<std::uint32_t>(0) + raw<std::uint32_t>(1);
    const auto stored = [](const QByteArray& block, char type) {
        return block + type + maskedCrc(block + type);
    };
    const QByteArray plain = entries + restarts;
    const QByteArray data = varint(plain.size()) + '\xf0' + char(plain.size() - 1) + plain;
    const QByteArray handle = varint(0) + varint(data.size());
    const QByteArray index = varint(0) + varint(1) + varint(handle.size()) + 'z' + handle + restarts;
    const QByteArray footer = varint(0) + varint(0) + varint(data.size() + 5) + varint(index.size());
    return stored(data, 1) + stored(index, 0) + footer.leftJustified(40, '\0') + raw(0xdb4775248b80fb57ULL);
}

QByteArray tableEntry(const QByteArray& key, const QByteArray& value)
{
    return events::varint(0) + events::varint(key.size()) + events::varint(value.size()) + key + value;
}

} // namespace

class TensorFlowCheckpointTest : public QObject {
    Q_OBJECT

private slots:
    void aMissingShardLeavesTheOtherTensors()
    {
        const Catalog catalog = scanFile(fixture("cases/tf/missing-shard/model.ckpt.index"));
        QVERIFY(readableTensors(catalog) > 0);
        QVERIFY(readableTensors(catalog) < std::ssize(catalog.tensors));
        VERIFY_CONTAINS(catalog.problems.at(0).message(), "data-00001-of-00002: ");
    }

    void aMissingV1ShardIsNamed()
    {
        const Scratch scratch;
        const QString name = "model.ckpt-00001-of-00002";
        const Catalog catalog = scanFile(scratch.copy(fixture("cases/tf/saver-v1-sharded/" + name), name));
        QCOMPARE(readableTensors(catalog), 4);
        VERIFY_CONTAINS(catalog.problems.at(0).message(),
                        "00000-of-00002: this shard of the checkpoint is missing");
    }

    void aFlippedByteFailsOnlyItsTensor()
    {
        const Catalog catalog = scanFile(fixture("cases/tf/flipped-data/model.ckpt.index"));
        QCOMPARE(readableTensors(catalog), std::ssize(catalog.tensors) - 1);
    }

    void aFlippedByteInAV1BlockFailsItsChecksum()
    {
        QByteArray bytes = contentsOf(fixture("cases/tf/save-op-activation/activation"));
        bytes[bytes.size() / 2] = char(bytes[bytes.size() / 2] ^ 1);
        const Scratch scratch;
        const Catalog catalog = scanFile(scratch.write("activation", bytes));
        VERIFY_CONTAINS(errorOf([&] { catalog.tensors.at(0).tensor.readAll<float>(); }), "checksum");
    }

    void aCutV1CheckpointKeepsItsWholeTensors()
    {
        const QString path = fixture("cases/tf/saver-v1/model.ckpt");
        const Catalog intact = scanFile(path);
        const Scratch scratch;
        const Catalog cut = scanFile(scratch.write("model.ckpt", contentsOf(path).chopped(300)));
        VERIFY_CONTAINS(cut.problems.at(0).message(), "cut off");
        QCOMPARE(cut.tensors.size(), intact.tensors.size());
        QVERIFY(readableTensors(cut) > std::ssize(intact.tensors) / 2);
        QVERIFY(readableTensors(cut) < std::ssize(intact.tensors));
    }

    void aDamagedGraphDoesNotCostTheVariables()
    {
        const Scratch scratch;
        scratch.copy(fixture("cases/tf/saver-v2"), "run");
        scratch.write("run/model.ckpt.meta", contentsOf(scratch.path("run/model.ckpt.meta")).chopped(9000));
        const Catalog catalog = scanFile(scratch.path("run/model.ckpt.index"));
        QCOMPARE(layerTable(catalog).count.total(), 1114);
        VERIFY_CONTAINS(catalog.problems.at(0).message(), "model.ckpt.meta: the graph is cut off");
    }

    void snappyBlocksAreInflated()
    {
        using namespace events;
        const QByteArray values = packed<float>({4, 5});
        const QByteArray entry = integerField(1, 1) + field(2, shapeMessage({2})) + integerField(5, 8)
                               + varint(6 << 3 | 5) + maskedCrc(values);
        const Scratch scratch;
        scratch.write("m.data-00000-of-00001", values);
        const QByteArray table = snappyTable(tableEntry("", integerField(1, 1)) + tableEntry("w", entry));
        const Catalog catalog = scanFile(scratch.write("m.index", table));
        QCOMPARE(catalog.find("w")->tensor.readAll<float>(), std::vector<float>({4, 5}));
    }

    void aSliceAcrossPartitionsEqualsThatOfTheWhole()
    {
        const Catalog catalog = scanFile(fixture("tensorflow/ops/model.index"));
        const Tensor& tensor = catalog.find("split")->tensor;
        const std::vector<float> whole = tensor.readAll<float>();
        const std::vector<float> part = sliced(tensor, "2,60:140:20").readAll<float>();
        QCOMPARE(part, std::vector<float>({whole[460], whole[480], whole[500], whole[520]}));
    }

    void variablesShowTheNamesThatUsersKnow()
    {
        const Catalog catalog = scanFile(fixture("cases/tf/object-graph/ckpt-2.index"));
        QCOMPARE(catalog.find("model/layer_with_weights-0/kernel/.ATTRIBUTES/VARIABLE_VALUE")->label,
                 "stem/kernel");
        QStringList rows;
        for (const Layer& row : layerTable(catalog).rows)
            rows << row.name;
        QCOMPARE(rows, QStringList({"stem", "batch_normalization", "dense", "head"}));
    }

    void weightsThatAnOptimizerAlsoHoldsAreTheModels()
    {
        const ParameterCount count = layerTable(scanFile(fixture("tensorflow/keras3/ckpt.index"))).count;
        QCOMPARE(count.trainable, 24);
        QCOMPARE(count.nonTrainable, 8);
    }

    void aKerasSavedModelHasShapesAndConnections()
    {
        const Catalog catalog = scanFile(fixture("cases/tf/saved-model/saved_model.pb"));
        const LayerTable table = layerTable(catalog, {.upTo = "flatten"});
        QCOMPARE(table.count.total(), 40 + 16);
        QCOMPARE(shapeText(table.rows.back().outputShapes.at(0)), "[?, 100]");
    }

    void theGlobalStepIsTheStoredStep()
    {
        const Catalog catalog = scanFile(fixture("cases/tf/saver-v2/model.ckpt.index"));
        QCOMPARE(QString::number(catalog.storedStep.value_or(-1)),
                 catalog.find("global_step")->tensor.textAt({}));
    }
};

TENSORSCOPE_SUITE(TensorFlowCheckpointTest);

} // namespace tensorscope::testing

#include "TensorFlowCheckpointTest.moc"
