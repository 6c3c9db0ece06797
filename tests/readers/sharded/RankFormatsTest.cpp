#include "model/tensor/Slicing.h"
#include "readers/sharded/Sharded.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class RankFormatsTest : public QObject {
    Q_OBJECT

    static QString scanError(const QString& path)
    {
        return errorOf([&] { folderCatalog(path); });
    }

private slots:
    void aSliceOpensOnlyTheShardsThatItTouches()
    {
        const auto disk = std::make_shared<NotingDisk>();
        const auto shardsOpenedBy = [&](const QString& path, const QString& name, const QString& slice) {
            const Catalog catalog = newestCatalog(
                *SourceReader(sourceSpecFor(shardedCase(path)), disk, folderFormats()).readOnce({}));
            disk->takeOpened();
            sliced(catalog.find(name)->tensor, slice).readAll<double>();
            return disk->takeOpened().split(' ');
        };
        const QString parallel = "dcp-tensor-parallel/sharded";
        QCOMPARE(shardsOpenedBy(parallel, "columns.weight", ":,:").size(), 2);
        for (const auto& [slice, rank] : {std::pair(":,0:3", "__0_"), {"::-1,5", "__1_"}}) {
            const QStringList shards = shardsOpenedBy(parallel, "columns.weight", slice);
            QCOMPARE(shards.size(), 1);
            VERIFY_CONTAINS(shards.front(), rank);
        }
        QCOMPARE(shardsOpenedBy("deepspeed-zero3/global_step4", "embed.weight", "10"),
                 QStringList{"bf16_zero_pp_rank_1_mp_rank_00_optim_states.pt"});
    }

    void theRecipesModelIsFoundInCompressedShards()
    {
        const Catalog catalog = folderCatalog(fixture("formats/pieces/recipe"));
        QCOMPARE(described(catalog, "app/model/fc.weight"), "float32 [4, 6] " + countingTo(24));
        QVERIFY(catalog.find("app/model/fc.weight")->isParameter());
        QVERIFY(!catalog.find("app/seen")->isParameter());
        QCOMPARE(catalog.storedStep, 7);
    }

    void flatNamesStayAsTheyAre()
    {
        const Catalog catalog = folderCatalog(fixture("formats/pieces/flat"));
        QCOMPARE(described(catalog, "model.fc.weight"), "float32 [2] 0 1");
        QCOMPARE(catalog.find("optim.fc.weight")->role, Role::Optimizer);
    }

    void aShortOrForeignShardIsNamed()
    {
        const Scratch scratch;
        const QString folder = scratch.copy(shardedCase("dcp-fsdp/step_10"), "save");
        const QByteArray shard = contentsOf(scratch.path("save/__1_0.distcp"));
        scratch.write("save/__1_0.distcp", shard.chopped(1));
        VERIFY_CONTAINS(scanError(folder), "__1_0.distcp: the file is truncated");
        scratch.write("save/__1_0.distcp", QByteArray(shard.size(), 0));
        VERIFY_CONTAINS(
            errorOf([&] { folderCatalog(folder).find("model/0.weight")->tensor.readAll<float>(); }),
            "__1_0.distcp");
    }

    void aShardsPathStaysInTheFolder()
    {
        const Scratch scratch;
        const QString folder = scratch.copy(shardedCase("dcp-fsdp/step_10"), "save");
        scratch.copy(folder + "/__1_0.distcp", "_0.distcp");
        scratch.write("save/.metadata",
                      contentsOf(folder + "/.metadata").replace("__1_0.distcp", "../_0.distcp"));
        VERIFY_CONTAINS(scanError(folder), "outside its own folder");
    }

    void aMissingZeroRankIsNamed_data()
    {
        QTest::addColumn<QString>("stage");
        QTest::addColumn<QString>("file");
        QTest::newRow("last") << "2"
                              << "bf16_zero_pp_rank_1_mp_rank_00_optim_states.pt";
        QTest::newRow("first") << "3"
                               << "bf16_zero_pp_rank_0_mp_rank_00_optim_states.pt";
        QTest::newRow("model") << "2"
                               << "mp_rank_00_model_states.pt";
        QTest::newRow("frozen") << "3"
                                << "zero_pp_rank_1_mp_rank_00_model_states.pt";
    }

    void aMissingZeroRankIsNamed()
    {
        QFETCH(QString, stage);
        QFETCH(QString, file);
        const Scratch scratch;
        const QString folder = scratch.copy(shardedCase("deepspeed-zero" + stage + "/global_step4"), "save");
        QVERIFY(QFile::remove(folder + '/' + file));
        VERIFY_CONTAINS(scanError(folder), '/' + file + ": this file is missing");
    }

    void adamsMomentsHaveTheirParametersShapes()
    {
        for (const char* path : {"deepspeed-zero2/global_step4", "deepspeed-zero3/global_step4"}) {
            const Catalog catalog = folderCatalog(shardedCase(path));
            QCOMPARE(messagesOf(catalog.problems), "");
            const TensorEntry* moment = catalog.find("optimizer/state/embed.weight/exp_avg_sq");
            QVERIFY(moment);
            QCOMPARE(moment->role, Role::Optimizer);
            QCOMPARE(moment->tensor.shape(), Shape({11, 5}));
            QVERIFY(std::ranges::min(moment->tensor.readAll<float>()) >= 0);
        }
    }

    void modelParallelSlicesAreNotJoined()
    {
        const Scratch scratch;
        const QDir saved(shardedCase("deepspeed-zero2/global_step4"));
        for (const QString& name : saved.entryList(QDir::Files)) {
            scratch.copy(saved.filePath(name), name);
            scratch.copy(saved.filePath(name), QString(name).replace("mp_rank_00", "mp_rank_01"));
        }
        const Catalog catalog = folderCatalog(scratch.path());
        QVERIFY(!catalog.find("mix.weight"));
        QCOMPARE(catalog.find("mp_rank_01/mix.weight")->tensor.shape(), Shape({5, 5}));
        VERIFY_CONTAINS(messagesOf(catalog.problems), "2 model-parallel slices");
    }
};

TENSORSCOPE_SUITE(RankFormatsTest);

} // namespace tensorscope::testing

#include "RankFormatsTest.moc"
