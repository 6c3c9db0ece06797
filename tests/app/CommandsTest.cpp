#include "app/commands/Commands.h"

#include "support/Driver.h"
#include "support/EventWriter.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <QJsonArray>
#include <QXmlStreamReader>

namespace tensorscope::testing {

class CommandsTest : public QObject {
    Q_OBJECT

private slots:
    void aBadFileExitsWithTwoAndIsNamed_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        QTest::newRow("missing") << QByteArray() << "no such file";
        QTest::newRow("empty") << QByteArray("") << "empty";
        QTest::newRow("unknown") << QByteArray(64, '\xf3') << "--dtype";
        QTest::newRow("cut") << contentsOf(fixture("cases/dumps/npy-nan-inf/values.npy")).left(200)
                             << "truncated";
    }

    void aBadFileExitsWithTwoAndIsNamed()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, cause);
        const Scratch scratch;
        const CommandResult result = command(
            {"ls", bytes.isNull() ? scratch.path("x.dat") : scratch.write("x.dat", bytes), "--stats"});
        QCOMPARE(result.status, Failed);
        VERIFY_CONTAINS(result.err, "x.dat");
        VERIFY_CONTAINS(result.err, cause);
    }

    void aFolderStandsForItsLatestStep()
    {
        const QJsonObject first =
            command({"ls", demoPath("toys_fast"), "--json"}).json().value("tensors")[0].toObject();
        QCOMPARE(first["name"].toString(), "model_fine/0");
        QCOMPARE(first["step"].toInt(), 2400);
        QCOMPARE(command({"dump", demoPath(), "model_fine/1", "--run", "toys_fast", "--step", "600"}).out,
                 command({"dump", demoPath("toys_fast/model_fine_000600.npy"), "1"}).out);
        QCOMPARE(command({"layers", demoPath("toys_fast"), "--json"}).json().value("total").toInt(), 24420);
    }

    void whatIsAmbiguousOrUnknownSaysHowToGoOn()
    {
        VERIFY_CONTAINS(command({"layers", demoPath()}).err, "pick one with --run");
        VERIFY_CONTAINS(command({"dump", demoPath("toys_fast"), "model_fine/0", "--step", "601"}).err,
                        "0, 600, 1200");
        VERIFY_CONTAINS(command({"scalars", demoPath(), "--tag", "los"}).err, "nearest: \"loss\"");
        VERIFY_CONTAINS(command({"ls", demoPath(), "--stat"}).err, "\"--stats\"");
        VERIFY_CONTAINS(command({"dump", demoPath()}).err, "PATH NAME");
    }

    void dumpPrintsExactValuesInBrackets()
    {
        const CommandResult result =
            command({"dump", fixture("cases/dumps/npy-nan-inf/values.npy"), "values", "--slice", ":2,:2"});
        QCOMPARE(result.out, "[[0.62948555, 1.6192784],\n [1.2433717, nan]]\n");
    }

    void aTagNeverBecomesAFormulaOrMarkup()
    {
        const Scratch scratch;
        const QByteArray tag = "=<b>1,\"2\"</b>";
        scratch.write("logs/events.out.tfevents.1.host", events::fileHeader()
                                                             + events::scalar(tag, 3, 0.1F, 5)
                                                             + events::tensor("<i>\x01", 3, {2}, {1, 2}));
        QCOMPARE(command({"scalars", scratch.path("logs")}).out,
                 "run,tag,step,wall_time,value\n.,\"'=<b>1,\"\"2\"\"</b>\",3,5,0.1\n");
        QCOMPARE(command({"ls", scratch.path("logs"), "--json"}).json().value("series")[0]["tag"].toString(),
                 tag);

        QCOMPARE(command({"heatmap", scratch.path("logs"), "<i>\x01", "-o", scratch.path("a.svg")}).status,
                 Done);
        QXmlStreamReader svg(contentsOf(scratch.path("a.svg")));
        QString words;
        while (!svg.atEnd())
            words += svg.readNext() == QXmlStreamReader::Characters ? svg.text() : QStringView();
        QVERIFY2(!svg.hasError(), qPrintable(svg.errorString()));
        VERIFY_CONTAINS(words, "<i>");
    }

    void everyCommandExplainsItself()
    {
        for (const std::unique_ptr<Command>& each : allCommands()) {
            const CommandResult help = command({each->info().name, "--help"});
            QCOMPARE(help.status, Done);
            VERIFY_CONTAINS(help.out, "Example:\n  tensorscope " + each->info().name);
        }
    }

    void theCaptureModuleIsPrintedAsItIs()
    {
        QCOMPARE(command({"capture-module"}).out.toUtf8(),
                 contentsOf(fixture("../../resources/python/tensorscope_capture.py")));
    }
};

TENSORSCOPE_SUITE(CommandsTest);

} // namespace tensorscope::testing

#include "CommandsTest.moc"
