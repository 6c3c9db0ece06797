#include "app/commands/RetryOnChange.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <QBuffer>
#include <QJsonArray>

namespace tensorscope::testing {
namespace {

QJsonObject firstPairOf(const CommandResult& result)
{
    return result.json()["tensors"].toArray().first().toObject();
}

} // namespace

class CompareCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void aToleranceDecidesTheExit()
    {
        const QStringList words{"diff", fixture("cases/torch/diff-bf16/model.pt"),
                                fixture("cases/torch/diff-bf16/model.safetensors")};
        QCOMPARE(command(words).status, FoundSomething);
        // Rounding to bfloat16 errs by at most 2^-8 of a value.
        QCOMPARE(command(words + QStringList{"--rtol", "0.004"}).status, Done);
        QCOMPARE(command(words + QStringList{"--rtol", "0.001"}).status, FoundSomething);
        QCOMPARE(command(words + QStringList{"--rtol=-1"}).status, Failed);
    }

    void twoStepsOfAFolderAreRankedByHowUnusualTheirChangeIs()
    {
        const QString run = fixture("cases/health/spike");
        const CommandResult result =
            command({"diff", run, run, "--step-a=600", "--step-b=800", "--unusual", "--json"});
        QCOMPARE(firstPairOf(result)["name"].toString(), "5.weight");
        QVERIFY(firstPairOf(result)["unusual"].toDouble() > 20);
        VERIFY_CONTAINS(command({"diff", run, run, "--step-a=601"}).err, "there is no step 601");
    }

    void aFileIsPairedWithItsPartOfAFolder()
    {
        const CommandResult result = command(
            {"diff", demoPath("toys_fast/model_002400.npy"), demoPath("toys_fast"), "--part-b=model"});
        QCOMPARE(result.status, Done);
    }

    void twoLoggedImagesCompare()
    {
        const QString log = demoPath("summaries/toys_fast");
        const CommandResult result =
            command({"diff", log, log, "--name=rgb/image/0", "--step-a=0", "--json"});
        QCOMPARE(firstPairOf(result)["status"].toString(), "changed");
        QCOMPARE(firstPairOf(result)["dtype_a"].toString(), "uint8");
    }

    void rawDumpsMayEachHaveADtype()
    {
        const Scratch scratch;
        const CommandResult result = command({"diff", scratch.write("a.bin", QByteArray("\x03\x04", 2)),
                                              scratch.write("b.bin", QByteArray("\x03\x00\x05\x00", 4)),
                                              "--dtype=uint8", "--dtype-b=uint16", "--json"});
        QCOMPARE(firstPairOf(result)["rel_l2"].toDouble(), 0.2);
    }

    void theDataBehindTheFiguresIsWritten()
    {
        const Scratch scratch;
        const QString run = fixture("cases/health/spike");
        command({"drift", run, "-o", scratch.path("drift.csv")});
        VERIFY_CONTAINS(QString(contentsOf(scratch.path("drift.csv"))), "\n5.weight,600,800,3.57647");
        command({"drift", run, "-o", scratch.path("drift.npy")});
        VERIFY_CONTAINS(command({"ls", scratch.path("drift.npy")}).out, "[10, 5]");

        command({"diff", run, run, "--step-a=600", "--step-b=800", "-o", scratch.path("table.csv")});
        QVERIFY(contentsOf(scratch.path("table.csv")).split('\n').at(1).startsWith("5.weight,changed,"));
        command({"diff", run, run, "--step-a=600", "--step-b=800", "-o", scratch.path("change.npy")});
        VERIFY_CONTAINS(command({"ls", scratch.path("change.npy")}).out, "[24, 24]");
    }

    void aRewriteStartsTheCommandAgainWithANotice()
    {
        QBuffer out;
        QBuffer err;
        err.open(QIODevice::WriteOnly);
        Console console(out, err);
        int readings = 0;
        const auto work = [&] {
            if (++readings == 1)
                throw Error("the file changed", fixture("cases/health/spike.json"), Error::Kind::Changed);
            return FoundSomething;
        };
        QCOMPARE(retryOnChange(console, work), FoundSomething);
        VERIFY_CONTAINS(QString(err.data()), "the file changed; starting again");
    }
};

TENSORSCOPE_SUITE(CompareCommandsTest);

} // namespace tensorscope::testing

#include "CompareCommandsTest.moc"
