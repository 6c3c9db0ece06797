#include "support/Reading.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class DataSetsTest : public QObject {
    Q_OBJECT

    /// A pattern is a name, or `COUNT:NAME`, in which `#` counts the files, `@` does so by hundreds, `%` is
    /// the hundred that a file is in, and `?` is a hash.
    static void lay(const Scratch& scratch, const QString& patterns)
    {
        for (const QString& pattern : patterns.split(' ')) {
            const int count = pattern.contains(':') ? pattern.section(':', 0, 0).toInt() : 1;
            for (int index = 0; index < count; ++index) {
                QString name = pattern.section(':', -1);
                name.replace('#', QString("%1").arg(index, 6, 10, QChar('0')))
                    .replace('@', QString::number(index * 100));
                name.replace('%', QString::number(index / 100))
                    .replace('?', QString::number((index + 1) * 0x9e3779b97f4a7c15U, 16));
                scratch.write(name, name.endsWith(".npy")   ? smallNpy()
                                    : name.endsWith(".pt")  ? smallModel()
                                    : name.endsWith(".csv") ? QByteArray("step,loss\n1,2\n")
                                                            : QByteArray("0 0.5 0.5\n"));
            }
        }
    }

    /// `run: 1 curve, 200 saved | features`
    static QString census(const Source& source)
    {
        QStringList words;
        std::size_t curves = 0;
        std::size_t saved = 0;
        for (const RunPointer& run : source.runs) {
            curves += run->scalars.size();
            for (const Part& part : run->parts)
                saved += part.checkpoints.size();
        }
        for (const PassedOver& passed : source.passedOver)
            words << passed.path.mid(source.spec.path.size() + 1);
        return QString("%1 curves, %2 saved; %3").arg(curves).arg(saved).arg(words.join(' ')).trimmed();
    }

private slots:
    void samplesAreToldFromWhatATrainingWrote_data()
    {
        QTest::addColumn<QString>("files");
        QTest::addColumn<QString>("census");
        const auto add = [](const char* name, const char* files, const char* census) {
            QTest::newRow(name) << files << census;
        };
        add("many captures", "metrics.csv 5001:conv/step_#.npy", "1 curves, 5001 saved;");
        add("captures named as data are", "2:labels/step_#.npy 2:data/input/step_#.npy",
            "0 curves, 4 saved;");
        add("dumps known by a word", "1200:out/act_#.npy", "0 curves, 1200 saved;");
        add("dumps known by their stride", "1200:out/x_@.npy", "0 curves, 1200 saved;");
        add("dumps in a run", "a/metrics.csv 1200:a/x/#.npy", "1 curves, 1200 saved;");
        add("a few of them in many runs", "30:s/r#/log.csv 30:s/r#/sample_1.npy", "30 curves, 30 saved;");
        add("pictures beside a log", "6000:gan/sample_#.png gan/a.csv", "1 curves, 0 saved;");
        add("pictures and captions beside a log",
            "300:gan/sample_#.png 300:gan/sample_#.txt gan/a.csv gan/g.pt", "1 curves, 1 saved; gan");
        add("a run among folders of pictures", "700:out/s#/a.png out/mine/a.csv 700:out/s#/b.png",
            "1 curves, 0 saved; out");
        add("a log for each seed", "120:train/seed#.csv", "120 curves, 0 saved;");
        add("runs under data", "data/exp/log.csv data/exp/final.pt data/exp/checkpoints/a.pt data/x.npy",
            "1 curves, 2 saved; data");

        add("speakers", "run/metrics.csv 550:features/spk%/utt#.npy", "1 curves, 0 saved; features");
        add("nameless", "run/metrics.csv 1100:celeba/#.npy", "1 curves, 0 saved; celeba");
        add("nameless in folders", "run/metrics.csv 1100:celeba/%/#.npy", "1 curves, 0 saved; celeba");
        add("hashes", "metrics.csv 200:cache/?.pt", "1 curves, 0 saved; cache");
        add("a folder for each sample", "metrics.csv 200:train/?/points.npy", "1 curves, 0 saved; train");
        add("beside other arrays", "p/run/metrics.csv 200:p/mels/LJ#.npy 9:p/out/x_#.npy",
            "1 curves, 9 saved; p/mels");
        add("by its name", "metrics.csv data/x_train.npy data/train.csv", "1 curves, 0 saved; data");
    }

    void samplesAreToldFromWhatATrainingWrote()
    {
        QFETCH(QString, files);
        const Scratch scratch;
        lay(scratch, files);
        QTEST(census(*opened(scratch.path())), "census");
    }

    void aDataSetOpensByHand()
    {
        const Scratch scratch;
        lay(scratch, "200:data/utt#.npy");
        QCOMPARE(census(*opened(scratch.path("data"))), "0 curves, 200 saved;");
    }

    void aCaptureNamedAsDataIsAppearsWithItsFirstFile()
    {
        const Scratch scratch;
        scratch.write("labels/.step_0.tmp", {});
        SourceReader reader(sourceSpecFor(scratch.path()));
        reader.refresh({});
        scratch.write("labels/step_0.npy", smallNpy());
        QCOMPARE(outlineOf(*reader.refresh({})), ".(labels@0)");
    }
};

TENSORSCOPE_SUITE(DataSetsTest);

} // namespace tensorscope::testing

#include "DataSetsTest.moc"
