#include "model/catalog/LayerTable.h"
#include "model/tensor/Pages.h"
#include "model/tensor/Sources.h"
#include "support/EventWriter.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <numeric>

namespace tensorscope::testing {

class EncodedWeightsTest : public QObject {
    Q_OBJECT

    struct Stored {
        QByteArray name;
        QByteArray dtype;
        Shape shape;
        QByteArray bytes;
    };

    static QByteArray fileOf(const std::vector<Stored>& tensors)
    {
        QStringList members;
        QByteArray data;
        for (const Stored& tensor : tensors) {
            members << QString(R"("%1":{"dtype":"%2","shape":%3,"data_offsets":[%4,%5]})")
                           .arg(tensor.name, tensor.dtype, shapeText(tensor.shape))
                           .arg(data.size())
                           .arg(data.size() + tensor.bytes.size());
            data += tensor.bytes;
        }
        return safetensorsFile('{' + members.join(',').toUtf8() + '}', data);
    }

    /// Every value is 1.
    static Stored float8(const QByteArray& name, const Shape& shape)
    {
        return {name, "F8_E4M3", shape, QByteArray(elementCount(shape), '\x38')};
    }

    static Stored floats(const QByteArray& name, const Shape& shape, const QList<float>& values)
    {
        return {name, "F32", shape, events::packed(values)};
    }

    static QByteArray configOf(const QByteArray& settings)
    {
        return R"({"quantization_config":{)" + settings + "}}";
    }

private slots:
    void symmetricGptqNeedsNoConfigInEitherFormat()
    {
        const QByteArray header = R"({"a.qweight":{"dtype":"I32","shape":[1,8],"data_offsets":[0,32]},)"
                                  R"("a.qzeros":{"dtype":"I32","shape":[1,1],"data_offsets":[32,36]},)"
                                  R"("a.scales":{"dtype":"F16","shape":[1,8],"data_offsets":[36,52]}})";
        for (const char* zeros : {"77777777", "88888888"}) {
            const Scratch scratch;
            const QByteArray values =
                QByteArray::fromHex(QByteArray(64, 'a') + zeros + QByteArray("003c").repeated(8));
            const Catalog catalog = scanned(scratch, safetensorsFile(header, values), "model.safetensors");
            QVERIFY(catalog.find("a.weight"));
            QVERIFY(catalog.find("a.weight")->tensor.readAll<float>() == std::vector<float>(64, 10 - 8));
        }
    }

    void asymmetricGptqWithNoConfigIsRefusedIfItLooksLikeTheSecondFormat()
    {
        const Scratch scratch;
        // The codes are 3 and 7 by turns, around a zero point of 5.
        const auto layerStoring = [&](char zeros) {
            return scanned(scratch, fileOf({{"a.qweight", "I32", {32, 256}, QByteArray(32 * 1024L, '\x73')},
                                            {"a.qzeros", "I32", {1, 32}, QByteArray(128, zeros)},
                                            floats("a.scales", {1, 256}, QList<float>(256, 1))}));
        };
        const auto firstTwo = [](const Catalog& catalog) {
            return catalog.find("a.weight")->tensor.readValues<float>({{0}, {0, 2}});
        };
        QCOMPARE(firstTwo(layerStoring('\x44')), (std::vector<float>{-2, 2}));
        VERIFY_CONTAINS(described(layerStoring('\x55'), "a.weight"), "look like gptq_v2's");
        scratch.write("config.json", configOf(R"("checkpoint_format":"gptq_v2")"));
        QCOMPARE(firstTwo(layerStoring('\x55')), (std::vector<float>{-2, 2}));
    }

    void theBlocksComeFromTheSettingsElseFromTheShapes()
    {
        const Scratch scratch;
        const auto weightOf = [&](std::int64_t columns) {
            const QByteArray file =
                fileOf({float8("w", {1, columns}), floats("w_scale_inv", {1, 2}, {2, 3})});
            return scanned(scratch, file);
        };
        QCOMPARE(described(weightOf(4), "w"), "float8_e4m3fn [1, 4] 2 2 3 3");
        QCOMPARE(weightOf(130).find("w")->tensor.readValues<float>({{0}, {127, 2}}),
                 (std::vector<float>{2, 3}));
        VERIFY_CONTAINS(described(weightOf(5), "w"), "no config.json gives the size of its blocks");

        scratch.write("config.json", configOf(R"("weight_block_size":[3,3])"));
        QCOMPARE(described(weightOf(4), "w"), "float8_e4m3fn [1, 4] 2 2 2 3");
        const Catalog misfit = weightOf(8);
        VERIFY_CONTAINS(messagesOf(misfit.problems), "fit no block size");
        VERIFY_CONTAINS(described(misfit, "w"), "fit no block size");
        QCOMPARE(layerTable(misfit).count.total(), 8);

        scratch.write("config.json", configOf(R"("config_groups":{"a":{"weights":{"group_size":2}},)"
                                              R"("b":{"weights":{"group_size":3}}})"));
        VERIFY_CONTAINS(described(weightOf(4), "w"), "several of the block sizes");
        scratch.write("config.json", "{\"quantization_");
        VERIFY_CONTAINS(described(weightOf(4), "w"), "config.json says how it is encoded");
    }

    void expertsAndIntegersHaveScalesToo()
    {
        const Scratch scratch;
        const Catalog catalog = scanned(scratch, fileOf({float8("experts", {2, 2, 2}),
                                                         floats("experts_scale_inv", {2, 2, 1}, {1, 2, 3, 4}),
                                                         {"fc.weight", "I8", {2, 2}, "\1\2\3\4"},
                                                         floats("fc.weight_scale", {2}, {2, 10}),
                                                         {"fc.weight_zero_point", "I8", {2}, "\1\4"},
                                                         floats("fc.input_scale", {1}, {7})}));
        QCOMPARE(described(catalog, "experts"), "float8_e4m3fn [2, 2, 2] 1 1 2 2 3 3 4 4");
        QCOMPARE(described(catalog, "fc.weight"), "qint8 [2, 2] 0 2 -10 0");
        QCOMPARE(layerTable(catalog).count.total(), 12);
    }

    void aScaleMayLieInAnotherShardAndIsMissedWithIt()
    {
        const Scratch scratch;
        scratch.write("config.json", configOf(R"("quant_method":"fp8")"));
        const QString first =
            scratch.write("m-00001-of-00002.safetensors", fileOf({float8("a.weight", {1, 2})}));
        VERIFY_CONTAINS(described(scanFile(first), "a.weight"), "its scale is missing");
        scratch.write("m-00002-of-00002.safetensors", fileOf({floats("a.weight_scale", {}, {0.5})}));
        QCOMPARE(described(scanFile(first), "a.weight"), "float8_e4m3fn [1, 2] 0.5 0.5");
    }

    void anyRegionOfAPackedWeightAgreesWithTheWhole()
    {
        for (const char* file : {"gptq-v1/model-00001-of-00002.safetensors", "awq/model.safetensors"}) {
            for (const TensorEntry& entry : scanFile(fixture(QString("cases/weights/") + file)).tensors) {
                if (!entry.isParameter())
                    continue;
                const Tensor whole = memoryTensor(entry.tensor.shape(), entry.tensor.readAll<float>());
                for (const Region& region :
                     {Region{{10, 1}, {10, 12}}, {{31, 5, -7}, {63, 9, -5}}, {{21}, {21}}})
                    QCOMPARE(entry.tensor.readValues<float>(region), whole.readValues<float>(region));
            }
        }
    }

    void aPackedWeightThatCannotBeDecodedIsStillCounted()
    {
        const Catalog gemv = scanFile(fixture("cases/weights/awq-gemv/model.safetensors"));
        QCOMPARE(layerTable(gemv).count.total(), 32 * 64);

        const Scratch scratch;
        const QString file =
            scratch.copy(fixture("cases/weights/gptq-no-g-idx/model.safetensors"), "m.safetensors");
        for (const auto& [settings, reason] : std::map<QByteArray, QString>{
                 {R"("desc_act":true)", "g_idx is missing"},
                 {R"("checkpoint_format":"gptq_p")", "\"gptq_p\" is not decoded"},
                 {R"("quant_method":"paroquant")", "\"paroquant\" is not decoded"}}) {
            scratch.write("config.json", configOf(settings));
            const Catalog catalog = scanFile(file);
            VERIFY_CONTAINS(described(catalog, "bits4.weight"), reason);
            QCOMPARE(layerTable(catalog).count.total(), 2 * 32 * 64);
        }
    }

    void aGroupWithNoScaleIsDamage()
    {
        const Scratch scratch;
        const Catalog catalog = scanned(scratch, fileOf({{"a.qweight", "I32", {1, 8}, QByteArray(32, 0)},
                                                         {"a.qzeros", "I32", {1, 1}, QByteArray(4, 0)},
                                                         floats("a.scales", {1, 8}, QList<float>(8, 1)),
                                                         {"a.g_idx", "I32", {8}, QByteArray(32, 1)}}));
        VERIFY_CONTAINS(described(catalog, "a.weight"), "names a group that has no scale");
    }

    void onlyOtherPackingsGetAWarning()
    {
        for (const QString model : {"gptq", "awq", "fp8-scale/fp8"})
            QCOMPARE(messagesOf(scanFile(fixture("cases/weights/" + model + "/model.safetensors")).problems),
                     "");

        const Scratch scratch;
        const Catalog catalog = scanned(
            scratch, fileOf({{"fc.weight", "U8", {2, 1}, "\1\2"}, floats("fc.weight.absmax", {1}, {1})}));
        VERIFY_CONTAINS(messagesOf(catalog.problems),
                        "\"fc.weight\" and its like are counted and compared as they are stored");
    }

    void aPagedViewReadsAcrossItsPages()
    {
        constexpr std::int64_t side = 1100;
        std::vector<float> values(side * side);
        std::iota(values.begin(), values.end(), 0);
        const Tensor view = transposed(memoryTensor({side, side}, values), {1, 0});
        QVERIFY(view.storedBytes() > viewPageBytes);
        QVERIFY(paged(view).readAll<float>() == view.readAll<float>());
    }
};

TENSORSCOPE_SUITE(EncodedWeightsTest);

} // namespace tensorscope::testing

#include "EncodedWeightsTest.moc"
