#include "support/Reading.h"
#include "support/Suite.h"
#include "support/WandbWriter.h"

#include <QFile>

#include <random>

namespace tensorscope::testing {

class WandbTest : public QObject {
    Q_OBJECT

    static QString runFile(const QString& id, const QString& time = "120000")
    {
        return QString("wandb/run-20260101_%1-%2/run-%2.wandb").arg(time, id);
    }

    static QByteArray training(const QByteArray& id, const records::Items& config,
                               const QByteArray& tag = "loss")
    {
        return records::file({records::run(id, "run " + id, config), records::row(1, {{tag, "2"}})});
    }

private slots:
    void aGrowingFileGivesEachPointOnce()
    {
        std::mt19937 random(7);
        QByteArrayList written{records::run("a", "live")};
        QString expected = "loss";
        for (int step = 0; step < 60; ++step) {
            written << records::row(step, {{"loss", QByteArray::number(step)}})
                    << events::field(
                           13,
                           events::field(
                               3, QByteArray(qsizetype(random() % (step % 20 == 0 ? 70'000 : 900)), 'x')));
            expected += QString(" %1:%1").arg(step);
        }
        const QByteArray whole = records::file(written);
        const Scratch scratch;
        scratch.write(runFile("a"), {});
        SourceReader reader(sourceSpecFor(scratch.path()));
        QCOMPARE(outlineOf(*reader.refresh({})), "a()");
        for (qsizetype size = 0; size < whole.size();) {
            const QByteArray more = whole.mid(size, qsizetype(7 + random() % 9000));
            scratch.append(runFile("a"), more);
            size += more.size();
            const SourcePointer source = reader.refresh({});
            QCOMPARE(messagesOf(source->problems), "");
            QVERIFY(expected.startsWith(curvesOf(*source->runs.at(0))));
        }
        QCOMPARE(outlineOf(*reader.refresh({})) + curvesOf(*reader.refresh({})->runs.at(0)),
                 "live()" + expected);

        scratch.write(runFile("a"), training("a", {}));
        QCOMPARE(curvesOf(*reader.refresh({})->runs.at(0)), "loss 1:2");
    }

    void linksAndDebugLogsAddNothing()
    {
        const Scratch scratch;
        const QString folder = folderOf(runFile("a"));
        scratch.write(runFile("a"), training("a", {}));
        const QByteArray debug = "{\"pid\": 1, \"step\": 1}\n{\"pid\": 1, \"step\": 2}\n";
        scratch.write("wandb/debug-internal.log", debug);
        scratch.write(folder + "/logs/debug-core.log", debug);
        scratch.write(folder + "/files/output.log", "step 1 acc 1\nstep 2 acc 2\nstep 3 acc 3\n");
        scratch.write(folder + "/files/config.yaml", "lr: {value: 1}\n");
        scratch.write(folder + "/files/step_5.safetensors", smallModel());
        QVERIFY(QFile::link(fileNameOf(folder), scratch.path("wandb/latest-run")));
        QVERIFY(QFile::link("nowhere", scratch.path(folder + "/logs/debug.log")));
        for (const QString& path : QStringList{".", "wandb", "wandb/latest-run", folder}) {
            const SourcePointer source = opened(scratch.path(path));
            QCOMPARE(outlineOf(*source) + curvesOf(*source->runs.at(0)), "run a(checkpoint@5)loss 1:2");
            QVERIFY(source->runs[0]->hparams.empty() && source->problems.empty());
        }
    }

    void aRunTakesTheFolderThatItNames()
    {
        const Scratch scratch;
        scratch.write(runFile("a"), training("a", {{"output_dir", "\"./out/a\""}}, "train/loss"));
        scratch.write(runFile("b"),
                      training("b", {{"trainer", "{\"save_dir\": \"/scratch/ada/project/out/b\"}"}}));
        scratch.write("out/a/checkpoint-1/model.safetensors", smallModel());
        scratch.write("out/a/checkpoint-1/trainer_state.json",
                      R"({"log_history": [{"step": 1, "loss": 2, "extra": 3}]})");
        scratch.write("out/b/checkpoints/step_7.safetensors", smallModel());
        const SourcePointer source = opened(scratch.path());
        QCOMPARE(outlineOf(*source), "run a(model@1) run b(checkpoint@7)");
        QCOMPARE(curvesOf(*source->runs.at(0)), "extra 1:3; train/loss 1:2");
    }

    void aFolderThatTwoRunsNameGoesWithBoth()
    {
        const Scratch scratch;
        for (const QByteArray id : {"a", "b"})
            scratch.write(runFile(id), training(id, {{"out_dir", "\"out\""}}));
        scratch.write(runFile("c"), training("c", {}));
        scratch.write("out/step_7.safetensors", smallModel());
        const SourcePointer source = opened(scratch.path());
        QCOMPARE(outlineOf(*source), "out(checkpoint@7) run a() run b() run c()");
        QCOMPARE(source->runs.front()->curveRuns, QStringList({"run a", "run b"}));
    }

    void onlyAnOutputIsTakenAndByTheRunThatNamesItBest()
    {
        const Scratch scratch;
        scratch.write(runFile("a"),
                      training("a", {{"out_dir", "\"all\""}, {"teacher", "{\"ckpt_dir\": \"big\"}"}}));
        scratch.write(runFile("b"), training("b", {{"out_dir", "\"all/b\""}}));
        scratch.write(runFile("c"), training("c", {{"out_dir", "\"c\""}}));
        for (const char* file : {"all/b/x", "big/y", "c/best/p", "c/last/q"})
            scratch.write(file + QString(".safetensors"), smallModel());
        QCOMPARE(outlineOf(*opened(scratch.path())), "big(y) run a() run b(x) run c(p q)");
    }

    void secretsInValuesAreHidden()
    {
        const Scratch scratch;
        scratch.write(runFile("a"), training("a", {{"db", "\"postgresql://ada:pw@db/x\""},
                                                   {"tools", "[{\"api_key\": \"k1\"}]"},
                                                   {"argv", "\"--t hf_" + QByteArray(34, 'k') + "\""}}));
        QStringList values;
        const RunPointer run = opened(scratch.path())->runs.at(0);
        for (const auto& [name, value] : run->hparams)
            values << propertyText(value);
        QCOMPARE(values, QStringList({"--t <hidden>", "postgresql://ada:<hidden>@db/x",
                                      "[{\"api_key\":\"<hidden>\"}]"}));
    }

    void systemMetricsCountOnWhenARunIsResumed()
    {
        const Scratch scratch;
        const QByteArray stats = events::field(7, records::items(3, {{"network", "{\"sent\": 5}"}}));
        scratch.write(runFile("a", "120000"), records::file({stats, stats}));
        scratch.write(runFile("a", "130000"), records::file({stats}));
        scratch.write("backup/" + runFile("a", "130000"), records::file({stats}));
        QCOMPARE(curvesOf(*opened(scratch.path())->runs.at(0)), "system/network.sent 0:5 1:5 2:5");
    }

    void theSummaryAndTheConsoleAreText()
    {
        const Scratch scratch;
        const auto output = [](const QByteArray& text) { return events::field(13, events::field(3, text)); };
        scratch.write(
            runFile("a"),
            records::file({records::row(0, {{"loss", "2"}}), output("10%\r"), output("20%\n# do"),
                           output("ne"), events::field(3, records::items(1, {{"test/score", "0.5"}}))}));
        const RunPointer run = opened(scratch.path())->runs.at(0);
        QCOMPARE(described(run->logged.at("wandb/summary")->load(0).at(0)),
                 "string [2, 2] loss 2 test/score 0.5");
        QCOMPARE(run->logged.at("wandb/console")->load(0).at(0).readStrings().at(0), "20%\n# done\n");
        QCOMPARE(curvesOf(*run), "loss 0:2");
    }

    void aPictureThatIsMissingOrElsewhereCostsNoCurve()
    {
        const Scratch scratch;
        scratch.write(runFile("a"),
                      records::file({records::row(
                          0, {{"loss", "2"},
                              {"gone", R"({"_type": "image-file", "path": "media/a.png", "width": 3})"},
                              {"outside", R"({"_type": "image-file", "path": "../../a.png"})"}})}));
        scratch.write("wandb/a.png", contentsOf(fixture("baselines/page-curves-dark.png")));
        const RunPointer run = opened(scratch.path())->runs.at(0);
        QCOMPARE(curvesOf(*run), "loss 0:2");
        VERIFY_CONTAINS(errorOf([&] { run->logged.at("gone")->load(0); }), "files/media/a.png");
        VERIFY_CONTAINS(errorOf([&] { run->logged.at("outside")->load(0); }), "../../a.png");
    }

    void aRunWithoutItsLogSaysSo()
    {
        const Scratch scratch;
        scratch.write("wandb/run-20260101_120000-a/logs/debug-internal.log",
                      "{\"pid\": 1, \"step\": 1}\n{\"pid\": 1, \"step\": 2}\n");
        VERIFY_CONTAINS(errorOf([&] { readSource(sourceSpecFor(scratch.path())); }),
                        ".wandb file, which holds the curves, is missing");
    }
};

TENSORSCOPE_SUITE(WandbTest);

} // namespace tensorscope::testing

#include "WandbTest.moc"
