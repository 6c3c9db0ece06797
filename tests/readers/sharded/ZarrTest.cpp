#include "readers/sharded/Sharded.h"
#include "support/Suite.h"

namespace tensorscope::testing {

/// Orbax's too, whose arrays are Zarr's.
class ZarrTest : public QObject {
    Q_OBJECT

private slots:
    void rareLayoutsAreRead()
    {
        const Catalog catalog = folderCatalog(fixture("formats/pieces/rare.zarr"));
        for (const char* name : {"index-first", "nested", "turned", "dotted", "old-keys"})
            QCOMPARE(described(catalog, name), "int16 [4, 6] " + countingTo(24));
        QCOMPARE(described(catalog, "unwritten"), "float16 [2] 1.5 1.5");
        QCOMPARE(described(catalog, "complex"), "complex64 [1] 1-2j");
        VERIFY_CONTAINS(messagesOf(catalog.problems), "\"words\" cannot be read: the dtype \"string\"");
    }

    void whatCannotBeReadIsRefusedByName_data()
    {
        QTest::addColumn<QByteArray>("members");
        QTest::addColumn<QString>("cause");
        QTest::newRow("filter") << QByteArray(R"("chunks":[2],"filters":[{"id":"delta"}])")
                                << "filter \"delta\"";
        QTest::newRow("codec") << QByteArray(R"("chunks":[2],"compressor":{"id":"zfpy"})")
                               << "codec \"zfpy\"";
        QTest::newRow("empty") << QByteArray(R"("chunks":[0])") << "\"chunks\" is damaged";
        QTest::newRow("vast") << QByteArray(R"("chunks":[3000000000],"compressor":{"id":"zstd"})")
                              << "limit of 2";
        QTest::newRow("separator") << QByteArray(R"("chunks":[2],"dimension_separator":"/../")")
                                   << "separator";
        QTest::newRow("short") << QByteArray(R"("chunks":[2])") << "it has 1 of 2 bytes";
    }

    void whatCannotBeReadIsRefusedByName()
    {
        QFETCH(QByteArray, members);
        QFETCH(QString, cause);
        const Scratch scratch;
        scratch.write(".zarray", R"({"zarr_format":2,"shape":[2],"dtype":"|u1",)" + members + '}');
        scratch.write("0", "\1");
        VERIFY_CONTAINS(errorOf([&] { folderCatalog(scratch.path()).tensors.at(0).tensor.readAll<float>(); }),
                        cause);
    }

    void aChunksChecksumIsVerified()
    {
        const Scratch scratch;
        const QString folder = scratch.copy(shardedCase("zarr-v3/activations.zarr/layer1/gzip"), "a");
        QByteArray chunk = contentsOf(folder + "/c/0/0/0");
        chunk.back() ^= 1;
        scratch.write("a/c/0/0/0", chunk);
        VERIFY_CONTAINS(described(folderCatalog(folder)), "checksum");
    }

    void aBandTooLargeToKeepIsReadInSlabs()
    {
        const Scratch scratch;
        constexpr int side = 1024;
        scratch.write(".zarray",
                      R"({"zarr_format":2,"shape":[1024,1048576],"chunks":[1024,1024],"dtype":"|u1",)"
                      R"("fill_value":255,"compressor":{"id":"zlib"}})");
        QByteArray chunk;
        for (int row = 0; row < side; ++row)
            chunk += QByteArray(side, char(row / 8));
        scratch.write("0.1", qCompress(chunk).sliced(4));
        const Tensor tensor = folderCatalog(scratch.path()).tensors.at(0).tensor;
        QCOMPARE(tensor.readValues<float>({{8, 3, 500}, {side - 1, 2}}),
                 std::vector<float>({255, 1, 255, 63, 255, 126}));
    }

    void anOcdbtTreeOfSeveralLevelsIsRead()
    {
        QCOMPARE(described(folderCatalog(fixture("formats/pieces/deep-tree")), "params.grid"),
                 "int16 [4, 6] " + countingTo(24));
    }

    void aLostOrbaxChunkIsZerosOnlyWhereZerosAreLeftOut()
    {
        const Scratch scratch;
        const QString folder = scratch.copy(shardedCase("orbax-plain/state"), "state");
        QVERIFY(QFile::remove(folder + "/masks.2/0.0"));
        VERIFY_CONTAINS(described(folderCatalog(folder), "masks/2"), "\"masks.2/0.0\" is missing");
        scratch.write("state/_METADATA",
                      contentsOf(folder + "/_METADATA").replace("store_array_data", "other"));
        QCOMPARE(described(folderCatalog(folder), "masks/2"), "int8 [2, 3] 0 0 0 0 0 0");
    }

    void anOldOrbaxTreeNamesItsArrays()
    {
        const Scratch scratch;
        scratch.copy(shardedCase("orbax-plain/state/masks.2"), "checkpoint_3/params.w");
        const QByteArray placeholder = "PLACEHOLDER://params.w";
        scratch.write("checkpoint_3/checkpoint", "\x81\xa6params\x81\xa1w"
                                                     + QByteArray(1, char(0xa0 + placeholder.size()))
                                                     + placeholder);
        QCOMPARE(outlineOf(*opened(scratch.path())), ".(checkpoint@3)");
        QCOMPARE(described(folderCatalog(scratch.path()), "params/w"),
                 described(folderCatalog(shardedCase("orbax-plain/state")), "masks/2"));
    }

    void aMissingOrbaxItemIsNamedAndTheOthersKeepTheirNames()
    {
        const Scratch scratch;
        const QString folder = scratch.copy(shardedCase("orbax-items/checkpoint_000007"), "7");
        QVERIFY(QDir(folder + "/opt_state").removeRecursively());
        const Catalog catalog = folderCatalog(folder);
        VERIFY_CONTAINS(messagesOf(catalog.problems), "opt_state: this item is missing");
        QVERIFY(catalog.find("params/Dense_0/bias"));
        QCOMPARE(propertyText(catalog.metadata.at("config/lr")), "0.01");
    }

    void anArraysKeyStaysInTheFolder()
    {
        const Scratch scratch;
        const QString folder = scratch.copy(shardedCase("orbax-plain/state"), "state");
        scratch.copy(folder + "/count", "count");
        scratch.write("state/_METADATA",
                      contentsOf(folder + "/_METADATA").replace("\"count\"", "\"../count\""));
        VERIFY_CONTAINS(messagesOf(folderCatalog(folder).problems), "outside its own folder");
    }
};

TENSORSCOPE_SUITE(ZarrTest);

} // namespace tensorscope::testing

#include "ZarrTest.moc"
