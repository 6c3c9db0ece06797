#include "readers/folders/files/StepName.h"
#include "support/Containers.h"
#include "support/EventWriter.h"
#include "support/Reading.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class TrainingFoldersTest : public QObject {
    Q_OBJECT

    /// `a: loss 1:2 / b: loss 1:3`
    static QString curvesByRun(const Source& source)
    {
        QStringList runs;
        for (const RunPointer& run : source.runs)
            runs << run->name + ": " + curvesOf(*run);
        return runs.join(" / ");
    }

    static QByteArray lossEvents(float value, const QByteArray& first = {})
    {
        return events::fileHeader() + first + events::scalar("loss", 1, value);
    }

    static QByteArray trainerArguments(const QByteArray& output)
    {
        return events::text("args/text_summary", 0,
                            QByteArray(R"({"hub_token": "hf_abc", "output_dir": "@"})").replace("@", output));
    }

    /// As `torch.save` writes an object whose attributes are these strings.
    static QByteArray pickledArguments(const QMap<QByteArray, QByteArray>& settings)
    {
        const auto string = [](const QByteArray& text) {
            return 'X' + events::raw(std::uint32_t(text.size())) + text;
        };
        QByteArray pickle = "\x80\x02"
                            "ctransformers.training_args\nTrainingArguments\n)\x81}(";
        for (const QByteArray& name : settings.keys())
            pickle += string(name) + string(settings[name]);
        return zipFile({{"training_args/data.pkl", pickle + "ub."}});
    }

private slots:
    void logsInOneFolder_data()
    {
        QTest::addColumn<QStringList>("files");
        QTest::addColumn<QString>("curves");
        const auto row = [](const char* name, const QStringList& files, const QString& curves) {
            QTest::newRow(name) << files << curves;
        };
        row("seeds", {"seed1.csv", "1,2\n2,1", "seed2.csv", "1,3\n2,2"},
            "seed1: loss 1:2 2:1 / seed2: loss 1:3 2:2");
        row("seeds that agree", {"a/s1.csv", "1,2", "a/s2.csv", "1,2"}, "a/s1: loss 1:2 / a/s2: loss 1:2");
        row("methods", {"adam.csv", "1,2", "sgd.csv", "1,3"}, "adam: loss 1:2 / sgd: loss 1:3");
        row("phases", {"train_log.csv", "1,2", "val_log.csv", "1,3"},
            ".: train_log/loss 1:2; val_log/loss 1:3");
        row("seeds with phases",
            {"s1_train.csv", "1,2", "s1_val.csv", "1,3", "s2_train.csv", "1,4", "s2_val.csv", "1,5"},
            "s1: train/loss 1:2; val/loss 1:3 / s2: train/loss 1:4; val/loss 1:5");
        row("a copy that lags", {"progress.csv", "1,2\n2,1", "backup.csv", "1,2"}, ".: loss 1:2 2:1");
        row("resumed", {"job9.csv", "1,4\n2,3\n5,2", "job10.csv", "4,2.5\n6,1"},
            ".: loss 1:4 2:3 5:2 4:2.5 6:1");
    }

    void logsInOneFolder()
    {
        QFETCH(QStringList, files);
        const Scratch scratch;
        for (qsizetype file = 0; file < files.size(); file += 2)
            scratch.write(files[file], "step,loss\n" + files[file + 1].toUtf8() + '\n');
        QTEST(curvesByRun(*opened(scratch.path())), "curves");
    }

    void aSeedsCheckpointGoesWithItsLog()
    {
        const Scratch scratch;
        for (const QString seed : {"seed1", "seed2"}) {
            scratch.write(seed + ".csv", "step,loss\n1,2\n");
            scratch.write("model_" + seed + ".safetensors", smallModel());
        }
        scratch.write("base.safetensors", smallModel());
        const SourcePointer source = opened(scratch.path());
        QCOMPARE(outlineOf(*source), ".(base) seed1(model_seed1) seed2(model_seed2)");
        QCOMPARE(source->runs.front()->curveRuns, QStringList({"seed1", "seed2"}));
    }

    void aTrainingIsKnownOnceItsArgumentsAreFlushed()
    {
        const Scratch scratch;
        const QString file = "out/runs/Jan01_a/events.out.tfevents.1";
        scratch.write(file, events::fileHeader());
        SourceReader reader(sourceSpecFor(scratch.path()));
        QCOMPARE(outlineOf(*reader.refresh({})), "out/runs/Jan01_a()");
        scratch.append(file, trainerArguments("out") + events::scalar("train/loss", 1, 2));
        QCOMPARE(curvesByRun(*reader.refresh({})), "out: train/loss 1:2");
    }

    void eventsInASharedFolderGoByTheirArguments()
    {
        const Scratch scratch;
        for (const QByteArray name : {"a", "b"}) {
            scratch.write("logs/events.out.tfevents." + name,
                          lossEvents(name == "a" ? 1 : 2, trainerArguments("./" + name)));
            scratch.write(name + "/checkpoint-1/training_args.bin",
                          pickledArguments({{"output_dir", "./" + name}, {"logging_dir", "./logs"}}));
        }
        QCOMPARE(curvesByRun(*opened(scratch.path())), "a: loss 1:1 / b: loss 1:2");
    }

    void tokensAreNeverShown()
    {
        const Scratch scratch;
        const QString arguments = scratch.write(
            "training_args.bin", pickledArguments({{"hub_token", "hf_abc"}, {"pad_token", "<pad>"}}));
        scratch.write("config.yaml", "wandb: {api_key: hf_abc}\ntoken: hf_abc\n");
        scratch.write("runs/a/events.out.tfevents.1", lossEvents(1, trainerArguments("out")));
        const RunPointer run = opened(scratch.path())->runs.at(0);
        QVERIFY(run->hparams
                == Properties({{"output_dir", QString("out")}, {"pad_token", QString("<pad>")}}));
        VERIFY_CONTAINS(described(run->logged.at("args/text_summary")->load(0).at(0)),
                        R"("hub_token": "<hidden>")");
        const Properties metadata = scanFile(arguments).metadata;
        QVERIFY(metadata.contains("pad_token") && !metadata.contains("hub_token"));
    }

    void theFinalModelStandsForTheFolderAndIsInNoStep()
    {
        const SourcePointer source = opened(fixture("cases/folders/trainer-top-model/a"));
        const Run& run = *source->runs.at(0);
        QCOMPARE(outlineOf(*source), ".(model@30,60,90 model (final))");
        QCOMPARE(runStateAt(run, {}).parts.at(0).name, "model (final)");
        QCOMPARE(runStateAt(run, {}).parts.size() + runStateAt(run, 60).parts.size(), 2U);
        QCOMPARE(partAt(run, {}, 60).name, "model");
        QCOMPARE(findTensor({{source}}, "classifier.bias", {}, {}).part, "model (final)");
        QCOMPARE(findTensor({{source}}, "classifier.bias", {}, 30).part, "model");
        QVERIFY(source->problems.empty());
        VERIFY_CONTAINS(messagesOf(opened(fixture("cases/folders/trainer-stale-state/out"))->problems),
                        "stale: it is of step 20, and the training went on to 40");
    }

    void lightningsCheckpointsOfSeveralModelsStayApart()
    {
        const Scratch scratch;
        const QString from =
            fixture("cases/folders/lightning-last/lightning_logs/version_0/checkpoints") + '/';
        scratch.copy(from + "digits-epoch=01.ckpt", "vae-epoch=01.ckpt");
        scratch.copy(from + "digits-epoch=03.ckpt", "vae-epoch=03-val_loss=0.21.ckpt");
        scratch.copy(from + "digits-epoch=03.ckpt", "unet.ckpt");
        QCOMPARE(outlineOf(*opened(scratch.path())), ".(unet@48 vae@24,48)");
        QCOMPARE(outlineOf(*opened(scratch.path("vae-epoch=01.ckpt"))), ".(vae-epoch=01@24)");
    }

    void aHydraJobWithSeveralVersionsKeepsThemWithItsSettings()
    {
        const Scratch scratch;
        scratch.write("job/.hydra/config.yaml", "lr: 1\n");
        scratch.write("job/tb/version_0/events.out.tfevents.1", lossEvents(1));
        scratch.write("job/tb/version_1/events.out.tfevents.1", lossEvents(2));
        SourceReader reader(sourceSpecFor(scratch.path()));
        QCOMPARE(curvesByRun(*reader.refresh({})), "job/tb/version_0: loss 1:1 / job/tb/version_1: loss 1:2");
        scratch.write("job/.hydra/config.yaml", "lr: 22\n");
        QCOMPARE(propertyText(reader.refresh({})->runs.at(1)->hparams.at("lr")), "22");
    }

    void aLossThatRayKeptOutOfItsEventsIsShown()
    {
        const Scratch scratch;
        scratch.write("events.out.tfevents.1", events::fileHeader() + events::scalar("ray/tune/loss", 1, 2));
        scratch.write("params.json", "{}");
        scratch.write("result.json", "{\"training_iteration\": 1, \"loss\": 2, \"other\": "
                                     "1}\n{\"training_iteration\": 2, \"loss\": NaN}\n");
        QCOMPARE(curvesByRun(*opened(scratch.path())), ".: ray/tune/loss 1:2 2:nan");
    }

    void mmcvsEventsAndItsJsonAreOneRun()
    {
        const Scratch scratch;
        scratch.write("tf_logs/events.out.tfevents.1",
                      events::fileHeader() + events::scalar("train/loss", 5, 2));
        scratch.write("1.log.json", "{}\n{\"mode\": \"train\", \"epoch\": 1, \"iter\": 5, \"loss\": 2}\n");
        QCOMPARE(curvesByRun(*opened(scratch.path())), ".: epoch 5:1; train/loss 5:2");
    }

    void aSacredRunsNumberIsNoStepWhenItIsOpened()
    {
        QCOMPARE(outlineOf(*opened(fixture("cases/wild/sacred-runs/my_runs/2"))), ".(model)");
    }

    void aRunMayHaveOnlyItsSettings()
    {
        const Scratch scratch;
        scratch.write("job/.hydra/config.yaml", "lr: 1\n");
        scratch.write("lightning_logs/version_0/hparams.yaml", "lr: 2\n");
        QCOMPARE(outlineOf(*opened(scratch.path())), "job() lightning_logs/version_0()");
        scratch.write("job/outputs/1/.hydra/config.yaml", "seed: 1\n");
        const SourcePointer source = opened(scratch.path("job"));
        QCOMPARE(outlineOf(*source), ".() outputs/1()");
        QCOMPARE(source->runs.at(1)->hparams.size(), 1U);
    }

    void pymarlsCurvesHaveTheirOwnSteps()
    {
        const Scratch scratch;
        scratch.write("1/run.json", "{}");
        scratch.write("1/info.json",
                      R"({"mean": [{"py/object": "numpy.float64", "value": 1.5}, 2], "mean_T": [30, 70]})");
        QCOMPARE(curvesByRun(*opened(scratch.path())), "1: mean 30:1.5 70:2");
    }

    void whatIsNoModelHasNoParameters()
    {
        const SourcePointer source =
            opened(fixture("cases/folders/trainer-output-dir/bert-digits/checkpoint-20/rng_state.pth"));
        const CatalogPointer catalog = source->runs.at(0)->parts.at(0).checkpoints.front().catalog();
        QVERIFY(!catalog->tensors.empty()
                && std::ranges::none_of(catalog->tensors, &TensorEntry::isParameter));

        const Scratch scratch;
        scratch.write("slurm-1.out", "96\n");
        scratch.write("model.pkl", "");
        QCOMPARE(opened(scratch.path())->passedOver.size(), 2U);
        VERIFY_CONTAINS(errorOf([&] { readSource(sourceSpecFor(scratch.path())); }),
                        "model.pkl (it is empty), and 1 more");
    }

    void aPickleWithNoTensorIsSettingsOrIsPassedOver()
    {
        const Scratch scratch;
        const QByteArray pickle("\x80\x02}X\x02\0\0\0lrK\x05s.", 14);
        scratch.write("args.pkl", pickle);
        scratch.write("vocabulary.pkl", pickle);
        scratch.write("model.safetensors", smallModel());
        const SourcePointer source = opened(scratch.path());
        QCOMPARE(outlineOf(*source) + propertyText(source->runs.at(0)->hparams.at("lr")), ".(model)5");
        QVERIFY(source->passedOver
                == std::vector<PassedOver>({{scratch.path("vocabulary.pkl"), "it holds no tensor"}}));
    }

    void idsAndSettingsAreNoSteps()
    {
        for (const char* name :
             {"model_1709632861", "model_550e8400-e29b-41d4-a716-446655440000", "net_sigma=250"})
            QVERIFY2(!stepInName(name), name);
        const auto read = [](const char* name) {
            return stepInName(name)->base + '@' + QString::number(stepInName(name)->step);
        };
        QCOMPARE(read("run_4be1a9c7_step_100"), "run_4be1a9c7@100");
        QCOMPARE(read("model_e1000000"), "model_e@1000000");
        QCOMPARE(read("net-lr=0.01-epoch=3-val_loss=0.52"), "net-lr=0.01@3");
        QCOMPARE(read("net_epoch=3_sigma=25"), "net_sigma=25@3");
    }
};

TENSORSCOPE_SUITE(TrainingFoldersTest);

} // namespace tensorscope::testing

#include "TrainingFoldersTest.moc"
