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
