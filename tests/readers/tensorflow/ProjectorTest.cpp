#include "readers/containers/text/TextFile.h"
#include "readers/formats/tensorflow/projector/EmbeddingFiles.h"
#include "support/EventWriter.h"
#include "support/Reading.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class ProjectorTest : public QObject {
    Q_OBJECT

    static QString textOf(const RowLabels& labels)
    {
        QStringList columns;
        for (qsizetype column = 0; column < labels.names.size(); ++column)
            columns << labels.names[column] + ':' + labels.columns[column].join('|');
        return columns.join(' ');
    }

    static QString stepsOf(const Source& source, const QString& tag)
    {
        QStringList steps;
        for (const LoggedPoint& point : source.runs.front()->logged.at(tag)->points)
            steps << QString::number(point.step);
        return steps.join(',');
    }

private slots:
    void pyTorchsEmbeddingsAreOneTagOfTheirRun()
    {
        const SourcePointer source = opened(fixture("matrices/logs"));
        QCOMPARE(outlineOf(*source), ".()");
        QCOMPARE(messagesOf(source->problems), "");
        QCOMPARE(stepsOf(*source, "features"), "0,20,100");
        const Run& run = *source->runs.front();
        QCOMPARE(run.logged.at("features")->load(1).front().shape(), (Shape{120, 8}));
        const RowLabels labels = embeddingAt(run, "features", 20)->labels(120);
        QCOMPARE(labels.names, (QStringList{"name", "digit", "ink"}));
        QCOMPARE(labels.columns[0][13], "three #13");
    }

    void aResumedTrainingKeepsItsEarlierSteps()
    {
        const Scratch scratch;
        const auto entry = [&](const QByteArray& step) {
            scratch.write("logs/" + step + "/val%2fx/tensors.tsv", "1\t2\n3\t" + step.right(1) + '\n');
            return "embeddings {\n tensor_name: \"val/x:" + step + "\"\n tensor_path: \"" + step
                 + "/val%2fx/tensors.tsv\"\n}\n";
        };
        scratch.write("logs/projector_config.pbtxt", entry("00001"));
        SourceReader reader(sourceSpecFor(scratch.path("logs")));
        const SourcePointer first = reader.refresh({});
        scratch.write("logs/projector_config.pbtxt", entry("00002") + entry("00003"));
        SourcePointer later;
        const auto isFollowed = [&] {
            const SourcePointer fresh = reader.refresh({});
            later = fresh ? fresh : later;
            return later && stepsOf(*later, "val/x") == "1,2,3";
        };
        QTRY_VERIFY(isFollowed());
        QCOMPARE(described(later->runs.front()->logged.at("val/x")->load(0).front()), "int64 [2, 2] 1 2 3 1");
    }

    void aVariableHasAStepForEachCheckpoint()
    {
        const Scratch scratch;
        const QString folder = scratch.copy(fixture("cases/tf/steps"), "run");
        scratch.write("run/words.tsv", "a\nb\nc\nd\ne\nf\n");
        scratch.write("run/projector_config.pbtxt",
                      "embeddings { tensor_name: 'dense/kernel:0' metadata_path: '/home/me/run/words.tsv' }");
        const SourcePointer source = opened(folder);
        QCOMPARE(stepsOf(*source, "projector/dense/kernel"), "9,100,1000");
        const Run& run = *source->runs.front();
        QCOMPARE(described(run.logged.at("projector/dense/kernel")->load(1).front()),
                 described(*run.mainPart()->nearest(100).catalog(), "dense/kernel"));
        QCOMPARE(textOf(embeddingAt(run, "projector/dense/kernel", {})->labels(6)), "label:a|b|c|d|e|f");
    }

    void bareFloatsTakeTheirShapeFromTheConfiguration()
    {
        const Scratch scratch;
        scratch.write("logs/w.bytes", events::packed<float>({1, 2, 3, 4, 5, 6}));
        scratch.write(
            "logs/projector_config.pbtxt",
            "embeddings { tensor_name: 'w' tensor_path: 'w.bytes' tensor_shape: 3 tensor_shape: 2 }");
        QCOMPARE(described(opened(scratch.path("logs"))->runs.front()->logged.at("w")->load(0).front()),
                 "float32 [3, 2] 1 2 3 4 5 6");
    }

    void nothingOutsideTheFolderIsRead()
    {
        const Scratch scratch;
        const QString outside = scratch.write("outside.tsv", "1\t2\n3\t4\n");
        for (const QByteArray& path : {QByteArray("../outside.tsv"), outside.toUtf8()}) {
            scratch.write("logs/projector_config.pbtxt",
                          "embeddings { tensor_name: 'w' tensor_path: '" + path + "' }");
            VERIFY_CONTAINS(
                errorOf([&] { opened(scratch.path("logs"))->runs.front()->logged.at("w")->load(0); }),
                "is not in its folder");
        }
    }

    void metadataIsReadAsItIsWritten_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("wanted");
        const auto add = [](const char* name, const QByteArray& text, const QString& wanted) {
            QTest::newRow(name) << text << wanted;
        };
        add("one column", "a\nb\n\"c\n", "label:a|b|\"c");
        add("no last line end", "a\r\nb\r\nc", "label:a|b|c");
        add("blank lines after", "a\nb\nc\n\n\n", "label:a|b|c");
        add("blank lines between", "a\n\nb\n\nc\n", "label:a|b|c");
        add("a blank label", "a\n \nc\n", "label:a| |c");
        add("a blank label, and a blank line after", "\nb\nc\n\n", "label:|b|c");
        add("one column with a header", "word\na\nb\nc\n", "word:a|b|c");
        add("columns", "word\tn\na\t1\nb\nc\t3\n", "word:a|b|c n:1||3");
        add("the header of an index", "\tword\n0\ta\n1\tb\n2\tc\n", "column 0:0|1|2 word:a|b|c");
        add("too few", "a\nb\n", "it has 2 lines of labels, and the embedding has 3 rows");
        add("too few under a header", "word\tn\na\t1\nb\t2\n",
            "it has 2 lines of labels, and the embedding has 3 rows");
    }

    void metadataIsReadAsItIsWritten()
    {
        QFETCH(QByteArray, text);
        const Result<RowLabels> labels = attempt([&] { return tf::parseMetadata(viewOf(text), 3); });
        QTEST(labels ? textOf(*labels) : labels.error().cause(), "wanted");
    }
};

TENSORSCOPE_SUITE(ProjectorTest);

} // namespace tensorscope::testing

#include "ProjectorTest.moc"
