#include "readers/containers/io/Location.h"
#include "readers/folders/files/StepName.h"
#include "support/EventWriter.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <sys/stat.h>
#include <unistd.h>

namespace tensorscope::testing {

class DiscoveryTest : public QObject {
    Q_OBJECT

    /// Gives each file the least content that its name calls for.
    static void lay(const Scratch& scratch, const QString& names)
    {
        for (const QString& name : names.split(' ')) {
            if (name.contains("tfevents"))
                scratch.write(name, events::fileHeader() + events::scalar("loss", 1, 0.5F));
            else if (name.endsWith(".npy"))
                scratch.write(name, smallNpy());
            else if (name.endsWith(".jpg") || name.endsWith(".cfg"))
                scratch.write(name, "x");
            else
                scratch.write(name, smallModel());
        }
    }

    static QString passedOverIn(const Source& source)
    {
        QStringList names;
        for (const PassedOver& passed : source.passedOver)
            names << passed.path.mid(source.spec.path.size() + 1);
        names.sort();
        return names.join(' ');
    }

private slots:
    void stepsAreFoundInNames_data()
    {
        QTest::addColumn<QString>("expected");
        const std::initializer_list<std::pair<const char*, const char*>> rows{
            {"model_fine_000600.npy", "model_fine step 600"},
            {"000600.tar", " step 600"},
            {"model.ckpt-100", "model step 100"},
            {"ckpt-2", "ckpt step 2"},
            {"checkpoint00600.ckpt", "checkpoint step 600"},
            {"checkpoint_12.pth.tar", "checkpoint step 12"},
            {"epoch=2-step=30.ckpt", " step 30"},
            {"net-epoch=03-val_loss=0.25.ckpt", "net epoch 3"},
            {"fer2013_mini.102-0.66.hdf5", "fer2013_mini epoch 102"},
            {"act_epoch_10.npy", "act epoch 10"},
            {"layer_3_step_20_grad.npy", "layer_3_grad step 20"},
            {"ppo_5000_steps.pt", "ppo step 5,000"},
            {"iter_20k.pt", " step 20,000"},
            {"lr0.01_model_300.pt", "lr0.01_model step 300"},
            {"cp-0005.weights.h5", "cp step 5"},
            {"layer1.npy", ""},
            {"layer_2.npy", ""},
            {"resnet50.pth", ""},
            {"version_0", ""},
            {"0.weight.npy", ""},
            {"model-00001-of-00002.safetensors", ""},
            {"model_20240131.pt", ""},
            {"resnet18-5c106cde.pth", ""},
            {"rng_state_3.pth", ""},
            {"vit_16.pt", "vit step 16"},
        };
        for (const auto& [name, expected] : rows)
            QTest::newRow(name) << expected;
    }

    void stepsAreFoundInNames()
    {
        const auto found = stepInName(stemOf(QTest::currentDataTag()));
        QTEST(found ? found->base + ' ' + stepText(found->step, found->unit) : QString(), "expected");
    }

    void filesBecomeRunsAndParts_data()
    {
        QTest::addColumn<QString>("files");
        QTest::addColumn<QString>("outline");
        QTest::newRow("numeric order") << "a_epoch_1.npy a_epoch_10.npy a_epoch_2.npy"
                                       << ".(a@1,2,10)";
        QTest::newRow("a folder for each tensor") << "conv0/step_9.npy conv0/step_10.npy fc/step_9.npy"
                                                  << ".(conv0@9,10 fc@9)";
        QTest::newRow("a folder for each step") << "step_1/a.npy step_2/a.npy step_2/b.npy"
                                                << ".(a@1,2 b@2)";
        QTest::newRow("layers are no steps") << "layer1.npy layer2.npy"
                                             << ".(layer1 layer2)";
        QTest::newRow("a bare number needs company") << "vit_16.pt act_1.npy act_2.npy"
                                                     << ".(act@1,2 vit_16)";
        QTest::newRow("Hugging Face") << "checkpoint-500/model.safetensors checkpoint-1000/model.safetensors "
                                         "checkpoint-1000/optimizer.pt runs/a/tfevents"
                                      << "runs/a(model@500,1000 optimizer@1000)";
        QTest::newRow("Lightning")
            << "version_0/tfevents version_0/checkpoints/epoch=1-step=8.ckpt version_1/tfevents"
            << "version_0(checkpoint@8) version_1()";
        QTest::newRow("a length is no step") << "net_90epochs/m_00100.pt net_90epochs/m_00200.pt"
                                             << "net_90epochs(m@100,200)";
        QTest::newRow("numbered runs") << "0/tfevents 0/m.pt 1/tfevents 1/m.pt"
                                       << "0(m) 1(m)";
        QTest::newRow("logs by name")
            << "checkpoints/a/m.pt checkpoints/b/n.pt logs/a/tfevents logs/b/tfevents"
            << "logs/a(m) logs/b(n)";
        QTest::newRow("another experiment") << "a/m.pt b/m.pt summaries/a/tfevents"
                                            << "b(m) summaries/a(m)";
        QTest::newRow("same stem") << "m.pt m.safetensors"
                                   << ".(m.pt m.safetensors)";
        QTest::newRow("same name") << "tfevents a/m.pt b/m.pt"
                                   << ".(a/m b/m)";
        QTest::newRow("same step") << "epoch=1-step=8.ckpt epoch=1-step=08.ckpt"
                                   << ".(checkpoint@8 epoch=1-step=8@8)";
    }

    void filesBecomeRunsAndParts()
    {
        QFETCH(QString, files);
        const Scratch scratch;
        lay(scratch, files);
        QTEST(outlineOf(*opened(scratch.path())), "outline");
    }

    void checkpointsBesideSeveralRunsNameThemAll()
    {
        const Scratch scratch;
        lay(scratch, "train/tfevents validation/tfevents ckpt/m_100.pt ckpt/m_200.pt");
        const SourcePointer source = opened(scratch.path());
        QCOMPARE(outlineOf(*source), "ckpt(m@100,200) train() validation()");
        QCOMPARE(source->findRun("ckpt")->curveRuns, QStringList({"train", "validation"}));
    }

    void storedStepsPlaceUnnumberedCheckpoints()
    {
        const SourcePointer source = opened(fixture("formats/stored-steps"));
        QCOMPARE(outlineOf(*source), ".(checkpoint@10,15,20)");
        QCOMPARE(passedOverIn(*source), "last.pt");
        QCOMPARE(outlineOf(*opened(fixture("formats/stored-steps/best.pt"))), ".(best@15)");
    }

    void anExperimentFindsItsSummariesAndSettings()
    {
        const SourcePointer source = opened(demoPath("toys_fast"));
        QCOMPARE(source->runNames(), QStringList{"."});
        const Run& run = *source->runs.front();
        QCOMPARE(run.scalars.at("loss").size(), 241U);
        QCOMPARE(run.mainPart()->name, "model_fine");
        QCOMPARE(run.findPart("optimizer")->kind, Part::Kind::TrainingState);
        QCOMPARE(run.hparams.at("lrate"), Property(0.008));
        QCOMPARE(opened(demoPath("toys_fast/model_000600.npy"))->runs.front()->hparams, run.hparams);
    }

    void nestedSettingsAreJoinedWithDots()
    {
        const Scratch scratch;
        scratch.write("config.yml",
                      "dataset:\n  type: llff\n  no_ndc: True\nid: '007'\nsizes: !!python/tuple [1, 2]\n");
        const Properties expected{{"dataset.type", QString("llff")},
                                  {"dataset.no_ndc", true},
                                  {"id", QString("007")},
                                  {"sizes", QString("[1, 2]")}};
        QCOMPARE(opened(scratch.write("m.pt", smallModel()))->runs.front()->hparams, expected);
    }

    void onlyTheNewestTrainerStateIsRead()
    {
        const Scratch scratch;
        lay(scratch, "checkpoint-9/model.safetensors checkpoint-10/model.safetensors");
        scratch.write("checkpoint-9/trainer_state.json", R"({"log_history": [{"step": 9, "loss": 2}]})");
        scratch.write("checkpoint-10/trainer_state.json",
                      R"({"log_history": [{"step": 9, "loss": 2}, {"step": 10, "loss": 1}]})");
        const SourcePointer source = opened(scratch.path());
        QCOMPARE(outlineOf(*source), ".(model@9,10)");
        QCOMPARE(curvesOf(*source->runs.front()), "loss 9:2 10:1");
    }

    void whatLiesBesideTheRunsIsPassedOver()
    {
        const Scratch scratch;
        lay(scratch, "run/tfevents .git/m.pt env/pyvenv.cfg env/m.pt data/train/1.npy run/m.pt.part "
                     "dataset/x/tfevents");
        for (int picture = 0; picture < 100; ++picture)
            lay(scratch, QString("pets/kind%1/%2.jpg").arg(picture / 5).arg(picture));
        scratch.write("train.csv", "age,height\n3,90\n4,101\n");
        const SourcePointer source = opened(scratch.path());
        QCOMPARE(outlineOf(*source), "dataset/x() run()");
        QCOMPARE(passedOverIn(*source), ".git data env pets run/m.pt.part train.csv");
        QCOMPARE(outlineOf(*opened(scratch.path("env"))), ".(m)");
    }

    void linksAndPipesNeitherRepeatNorBlock()
    {
        const Scratch scratch;
        lay(scratch, "root/z/tfevents root/z/m_100.pt root/z/m_200.pt outside/tfevents beside/tfevents");
        for (const auto& [target, name] : {std::pair("z", "a"),
                                           {".", "self"},
                                           {"..", "up"},
                                           {"../outside", "out"},
                                           {"loop", "loop"},
                                           {"m_200.pt", "z/latest.pt"}})
            QCOMPARE(::symlink(target, qPrintable(scratch.path("root/") + '/' + name)), 0);
        QCOMPARE(::mkfifo(qPrintable(scratch.path("root/z/tfevents.pipe")), 0600), 0);

        const SourcePointer source = opened(scratch.path("root"));
        QCOMPARE(outlineOf(*source), "out() z(m@100,200)");
        QCOMPARE(passedOverIn(*source), "a loop self up z/latest.pt z/tfevents.pipe");
        VERIFY_CONTAINS(opened(scratch.path("root/z/tfevents.pipe"))->failure->message(),
                        "not a regular file");
    }

    void oddNamesMakeNoDifference()
    {
        const Scratch scratch;
        lay(scratch, "plain/m_000100.pt plain/m_000200.pt");
        const QByteArray odd = scratch.path().toUtf8() + "/:[a]* %1 \xe9\n";
        QCOMPARE(::rename(qPrintable(scratch.path("plain")), odd), 0);
        QCOMPARE(::rename(odd + "/m_000200.pt", odd + "/\xff_000200.pt"), 0);
        const SourcePointer source = opened(pathFromSystem(odd));
        QCOMPARE(source->runs.front()->checkpointSteps(), std::vector<Step>({100, 200}));
        QCOMPARE(described(*source->runs.front()->parts.back().checkpoints.front().catalog(), "w"),
                 "uint8 [2] 1 2");
        QCOMPARE(::rename(odd + "/\xff_000200.pt", odd + "/b"), 0);
        QCOMPARE(::rename(odd, qPrintable(scratch.path("plain"))), 0);
    }

    void eachMishapHasItsOwnMessage_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("message");
        QTest::newRow("empty.pt") << QByteArray() << "empty";
        QTest::newRow("pointer.pt") << QByteArray("version https://git-lfs.github.com/spec/v1\nsize 12\n")
                                    << "Git LFS";
        QTest::newRow("page.pt") << QByteArray("<!DOCTYPE html>\n<p>[1, 2]\n") << "web page";
        QTest::newRow("zeros.pt") << QByteArray(9000, '\0') << "incomplete download";
        QTest::newRow("m.pt.crdownload") << QByteArray("\1\2\3") << "not finished";
        QTest::newRow("dump.bin") << QByteArray("\1\2\3") << "--dtype and --shape";
    }

    void eachMishapHasItsOwnMessage()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, message);
        const Scratch scratch;
        const QString path = scratch.write(QTest::currentDataTag(), bytes);
        const SourcePointer source = opened(path);
        QVERIFY(source->failure);
        QCOMPARE(source->failure->path(), path);
        VERIFY_CONTAINS(source->failure->cause(), message);
        QCOMPARE(source->isUnrecognised, path.endsWith(".bin"));
    }
};

TENSORSCOPE_SUITE(DiscoveryTest);

} // namespace tensorscope::testing

#include "DiscoveryTest.moc"
