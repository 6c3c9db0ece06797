#include "readers/sharded/Sharded.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class FolderCheckpointTest : public QObject {
    Q_OBJECT

    static QString passedOverIn(const Source& source)
    {
        QStringList names;
        for (const PassedOver& item : source.passedOver)
            names << fileNameOf(item.path) + ": " + item.reason;
        return names.join('\n');
    }

private slots:
    void anyOfItsFilesOpensTheWhole_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("outline");
        QTest::addColumn<QString>("tensor");
        QTest::newRow("metadata") << "dcp-fsdp/step_20/.metadata"
                                  << ".(step_20@20)"
                                  << "model/0.weight";
        QTest::newRow("shard") << "dcp-fsdp/step_20/__1_0.distcp"
                               << ".(step_20@20)"
                               << "model/0.weight";
        QTest::newRow("folder") << "dcp-fsdp/step_20"
                                << ".(checkpoint@20)"
                                << "model/0.weight";
        QTest::newRow("rank") << "deepspeed-zero3/global_step4/zero_pp_rank_1_mp_rank_00_model_states.pt"
                              << ".(global_step4@4)"
                              << "mix.weight";
        QTest::newRow("step") << "orbax-manager/10/_CHECKPOINT_METADATA"
                              << ".(10@10)"
                              << "params/Dense_0/bias";
        QTest::newRow("store") << "zarr-v3/activations.zarr/zarr.json"
                               << ".(activations)"
                               << "layer1/gzip";
        QTest::newRow("array") << "zarr-v2/activations.zarr/fortran"
                               << ".(fortran)"
                               << "";
    }

    void anyOfItsFilesOpensTheWhole()
    {
        QFETCH(QString, path);
        QFETCH(QString, outline);
        QFETCH(QString, tensor);
        const SourcePointer source = opened(shardedCase(path));
        QCOMPARE(outlineOf(*source), outline);
        QVERIFY(newestCatalog(*source).find(tensor));
    }

    void stepsJoinTheRunAroundThem()
    {
        const Scratch scratch;
        scratch.write("a/metrics.csv", "step,loss\n1,2\n");
        scratch.copy(shardedCase("orbax-manager"), "a/checkpoints");
        scratch.write("b/metrics.csv", "step,loss\n1,2\n");
        scratch.copy(shardedCase("dcp-fsdp/step_10"), "b/checkpoints/epoch=0-step=10.ckpt");
        scratch.copy(shardedCase("dcp-fsdp/step_20"), "b/checkpoints/epoch=1-step=20.ckpt");
        scratch.write("c/metrics.csv", "step,loss\n1,2\n");
        scratch.copy(shardedCase("deepspeed-zero2/global_step4"), "c/epoch=0-step=4.ckpt/checkpoint");
        scratch.copy(shardedCase("zarr-v2/activations.zarr"), "c/data/train.zarr");
        const SourcePointer source = opened(scratch.path());
        QCOMPARE(outlineOf(*source), "a(checkpoint@5,10,15) b(checkpoint@10,20) c(checkpoint@4)");
        VERIFY_CONTAINS(passedOverIn(*source), "train.zarr: it seems to be a data set");
    }

    void aLogAmongItsShardsIsStillRead()
    {
        const Scratch scratch;
        scratch.copy(shardedCase("dcp-tensor-parallel/sharded"), "out");
        scratch.write("out/metrics.csv", "step,loss\n1,2\n");
        const SourcePointer source = opened(scratch.path("out"));
        QCOMPARE(outlineOf(*source), ".(out)");
        QCOMPARE(curvesOf(*source->runs.front()), "loss 1:2");
    }

    void trainersConsolidatedModelStandsForItsShards()
    {
        const Scratch scratch;
        scratch.copy(shardedCase("deepspeed-zero2/global_step4"), "checkpoint-4/global_step4");
        QCOMPARE(outlineOf(*opened(scratch.path())), ".(checkpoint@4)");
        scratch.write("checkpoint-4/model.safetensors", smallModel());
        const SourcePointer source = opened(scratch.path());
        QCOMPARE(outlineOf(*source), ".(model@4)");
        QCOMPARE(passedOverIn(*source), "global_step4: model.safetensors beside it stands for it");
    }

    void aSaveAppearsOnceItIsFinished()
    {
        const Scratch scratch;
        scratch.copy(shardedCase("dcp-fsdp/step_10"), "step_10");
        SourceReader reader(sourceSpecFor(scratch.path()));
        const SourcePointer first = reader.refresh({});
        QCOMPARE(reader.refresh({}), first);

        scratch.copy(shardedCase("dcp-fsdp/step_20/__0_0.distcp"), "step_20/__0_0.distcp");
        QCOMPARE(outlineOf(*reader.refresh({})), ".(checkpoint@10)");
        VERIFY_CONTAINS(passedOverIn(*reader.refresh({})),
                        "step_20: a checkpoint whose save has not finished");
        scratch.copy(shardedCase("dcp-fsdp/step_20/.metadata"), "step_20/.metadata");
        QCOMPARE(outlineOf(*reader.refresh({})), ".(checkpoint@10)");
        scratch.copy(shardedCase("dcp-fsdp/step_20/__1_0.distcp"), "step_20/__1_0.distcp");
        const SourcePointer source = reader.refresh({});
        QCOMPARE(outlineOf(*source), ".(checkpoint@10,20)");
        QCOMPARE(source->runs.front()->mainPart()->checkpoints.front().contents,
                 first->runs.front()->mainPart()->checkpoints.front().contents);

        QVERIFY(QDir(scratch.path("step_10")).removeRecursively());
        QCOMPARE(outlineOf(*reader.refresh({})), ".(checkpoint@20)");
    }

    void anArrayThatGrowsIsScannedAgain()
    {
        const Scratch scratch;
        QByteArray array = R"({"zarr_format":2,"shape":[1],"chunks":[1],"dtype":"|u1","fill_value":9})";
        scratch.write("acts.zarr/.zgroup", "{}");
        scratch.write("acts.zarr/a/.zarray", array);
        scratch.write("acts.zarr/a/0", "\1");
        SourceReader reader(sourceSpecFor(scratch.path("acts.zarr/.zgroup")));
        QCOMPARE(described(newestCatalog(*reader.refresh({})), "a"), "uint8 [1] 1");
        scratch.write("acts.zarr/a/.zarray", array.replace("shape\":[1]", "shape\": [3]"));
        scratch.write("acts.zarr/a/1", "\2");
        QCOMPARE(described(newestCatalog(*reader.refresh({})), "a"), "uint8 [3] 1 2 9");
    }

    void chunksAreNeitherWalkedNorPolled()
    {
        const Scratch scratch;
        scratch.copy(shardedCase("zarr-v2/activations.zarr"), "run/acts.zarr");
        scratch.copy(shardedCase("dcp-fsdp/step_10"), "run/step_10");
        scratch.copy(shardedCase("orbax-manager/5"), "run/orbax/5");
        const auto disk = std::make_shared<NotingDisk>();
        SourceReader reader(sourceSpecFor(scratch.path()), disk, folderFormats());
        reader.refresh({});
        reader.refresh({});
        const QString seen = disk->takeSeen();
        VERIFY_CONTAINS(seen, ".zarray");
        for (const char* name : {"0.0.0", "distcp", "process_0"})
            QVERIFY2(!seen.contains(name), qPrintable(seen));
    }
};

TENSORSCOPE_SUITE(FolderCheckpointTest);

} // namespace tensorscope::testing

#include "FolderCheckpointTest.moc"
