#include "model/catalog/LayerTable.h"
#include "support/Containers.h"
#include "support/Reading.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class PythonFilesTest : public QObject {
    Q_OBJECT

    static Catalog fixtureCatalog(const QString& name) { return scanFile(fixture("formats/" + name)); }

    static void verifyRecords(const Catalog& catalog, const QString& prefix)
    {
        QCOMPARE(described(catalog, prefix + "id"), "uint8 [2] 1 2");
        QCOMPARE(described(catalog, prefix + "at"), "float64 [2, 2] 0.5 1.5 2.5 3.5");
        QCOMPARE(described(catalog, prefix + "tag"), "string [2] x yz");
        QCOMPARE(described(catalog, prefix + "inner/n"), "int16 [2] -7 8");
    }

private slots:
    void rareDtypesAreRead()
    {
        QCOMPARE(described(fixtureCatalog("unicode.npy")), "string [2, 2] a ß 日本 ");
        QCOMPARE(described(fixtureCatalog("bytes.npy")), "string [2] ab c");
        QCOMPARE(described(fixtureCatalog("dates.npy")), "datetime64[D] [1] 2");
        QCOMPARE(described(fixtureCatalog("extended.npy")), "float128 [3] 1.5 -2 inf");
    }

    void aStructuredArrayIsATensorForEachField()
    {
        verifyRecords(fixtureCatalog("records.npy"), {});
        verifyRecords(fixtureCatalog("records-aligned.npy"), {});
    }

    void everyProtocolGivesTheSame_data()
    {
        QTest::addColumn<int>("protocol");
        for (int protocol = 0; protocol <= 5; ++protocol)
            QTest::addRow("%d", protocol) << protocol;
    }

    void everyProtocolGivesTheSame()
    {
        QFETCH(int, protocol);
        const Catalog catalog = fixtureCatalog(QString("protocol-%1.pkl").arg(protocol));
        QCOMPARE(messagesOf(catalog.problems), "");
        QCOMPARE(described(catalog, "grid"), "float32 [2, 3] 0 1 2 3 4 5");
        QCOMPARE(described(catalog, "7/0"), "float32 [2, 3] 0 1 2 3 4 5");
        QCOMPARE(catalog.find("ramp")->tensor.textAt({2999}), "2999");
        verifyRecords(catalog, "records/");
        const Properties expected{{"lr", 0.5},
                                  {"big", 0x1p70},
                                  {"low", std::numeric_limits<std::int64_t>::min()},
                                  {"name", QString("naïve")},
                                  {"count", std::int64_t(3)}};
        QCOMPARE(catalog.metadata, expected);
    }

    void appendedPicklesAreNumbered()
    {
        QCOMPARE(described(fixtureCatalog("appended.pkl"), "1"), "float32 [2, 3] 1 2 3 4 5 6");
    }

    void aPlainPickleMayHoldTorchTensors()
    {
        QCOMPARE(described(fixtureCatalog("tensors.pkl"), "b"), "float16 [3, 2] 0 3 1 4 2 5");
    }

    void wrappedAndQuantizedTensorsAreRead()
    {
        const Catalog catalog = fixtureCatalog("unusual.pt");
        QCOMPARE(described(catalog, "subclass"), "float32 [2, 3] 0 1 2 3 4 5");
        QCOMPARE(described(catalog, "stateful"), "float32 [2, 3] 0 1 2 3 4 5");
        QCOMPARE(described(catalog, "channels"), "qint8 [2, 3] 0 1 2 3 4 5");
        QCOMPARE(catalog.find("top")->storage, catalog.find("top_again")->storage);
        QVERIFY(catalog.find("top")->storage != catalog.find("bottom")->storage);
    }

    void onlyTheModelCounts()
    {
        const Catalog catalog = fixtureCatalog("module-and-average.pt");
        const LayerTable table = layerTable(catalog);
        QCOMPARE(table.count.trainable, 15);
        QCOMPARE(table.count.nonTrainable, 6);
        QCOMPARE(table.rows.size(), 2U);
        QCOMPARE(table.rows[1].type, "BatchNorm1d");
        QVERIFY(!catalog.find("model/cache"));
        QCOMPARE(catalog.find("ema/0.weight")->role, Role::Other);
        QCOMPARE(catalog.find("losses")->tensor.textAt({3}), "0.25");
        QCOMPARE(stepText(catalog.storedStep, catalog.storedStepUnit), "epoch 4");
    }

    void everyCodeOfEveryNarrowTypeIsWhatMlDtypesGives()
    {
        const Catalog catalog = fixtureCatalog("narrow.pkl");
        const Catalog expected = fixtureCatalog("narrow.npz");
        QCOMPARE(expected.tensors.size(), 15U);
        for (const TensorEntry& entry : expected.tensors) {
            QCOMPARE(described(catalog, entry.name),
                     entry.name + described(entry.tensor).mid(QString("float32").size()));
        }
    }

    void packedTorchTensorsAreUnpacked()
    {
        const Catalog catalog = fixtureCatalog("narrow.pt");
        QCOMPARE(described(catalog, "pairs"), "float4_e2m1fn [2, 6] 0.5 1 1.5 2 3 4 -0.5 -1 -1.5 -2 6 -6");
        QCOMPARE(described(catalog, "columns"), "float4_e2m1fn [2, 4] 1.5 2 3 4 -1.5 -2 6 -6");
        QCOMPARE(described(catalog, "scales"), "float8_e8m0fnu [2] 0.25 8");
        QCOMPARE(described(catalog, "fnuz"), "float8_e4m3fnuz [2] -1.5 240");
        QCOMPARE(described(catalog, "nibbles"), "quint4x2 [3, 3] 0 1 2 3 0 1 2 3 0");
        QCOMPARE(described(catalog, "crumbs"), "quint2x4 [3, 3] 0 1 2 3 0 1 2 3 0");
        QCOMPARE(catalog.find("nibbles")->tensor.storedBytes(), 5);
    }

    void lazySignsAreApplied()
    {
        const Catalog catalog = fixtureCatalog("narrow.pt");
        QCOMPARE(described(catalog, "plain"), "complex64 [2] 1+2j -3-4j");
        QCOMPARE(described(catalog, "conjugated"), "complex64 [2] 1-2j -3+4j");
        QCOMPARE(described(catalog, "both"), "complex64 [2] -1+2j 3-4j");
        QCOMPARE(described(catalog, "negated"), "int16 [2] -3 4");
        QVERIFY(catalog.find("plain")->storage != catalog.find("conjugated")->storage);
    }

    void aQuantizedModelCountsAsItsFloatModel_data()
    {
        QTest::addColumn<QString>("form");
        for (const char* form : {"module", "state", "scripted", "traced"})
            QTest::newRow(form) << form;
    }

    void aQuantizedModelCountsAsItsFloatModel()
    {
        QFETCH(QString, form);
        const Catalog catalog = fixtureCatalog("quantized-" + form + ".pt");
        QCOMPARE(messagesOf(catalog.problems), "");
        QCOMPARE(described(catalog, "conv.weight"), "qint8 [2, 1, 2, 2] 127 1 2 3 -4 -5 -6 127");
        VERIFY_CONTAINS(described(catalog, "embed._packed_params._packed_weight"), "quint8 [3, 2]");
        // 44 parameters, and the running mean and variance of two channels.
        const LayerTable table = layerTable(catalog);
        QCOMPARE(table.count.total(), 48);
        QCOMPARE(table.rows.back().name, "head");
    }

    void aScriptedModulesAttributesAreListedAndNotCounted()
    {
        const Catalog catalog = fixtureCatalog("attributes-scripted.pt");
        QCOMPARE(layerTable(catalog).count.trainable, 2);
        QCOMPARE(layerTable(catalog).count.nonTrainable, 3);
        QCOMPARE(described(catalog, "table"), "float32 [5] 1 1 1 1 1");
        QCOMPARE(described(catalog, "pieces/0"), "float32 [7] 1 1 1 1 1 1 1");
    }

    void joblibIsReadWithEveryCompressor_data()
    {
        QTest::addColumn<QString>("suffix");
        for (const char* suffix :
             {"", ".protocol-2", ".zlib", ".gzip", ".bz2", ".xz", ".lzma", ".lz4", ".zst"})
            QTest::addRow("joblib%s", suffix) << suffix;
    }

    void joblibIsReadWithEveryCompressor()
    {
        QFETCH(QString, suffix);
        const Scratch scratch;
        const QByteArray bytes = contentsOf(fixture("formats/arrays.joblib" + suffix));
        const Catalog catalog = scanned(scratch, bytes);
        QCOMPARE(messagesOf(catalog.problems), "");
        QCOMPARE(described(catalog, "grid"), "float32 [2, 3] 0 1 2 3 4 5");
        QCOMPARE(described(catalog, "words"), "string [2] a bc");
        QCOMPARE(described(catalog, "records/f1"), "float64 [1] 0.5");
        QCOMPARE(described(catalog, "empty"), "float64 [0, 2]");
        QCOMPARE(described(catalog, "args/mean"), "float32 [3] 3 4 5");
        VERIFY_CONTAINS(errorOf([&] { scanned(scratch, bytes.first(bytes.size() / 2), "cut.joblib"); }),
                        "truncated");
    }

    void oldJoblibIsRefusedByName()
    {
        const Scratch scratch;
        VERIFY_CONTAINS(errorOf([&] { scanned(scratch, "ZF0x2a        x", "a.pkl"); }),
                        "joblib did before 0.10");
    }

    void anUnknownObjectShowsItsClass()
    {
        const Properties metadata = fixtureCatalog("arrays.joblib").metadata;
        QCOMPARE(propertyText(metadata.at("args/__class__")), "argparse.Namespace");
        QCOMPARE(propertyText(metadata.at("args/lr")), "0.5");
    }

    void appendedArraysAreKeptUpToTheDamage()
    {
        const Scratch scratch;
        const QByteArray objects = contentsOf(fixture("cases/dumps/npy-object-dict/params.npy"));
        QCOMPARE(described(scanned(scratch, objects + smallNpy()), "1"), "uint8 [2] 1 2");

        const Catalog cut = scanned(scratch, smallNpy() + smallNpy("\3") + smallNpy().first(20));
        QCOMPARE(described(cut, "1"), "uint8 [1] 3");
        VERIFY_CONTAINS(messagesOf(cut.problems), "truncated");
        VERIFY_CONTAINS(messagesOf(scanned(scratch, smallNpy() + "more").problems), "after the array");
    }

    void aCallIsRecordedAndNotMade()
    {
        const Scratch scratch;
        const QByteArray marker = scratch.path("made").toUtf8();
        const Catalog catalog = scanned(scratch, "(dp0\nVjob\ncos\nmkdir\n(V" + marker + "\ntRs.");
        QCOMPARE(propertyText(catalog.metadata.at("job")), "os.mkdir(" + marker + ')');
        QVERIFY(!QFile::exists(marker));
    }

    void aFlippedBitFailsTheChecksum()
    {
        const Scratch scratch;
        QByteArray bytes = contentsOf(fixture("formats/stored-steps/best.pt"));
        const float value = 15;
        bytes[bytes.indexOf(QByteArray(reinterpret_cast<const char*>(&value), sizeof value).repeated(2))] = 1;
        VERIFY_CONTAINS(described(scanned(scratch, bytes), "model/w"), "checksum");
    }

    void whatIsLeftOutIsNamed()
    {
        const Scratch scratch;
        const Catalog archive = scanned(scratch, zipFile({{"a.npy", smallNpy()}, {"notes.txt", "hello"}}));
        QCOMPARE(described(archive, "a"), "uint8 [2] 1 2");
        VERIFY_CONTAINS(messagesOf(archive.problems), "notes.txt");
        VERIFY_CONTAINS(messagesOf(scanned(scratch, "\x80\x02]K\1a.more").problems), "after the pickle");
    }

    void aLargePickleWithinTheLimitsIsRead()
    {
        const Scratch scratch;
        const Catalog catalog =
            scanned(scratch, "\x80\x02](" + QByteArray("K\1").repeated(1'100'000) + "I-7\ne.");
        QCOMPARE(catalog.tensors.at(0).tensor.textAt({1'100'000}), "-7");
    }
};

TENSORSCOPE_SUITE(PythonFilesTest);

} // namespace tensorscope::testing

#include "PythonFilesTest.moc"
