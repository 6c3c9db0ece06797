
#include "support/Reading.h"
#include "support/Suite.h"

#include <QStringEncoder>

namespace tensorscope::testing {

class MetricLogsTest : public QObject {
    Q_OBJECT

    static QString curvesAndProblems(const QString& path)
    {
        const SourcePointer source = opened(path);
        return source->failure ? source->failure->cause()
                               : curvesOf(*source->runs.front()) + messagesOf(source->problems);
    }

private slots:
    void aHeaderMayEndTheFileAfterOtherNumbers()
    {
        const Scratch scratch;
        const QString path = scratch.write("log.csv", "1,2\nstep,loss\n");
        SourceReader reader(sourceSpecFor(path));
        QVERIFY(!reader.refresh({})->failure);
        scratch.append("log.csv", "3,0.5\n");
        QCOMPARE(curvesOf(*reader.refresh({})->runs.at(0)), "loss 3:0.5");
    }

    void aLogIsReadHoweverItWasSaved_data()
    {
        QTest::addColumn<QString>("text");
        QTest::newRow("plain") << "step,loss,acc\n10,0.5,\n20,nan,0.25\n";
        QTest::newRow("no last line end") << "step,loss,acc\r\n10,0.5,NA\r\n20,nan,0.25";
        QTest::newRow("still being written") << "step,loss,acc\n10,0.5,\n20,nan,0.25\n30,0.";
        QTest::newRow("decimal commas") << "Step;loss;acc\n10;0,5;\n;;\n20;NaN;0,25\n";
        QTest::newRow("quoted")
            << "\"STEP\",\"loss\",\"acc\"\n\"10\",\"0,5\",\"\"\n\"20\",\"nan\",\"0,25\"\n";
        QTest::newRow("spaces") << "  step  loss   acc\n    10   0.5     -\n    20   nan  0.25\n";
        QTest::newRow("title") << "Run 7 of 2024,,\n\nstep,loss,acc\n10,0.5,\n\n20,nan,0.25\n";
        QTest::newRow("resumed") << "step,loss\n10,0.5\nacc,step,loss\n0.25,20,nan\n";
        QTest::newRow("pandas") << ",step,loss,acc\n0,10.0,0.5,\n1,20.0,nan,0.25\n";
        QTest::newRow("text cells") << "step,note,loss,acc\n10,\"a,\n\"\"b\"\"\",0.5,\n20,c d,nan,0.25\n";
        QTest::newRow("tensors")
            << "step,loss,acc\n10,\"tensor(0.5, device='cuda:0')\",\n20,tensor(nan),0.25\n";
        QTest::newRow("lines") << R"({"Step": 10, "loss": 0.5, "ok": true})"
                                  "\n\n"
                                  R"({"Step": 20, "loss": "NaN", "acc": 0.25})"
                                  "\n{\"St";
        QTest::newRow("rows") << "[\n"
                                 R"({"step": 10, "loss": 0.5},)"
                                 "\n"
                                 R"({"step": 20, "loss": NaN, "acc": 0.25}])";
        QTest::newRow("columns") << R"({"step": [10, 20], "loss": [0.5, NaN], "acc": [null, 0.25]})";
    }

    void aLogIsReadHoweverItWasSaved()
    {
        QFETCH(QString, text);
        const Scratch scratch;
        const QString expected = "acc 20:0.25; loss 10:0.5 20:nan";
        QCOMPARE(curvesAndProblems(scratch.write("plain", text.toUtf8())), expected);
        for (const auto encoding :
             {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
            const QByteArray bytes = QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text);
            QCOMPARE(curvesAndProblems(scratch.write("marked", bytes)), expected);
        }
    }

    void aBadLineIsNamedAndTheRestKept()
    {
        const Scratch scratch;
        const QString table =
            curvesAndProblems(scratch.write("a", "step,loss\n1,0.5\n2,oops\n3,0,25\n4,1\n5,2\n"));
        VERIFY_CONTAINS(table, "loss 1:0.5 4:1 5:2");
        VERIFY_CONTAINS(table, "line 3: \"oops\" is not a number");
        VERIFY_CONTAINS(table, "line 4 was left out");
        const QString lines =
            curvesAndProblems(scratch.write("b", "{\"a\": {\"b\": 1}}\n{\"a\"\n{\"a\": {\"b\": 2}}\n"));
        VERIFY_CONTAINS(lines, "a/b 0:1 1:2");
        VERIFY_CONTAINS(lines, "line 2 was left out");
    }

    void epochsAndTimesAreKnownByName()
    {
        const Scratch scratch;
        const Series loss = opened(scratch.write("a", "epoch,wall_time,loss\n3,1700000000.5,1\n"))
                                ->runs.front()
                                ->scalars.at("loss");
        QCOMPARE(loss.unit(), StepUnit::Epochs);
        QCOMPARE(loss.wallTimeAt(0), 1700000000.5);
    }

    void filesThatShareATagAreKeptApart()
    {
        const Scratch scratch;
        scratch.write("train.csv", "step,loss,lr\n1,2,3\n");
        scratch.write("val.csv", "step,loss\n1,4\n");
        QCOMPARE(curvesAndProblems(scratch.path()), "lr 1:3; train/loss 1:2; val/loss 1:4");
    }

    void aLongLogLosesNoLineBetweenBlocks()
    {
        const Scratch scratch;
        const QByteArray rows =
            QByteArray("0.123456789012345,a note that makes the row longer\r\n").repeated(50'000);
        const SourcePointer source = opened(scratch.write("a", "loss,note\r\n" + rows));
        QCOMPARE(messagesOf(source->problems), "");
        QCOMPARE(source->runs.front()->scalars.at("loss").size(), 50'000U);
    }
};

TENSORSCOPE_SUITE(MetricLogsTest);

} // namespace tensorscope::testing

#include "MetricLogsTest.moc"
