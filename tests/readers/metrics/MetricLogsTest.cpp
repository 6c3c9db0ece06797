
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
        QTest::newRow("spaces in cells")
            << "step\tloss\tacc\tnote\n10\t0.5\t\tfold 1 of 5\n20\tnan\t0.25\tfold 2 of 5\n";
        QTest::newRow("commas in cells") << "step;loss;acc;note\n10;0.5;;a,1,2,3\n20;nan;0.25;b,4,5,6\n";
        QTest::newRow("colours")
            << "\x1b[1mstep,loss,acc\x1b[0m\n10,\x1b[1;32m0.5\x1b[0m,\n20,nan,0.25\x1b[K\n";
        QTest::newRow("two step columns") << "step,iter,loss,acc\n10,,0.5,\n,20,nan,0.25\n";
        QTest::newRow("two step keys") << "{\"step\": 10, \"loss\": \"\\u001b[32m0.5\\u001b[0m\"}"
                                          "\n"
                                          R"({"global_step": 20, "loss": NaN, "acc": 0.25})";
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

    void strayBytesCostNoNumber()
    {
        const Scratch scratch;
        const QString expected = QString("co\ufffdt 1:0.5 2:0.25");
        QCOMPARE(curvesAndProblems(scratch.write("a", "step,co\xfbt,note\n1,0.5,\xff\n2,0.25,\xe9\n")),
                 expected);
        QCOMPARE(curvesAndProblems(scratch.write("b", "{\"step\": 1, \"co\xfbt\": 0.5, \"note\": \"\xff\"}\n"
                                                      "{\"step\": 2, \"co\xfbt\": 0.25}\n")),
                 expected);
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

    void datesAreTimes_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("ISO") << QByteArray("timestamp,step,loss\n2024-03-01T10:00:00.25Z,1,2\n");
        QTest::newRow("Python") << QByteArray("step\tloss\tdate\n1\t2\t2024-03-01 11:00:00.250000+01:00\n");
        QTest::newRow("two columns") << QByteArray("Date,Time,step,loss\n2024/03/01,10:00:00.250 UTC,1,2\n");
        QTest::newRow("milliseconds") << QByteArray("timestamp,step,loss\n1709287200250,1,2\n");
        QTest::newRow("JSON") << QByteArray(
            "{\"time\": \"2024-03-01T10:00:00.25Z\", \"step\": 1, \"loss\": 2}\n");
    }

    void datesAreTimes()
    {
        QFETCH(QByteArray, text);
        const Scratch scratch;
        // As datetime.fromisoformat("2024-03-01T10:00:00.25+00:00").timestamp() gives it.
        QVERIFY(opened(scratch.write("a", text))->runs.at(0)->scalars.at("loss").wallTimeAt(0)
                == 1709287200.25);
    }

    void anAmbiguousDateIsNamed()
    {
        const Scratch scratch;
        VERIFY_CONTAINS(curvesAndProblems(scratch.write("a", "date,step,loss\n01/02/2024 10:00,1,2\n")),
                        "\"01/02/2024 10:00\"");
    }

    void aSummaryRowIsNoPoint()
    {
        const Scratch scratch;
        for (const char* text :
             {"step,loss\n0,2\n1,1\nTotal,3\n", "note,step,loss\na,0,2\nb,1,1\nMean,,1.5\n",
              ",loss\n0,2\n1,1\nsum,3\n", "note,loss\nmean,2\nmax,1\nGrand Total,3\n"}) {
            const SourcePointer source = opened(scratch.write("a", text));
            QCOMPARE(curvesOf(*source->runs.at(0)), "loss 0:2 1:1");
            VERIFY_CONTAINS(messagesOf(source->problems), "line 4 was left out");
        }
    }

    void aStepMayFirstAppearLate()
    {
        const Scratch scratch;
        const QByteArray warmUp = QByteArray("{\"epoch\": 1, \"warm\": 1}\n").repeated(300);
        const RunPointer run =
            opened(scratch.write("a", warmUp + "{\"epoch\": 2, \"step\": 10, \"loss\": 2}\n"))->runs.at(0);
        QCOMPARE(run->scalars.at("loss").stepAt(0), 10);
        QCOMPARE(run->scalars.at("loss").unit(), StepUnit::Iterations);
        QCOMPARE(run->scalars.at("warm").size(), 300U);
        QCOMPARE(run->scalars.at("warm").unit(), StepUnit::Epochs);
        QVERIFY(!run->scalars.contains("step"));
    }

    void stepsCountOnAcrossEpochs_data()
    {
        QTest::addColumn<QString>("rows");
        QTest::addColumn<QString>("steps");
        const auto add = [](const char* name, const char* rows, const char* steps) {
            QTest::newRow(name) << rows << steps;
        };
        add("from 0", "0,0,1 0,1,1 1,0,1 1,1,1 2,0,1", "0 1 2 3 4");
        add("from 1", "1,1,1 1,2,1 2,1,1 2,2,1", "1 2 3 4");
        add("every tenth", "0,9,1 0,19,1 1,9,1 1,19,1", "9 19 29 39");
        add("the last batch too", "0,0,1 0,50,1 0,100,1 0,119,1 1,0,1", "0 50 100 119 120");
        add("once in each epoch", "1,100,1 2,100,1 3,100,1", "100 200 300");
        add("with the total beside it", "0,0,1,,0 0,50,1,,50 1,0,1,,77 1,50,1,,127", "0 50 77 127");
        add("resumed", "0,0,1 0,1,1 1,0,1 1,1,1 2,0,1 1,0,1 1,1,1 2,0,1", "0 1 2 3 4 2 3 4");
        add("already counted on", "0,0,1 0,5,1 1,5,1 1,10,1", "0 5 5 10");
        add("counted on, and resumed", "0,10,1 1,20,1 2,30,1 1,20,1 2,30,1", "10 20 30 20 30");
        add("validation counts epochs", "0,100,1 1,1,,1 1,200,1 2,2,,1 2,300,1", "100 200 300");
    }

    void stepsCountOnAcrossEpochs()
    {
        QFETCH(QString, rows);
        const Scratch scratch;
        const QByteArray text = "epoch,step,loss,val,iter\n" + rows.replace(' ', '\n').toUtf8() + '\n';
        const Series loss = opened(scratch.write("a", text))->runs.at(0)->scalars.at("loss");
        QStringList steps;
        for (std::size_t position = 0; position < loss.size(); ++position)
            steps << QString::number(loss.stepAt(position));
        QTEST(steps.join(' '), "steps");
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
