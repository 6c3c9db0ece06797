#include "CurveLogs.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/export/Latex.h"

#include <QJsonArray>

namespace tensorscope::testing {

class SweepCommandTest : public QObject {
    Q_OBJECT

    static CommandResult plot(const QStringList& flags)
    {
        return command(QStringList{"plot", fixture("runs/trainer-sweep")} + flags);
    }

private slots:
    void theGroupsOfATrainerSweepAreNumpys()
    {
        const CommandResult result = plot({"--table", "--group=learning_rate", "--tag=eval/loss", "--json"});
        QVERIFY2(result.status == Done && result.err.isEmpty(), qPrintable(result.err));
        const QJsonArray rows = result.json()["rows"].toArray();
        QCOMPARE(rows.size(), 2);
        const QJsonValue row = rows.at(1);
        QCOMPARE(row["name"], "learning_rate=0.02");
        QCOMPARE(row["runs"].toArray(), QJsonArray({"lr0.02-seed1", "lr0.02-seed2"}));
        QCOMPARE(row["hparams"]["max_steps"], 40);
        QVERIFY(row["hparams"]["seed"].isUndefined());
        QCOMPARE(row["values"]["eval/loss"]["best"]["mean"].toDouble(), 0.9049239754676819);
        QCOMPARE(row["values"]["eval/loss"]["last"]["std"].toDouble(), 0.01759909094529998);

        const QJsonArray kept =
            plot({"--table", "--json", "--tag=eval/accuracy", "--where=seed == 1 and learning_rate < 0.01"})
                .json()["rows"]
                .toArray();
        QCOMPARE(kept.size(), 1);
        QCOMPARE(kept.at(0)["values"]["eval/accuracy"]["last"]["mean"], 0.5);
        QVERIFY(kept.at(0)["values"]["eval/accuracy"]["last"]["std"].isNull());
    }

    void theTableIsWrittenForPapersAndForPrograms()
    {
        const Scratch scratch;
        const auto written = [&](const QString& name, const QStringList& flags = {}) {
            const CommandResult result =
                plot(flags
                     + QStringList{"--table", "--group=learning_rate", "--tag=eval/loss", "--values=best",
                                   "-o", scratch.path(name)});
            return result.err + QString::fromUtf8(contentsOf(scratch.path(name)));
        };
        QCOMPARE(written("t.tex"),
                 "% Needs \\usepackage{booktabs}\n\\begin{tabular}{lrr}\n\\toprule\n"
                 "learning\\_rate & runs & eval/loss (min) \\\\\n\\midrule\n"
                 "0.005 & 2 & 1.059 $\\pm$ 0.023 \\\\\n"
                 "0.02 & 2 & \\textbf{\\boldmath 0.905 $\\pm$ 0.018} \\\\\n\\bottomrule\n\\end{tabular}\n");
        QCOMPARE(written("t.md", {"--decimals=2", "--sort=eval/loss"}),
                 "| learning_rate | runs | eval/loss (min) |\n| --- | ---: | ---: |\n"
                 "| 0.02 | 2 | **0.90 ± 0.02** |\n| 0.005 | 2 | 1.06 ± 0.02 |\n");
        // A second time, as its own table is no log that must be kept.
        for (int time = 0; time < 2; ++time)
            QVERIFY(written("t.csv").startsWith(
                "run,learning_rate,runs,eval/loss (min) mean,eval/loss (min) std\n"
                "learning_rate=0.005,0.005,2,1.0590287446975708,0.02346079034249"));
    }

    void aMeanOfFewerRunsSaysSo()
    {
        const Scratch scratch;
        writeSweep(scratch);
        writeRun(scratch, "d",
                 events::hparam("lr", 0.25) + scalarEvents("acc", 2, [](int step) { return step; }));
        VERIFY_CONTAINS(command({"plot", scratch.path("logs"), "--table", "--group=lr", "--tag=loss"}).out,
                        "10.0 ± 7.1 (n=2)");
    }

    void namesStayTextInLatex()
    {
        QCOMPARE(latexText("\\input{x} 50% a_b&c#$"), "\\textbackslash{}input\\{x\\} 50\\% a\\_b\\&c\\#\\$");
        QCOMPARE(latexText("[a]--^^41\nβ"), "{[}a]-{}-\\textasciicircum{}\\textasciicircum{}41 $\\beta$");
        QCOMPARE(latexText("-0.5 ± 3e-05"), "$-0.5$ $\\pm$ $3\\times10^{-5}$");
    }

    void scalarsDerivesAndFilters()
    {
        const Scratch scratch;
        const CommandResult result = command({"scalars", writeSweep(scratch), "--derive", "half={loss}/2",
                                              "--tag", "half", "--where", "lr > 0.3"});
        QCOMPARE(result.err, "");
        QVERIFY(result.out.startsWith("run,tag,step,wall_time,value\nc,half,0,1700000000,15\n"));
        QCOMPARE(result.out.count('\n'), 102);
    }

    void theDataOfABandCountsItsRunsWhereOneDropsOut()
    {
        const Scratch scratch;
        writeRun(scratch, "a", scalarEvents("loss", 2, [](int) { return 1; }));
        writeRun(scratch, "b", scalarEvents("loss", 1, [](int) { return 3; }));
        command({"plot", scratch.path("logs"), "--group=*", "--band=range", "-o", scratch.path("out.csv")});
        QCOMPARE(contentsOf(scratch.path("out.csv")),
                 "run,tag,step,wall_time,value,low,high,count\n*,loss,0,,2,1,3,2\n*,loss,1,,1,1,1,1\n");
    }

    void theChartsHaveTheirNamesAsTextAndTheirData()
    {
        const Scratch scratch;
        for (const char* view : {"--parallel", "--against=learning_rate"}) {
            QCOMPARE(
                plot({view, "--tag=eval/loss", "--label=lr0.02-seed1=<ours>", "-o", scratch.path("out.svg")})
                    .err,
                "");
            for (const char* text : {">learning_rate<", ">eval/loss (min)<", ">0.005<", ">&lt;ours&gt;<"})
                VERIFY_CONTAINS(QString::fromUtf8(contentsOf(scratch.path("out.svg"))), text);
        }
        for (int time = 0; time < 2; ++time)
            QCOMPARE(plot({"--parallel", "--tag=eval/accuracy", "-o", scratch.path("out.csv")}).err, "");
        const QString table = contentsOf(scratch.path("out.csv"));
        QVERIFY(table.startsWith("run,learning_rate,seed,eval/accuracy (max)\n"));
        VERIFY_CONTAINS(table, "\nlr0.005-seed1,0.005,1,0.5\n");
    }
};

TENSORSCOPE_SUITE(SweepCommandTest);

} // namespace tensorscope::testing

#include "SweepCommandTest.moc"
