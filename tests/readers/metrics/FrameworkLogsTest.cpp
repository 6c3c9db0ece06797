#include "support/Reading.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class FrameworkLogsTest : public QObject {
    Q_OBJECT

    /// The curves, and each other series' tensors.
    static QString contentsOfLog(const Source& source)
    {
        QString text = curvesOf(*source.runs.at(0));
        for (const auto& [tag, series] : source.runs[0]->logged) {
            for (std::size_t position = 0; position < series->points.size(); ++position)
                text += QString(" | %1@%2 %3")
                            .arg(tag)
                            .arg(series->points[position].step)
                            .arg(described(series->load(position).at(0)));
        }
        return text + messagesOf(source.problems);
    }

private slots:
    void aLogGivesTheStepsAndValuesThatItsWriterMeant_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("contents");
        const auto row = [](const char* about, const QString& name, const QByteArray& text,
                            const QString& contents) { QTest::newRow(about) << name << text << contents; };
        row("lists that change their length", "log.jsonl",
            "{\"step\": 1, \"a\": [1, 2]}\n{\"step\": 2, \"a\": []}\n{\"step\": 3, \"a\": [3]}\n",
            " | a@1 float64 [2] 1 2 | a@3 float64 [1] 3");
        row("a matrix", "log.jsonl", "{\"step\": 1, \"a\": [[1, 2], [3, 4]], \"b\": true, \"c\": [\"x\"]}\n",
            " | a@1 float64 [2, 2] 1 2 3 4");
        row("boxes in JSON", "log.jsonl",
            "{\"step\": 1, \"a\": \"tensor(0.5, device='cuda:0')\", \"b\": \"tensor([0.25])\"}\n",
            "a 1:0.5; b 1:0.25");
        row("boxes and lists in CSV, with no last line end", "log.csv",
            "step,a,b,c\n1,np.float16(0.5),\"[np.float32(1), np.float32(2)]\",[0.1]\n"
            "2,\"tf.Tensor(0.25, shape=(), dtype=float32)\",[3. 4.],[0.2]",
            "a 1:0.5 2:0.25; b/0 1:1 2:3; b/1 1:2 2:4; c 1:0.1 2:0.2");
        row("a nested history after a setting", "history.json",
            R"({"epochs": 2, "train": {"loss": [2, 1]}, "val": {"loss": [3, 2]}})",
            "train/loss 0:2 1:1; val/loss 0:3 1:2");
        row("batches beside epochs", "history.json",
            R"({"step": [5, 10], "loss": [2, 1], "batch": [6, 5, 4]})", "batch 0:6 1:5 2:4; loss 5:2 10:1");
        row("pandas's rows, in its order of text", "history.json", R"({"loss": {"10": 1, "2": 3, "9": 2}})",
            "loss 2:3 9:2 10:1");
        row("Ray's table, where nothing counts timesteps", "progress.csv",
            "loss,step,timesteps_total,training_iteration,pid,config/lr\n2,7,0,1,40,0.1\n1,9,0,2,40,0.1\n",
            "loss 1:2 2:1; step 1:7 2:9");
        const QByteArray resumed = "{}\n{\"mode\": \"train\", \"epoch\": 3, \"iter\": 5, \"loss\": 3}\n"
                                   "{\"mode\": \"train\", \"epoch\": 3, \"iter\": 10, \"loss\": 2}\n"
                                   "{\"mode\": \"val\", \"epoch\": 3, \"iter\": 2, \"loss\": 4}\n";
        row("MMCV in its first epoch after resuming", "1.log.json", resumed,
            "epoch 25:3 30:3; loss 25:3 30:2; val/loss 30:4");
        row("MMCV in its second", "1.log.json",
            resumed + "{\"mode\": \"train\", \"epoch\": 4, \"iter\": 5, \"loss\": 1}\n",
            "epoch 25:3 30:3 35:4; loss 25:3 30:2 35:1; val/loss 30:4");
        row("a monitor with a further column, saved by a spreadsheet", "monitor.csv",
            "#{\"t_start\": 1700000000, \"env_id\": "
            "\"a\"}\r\nr;l;t;step\r\n1,5;10;0,1;3\r\n\r\n2,5;20;0,2;4\r\n",
            "l 10:10 30:20; r 10:1.5 30:2.5; step 10:3 30:4");
        row("a monitor with its columns moved, a title and a missing return", "0.monitor.csv",
            "sep=,\n#{\"t_start\": 1700000000}\nt,r,l\n0.1,,10\n0.2,2.5,20\n", "l 10:10 30:20; r 30:2.5");
        row("Sacred's boxed values", "metrics.json",
            R"({"a": {"steps": [5], "timestamps": ["2024-01-01T00:00:00"], "values": [{"py/object": "numpy.float32", "value": 0.5}]}})",
            "a 5:0.5");
    }

    void aLogGivesTheStepsAndValuesThatItsWriterMeant()
    {
        QFETCH(QString, name);
        QFETCH(QByteArray, text);
        const Scratch scratch;
        QTEST(contentsOfLog(*opened(scratch.write(name, text))), "contents");
        QTEST(contentsOfLog(*opened(scratch.path())), "contents");
    }

    void sacredsTimesAreInUtc()
    {
        const Scratch scratch;
        const SourcePointer source = opened(scratch.write(
            "metrics.json",
            R"({"a": {"steps": [5], "timestamps": ["2024-01-01T00:00:00.500000"], "values": [1]}})"));
        QCOMPARE(source->runs.at(0)->scalars.at("a").wallTimeAt(0), 1704067200.5);
    }
};

TENSORSCOPE_SUITE(FrameworkLogsTest);

} // namespace tensorscope::testing

#include "FrameworkLogsTest.moc"
