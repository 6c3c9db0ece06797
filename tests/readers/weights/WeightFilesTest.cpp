#include "model/catalog/LayerTable.h"
#include "readers/formats/gguf/BlockTypes.h"
#include "readers/formats/raw/RawDump.h"
#include "support/EventWriter.h"
#include "support/Reading.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class WeightFilesTest : public QObject {
    Q_OBJECT

    static QByteArray onnxModel(const QByteArray& graph)
    {
        return events::integerField(1, 8) + events::field(7, graph);
    }

    static QByteArray packedText(const QByteArray& text) { return char(0xa0 + text.size()) + text; }

    static QByteArray packedVector(const QByteArray& values)
    {
        const QByteArray array = "\x93\x91" + QByteArray(1, char(values.size())) + packedText("uint8")
                               + '\xc4' + char(values.size()) + values;
        return "\xc7" + QByteArray(1, char(array.size())) + '\1' + array;
    }

private slots:
    void aShortFileKeepsItsWholeTensors()
    {
        const Scratch scratch;
        const QByteArray header =
            R"({"a":{"dtype":"U8","shape":[2],"data_offsets":[0,2]},)"
            R"("b":{"dtype":"U8","shape":[1000000000000],"data_offsets":[2,1000000000002]}})";
        const Catalog catalog = scanned(scratch, safetensorsFile(header, "\1\2\3"));
        QCOMPARE(described(catalog, "a"), "uint8 [2] 1 2");
        VERIFY_CONTAINS(described(catalog, "b"), "truncated");
        QCOMPARE(catalog.problems.at(0).kind(), Error::Kind::Unfinished);
    }

    void shardsWithNoIndexAreOneModel()
    {
        const SourcePointer source = opened(fixture("formats/shards"));
        QCOMPARE(outlineOf(*source), ".(pytorch_model)");
        const CatalogPointer catalog = source->runs.front()->parts.front().checkpoints.front().catalog();
        QCOMPARE(described(*catalog, "b"), "float32 [2, 3] 0 2 4 6 8 10");
        QCOMPARE(layerTable(*catalog).count.total(), 12);
        QCOMPARE(outlineOf(*opened(fixture("formats/shards/pytorch_model.bin"))), ".(pytorch_model)");
    }

    void aPathOutOfTheFolderIsNotFollowed()
    {
        const Scratch scratch;
        for (const QByteArray& path :
             {QByteArray("../other"), scratch.write("other", smallModel()).toUtf8()}) {
            const QByteArray index = QByteArray(R"({"weight_map": {"w": "PATH"}})").replace("PATH", path);
            VERIFY_CONTAINS(errorOf([&] { scanned(scratch, index, "m/m.safetensors.index.json"); }),
                            "never followed");

            const QByteArray tensor =
                events::integerField(2, 2) + events::field(8, "w") + events::integerField(14, 1)
                + events::field(13, events::field(1, "location") + events::field(2, path));
            VERIFY_CONTAINS(described(scanned(scratch, onnxModel(events::field(5, tensor)), "m/m"), "w"),
                            "never followed");
        }
    }

    void onnxLayersFollowTheGraph()
    {
        const Catalog catalog = scanFile(fixture("cases/onnx/cnn/model.onnx"));
        const LayerTable table = layerTable(catalog, {.upTo = "/Relu"});
        QCOMPARE(table.rows.size(), 3U);
        QCOMPARE(table.rows[1].inputs, QStringList{"images"});
        QCOMPARE(table.count.total(), 80);
    }

    void onnxSettingsGoByTheirUse()
    {
        const Catalog catalog = scanFile(fixture("formats/settings.onnx"));
        QCOMPARE(described(catalog, "codes"), "int2 [3, 3] -2 1 0 -2 1 0 -2 1 0");
        QStringList parameters;
        for (const TensorEntry& entry : catalog.tensors) {
            if (entry.isParameter())
                parameters << entry.name;
        }
        QCOMPARE(parameters, QStringList({"codes", "both", "router"}));
    }

    void flaxKeepsANarrowElementInEachByte()
    {
        const Scratch scratch;
        const QByteArray array = "\x93\x91\2" + packedText("int4") + "\xc4\2\x0f\2";
        const QByteArray file = '\x81' + packedText("w") + '\xc7' + char(array.size()) + '\1' + array;
        QCOMPARE(described(scanned(scratch, file), "w"), "int4 [2] -1 2");
    }

    void newerGgufTypesMatchTheLibrary()
    {
        const Catalog catalog = scanFile(fixture("formats/newer-types.gguf"));
        const Catalog expected = scanFile(fixture("formats/newer-types.npz"));
        QCOMPARE(expected.tensors.size(), 3U);
        const Region acrossBlocks{{0, 2}, {5, 60, 4}};
        for (const TensorEntry& entry : expected.tensors) {
            const Tensor& tensor = catalog.find(entry.name)->tensor;
            QCOMPARE(tensor.readAll<float>(), entry.tensor.readAll<float>());
            QCOMPARE(tensor.readValues<float>(acrossBlocks), entry.tensor.readValues<float>(acrossBlocks));
        }
        QCOMPARE(catalog.find("IQ2_XXS")->tensor.storedBytes(), 132);
        VERIFY_CONTAINS(described(catalog, "IQ2_XXS"), "cannot be decoded");
    }

    void mxfp4ValuesAreScaledFourBitFloats()
    {
        // The scale is 2^(128 - 127). The nibbles 1, 7 and 0xb are 0.5, 6 and -1.5.
        const ByteRange block(QByteArray("\x80\xb1\x07").leftJustified(17, '\0'));
        const std::vector<float> values = blockTensor(*blockType(39), {32}, block).readAll<float>();
        QCOMPARE(std::vector({values[0], values[1], values[2], values[16]}),
                 std::vector<float>({1, 12, 0, -3}));
    }

    void flaxChunksAreJoined()
    {
        const Scratch scratch;
        const QByteArray chunked = '\x83' + packedText("__msgpack_chunked_array__") + '\xc3'
                                 + packedText("shape") + '\x82' + packedText("0") + '\2' + packedText("1")
                                 + '\2' + packedText("chunks") + '\x82' + packedText("0")
                                 + packedVector("\1\2\3") + packedText("1") + packedVector("\4");
        const Catalog catalog =
            scanned(scratch, '\x82' + packedText("w") + chunked + packedText("step") + "\xcd\1\1");
        QCOMPARE(described(catalog, "w"), "uint8 [2, 2] 1 2 3 4");
        QCOMPARE(catalog.storedStep, 257);
    }

    void aRawShapeMustFitExactly()
    {
        const Scratch scratch;
        const QString path = scratch.write("dump", "\1\2\3\4\5\6\7\x08");
        QCOMPARE(described(rawTensor(Location(path), {DType::UInt8, {unknownSize, 3}, 2, false, true})),
                 "uint8 [2, 3] 3 5 7 4 6 8");
        VERIFY_CONTAINS(errorOf([&] {
                            rawTensor(Location(path), {DType::Float32, {2, 2}});
                        }),
                        "--dtype float16");
        VERIFY_CONTAINS(errorOf([&] {
                            rawTensor(Location(path), {DType::UInt8, {3, 2}});
                        }),
                        "[4, 2] would fit");
        VERIFY_CONTAINS(errorOf([&] {
                            rawTensor(Location(path), {DType::UInt8, {unknownSize, 3}});
                        }),
                        "no multiple");
        VERIFY_CONTAINS(errorOf([&] { rawTensor(Location(path), {DType::UInt8, {}, 9}); }), "outside");
    }

    void everySuggestedLayoutFits()
    {
        QCOMPARE(suggestRawLayouts(16 + 4 * 128 * 128 * 128, 16).front(),
                 (RawLayout{DType::Float32, {128, 128, 128}, 16}));
        for (const std::int64_t size : {1, 7, 672, 64'512, 3 * 224 * 224}) {
            const std::vector<RawLayout> layouts = suggestRawLayouts(size, 0);
            QVERIFY(!layouts.empty());
            for (const RawLayout& layout : layouts)
                QCOMPARE(elementCount(layout.shape) * elementSize(layout.dtype), size);
        }
    }
};

TENSORSCOPE_SUITE(WeightFilesTest);

} // namespace tensorscope::testing

#include "WeightFilesTest.moc"
