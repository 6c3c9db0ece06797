#include "support/Fixtures.h"
#include "support/Suite.h"

#include <QDir>
#include <QFile>
#include <QImage>

#include <cstdlib>

namespace tensorscope::testing {

/// Holds what the real program draws against the pictures in fixtures/baselines. CONTRIBUTING.md says how to
/// renew them.
class BaselineTest : public QObject {
    Q_OBJECT

    /// Less than one word of text. Faint differences, such as another processor's rounding, do not count at
    /// all.
    static constexpr int mostDifferentPixels = 30;
    static constexpr int faintDifference = 32;

    /// The baseline, faded, with the pixels that differ in red.
    static QImage differenceOf(const QImage& expected, const QImage& actual, int& count)
    {
        QImage difference(expected.size(), QImage::Format_RGB32);
        for (int y = 0; y < expected.height(); ++y) {
            for (int x = 0; x < expected.width(); ++x) {
                const QRgb was = expected.pixel(x, y);
                const QRgb is = actual.pixel(x, y);
                const bool differs =
                    std::max({std::abs(qRed(was) - qRed(is)), std::abs(qGreen(was) - qGreen(is)),
                              std::abs(qBlue(was) - qBlue(is))})
                    > faintDifference;
                const int faded = 191 + qGray(was) / 4;
                difference.setPixel(x, y, differs ? qRgb(255, 0, 0) : qRgb(faded, faded, faded));
                count += int(differs);
            }
        }
        return difference;
    }

    /// Only Inter, drawn in one way, whatever the machine has and prefers.
    static QString pinnedFonts(const Scratch& scratch)
    {
        return scratch.write(
            "fonts.conf",
            "<fontconfig><dir>/usr/share/fonts/opentype/inter</dir><cachedir>"
                + scratch.path("cache").toUtf8()
                + "</cachedir><match target='font'><edit name='hinting'><bool>false</bool></edit>"
                  "<edit name='rgba'><const>none</const></edit></match></fontconfig>");
    }

    const Scratch m_scratch;

private slots:
    void itDrawsAsItDid_data()
    {
        QTest::addColumn<QString>("line");
        const auto page = [](const char* name, const QString& words,
                             const QString& environment = "DISPLAY=") {
            const QString theme = words.contains("--theme") ? "" : "--theme light ";
            QTest::newRow(name) << environment + " $PROGRAM --size 1280x720 " + theme + words
                                       + " --screenshot $OUT";
        };
        const auto figure = [](const char* name, const QString& words) {
            QTest::newRow(name) << "$PROGRAM " + words + " -o $OUT";
        };
        page("page-welcome", "");
        page("page-curves", "$DEMO");
        page("page-curves-dark", "runs/keras-blowup --theme dark");
        page("page-tensor", "workspaces/version-1-activations.tscope");
        page("page-tensor-200", "cases/dumps/npy-nan-inf/values.npy", "DISPLAY= QT_SCALE_FACTOR=2");
        page("page-layers", "cases/keras/keras2-functional/model.h5");
        page("page-attention", "../../docs/images/attention.tscope");
        page("page-density", "$DEMO --view density");
        page("page-compare", "workspaces/version-1-compare.tscope");
        figure("curves", "plot $DEMO --tag loss --right-tag psnr --smooth 0.8 --log-y");
        figure("curves-nan", "plot runs/keras-blowup --tag epoch_loss --size 88x66mm --dpi 150");
        figure("curves-group", "plot $DEMO --tag psnr --group '(toys)'");
        figure("ridges", "plot $DEMO --tag tran");
        figure("bands", "plot $DEMO --tag tran --histograms bands");
        figure("images", "plot $DEMO --tag rgb/image/0 --step 1200");
        figure("heatmap", "heatmap $DEMO/toys_fast model_fine/2");
        figure("heatmap-tiles", "heatmap runs/keras-blowup/conv2 conv2 --step 250");
        figure("heatmap-line", "heatmap $DEMO/toys_fast model_fine/1");
        figure("over-steps", "heatmap $DEMO/toys_fast model_fine/2 --over-steps norm");
        figure("spectrum", "spectrum cases/running/hf-lora/adapter model.layers.0.self_attn.q_proj.weight "
                           "--minus cases/running/hf-lora/base --size 85x60mm --dpi 150");
        figure("projection", "project matrices/logs features --near 7 --count 4");
        figure("mesh", "mesh matrices/logs pyramid --size 500x400");
        figure("sound", "plot matrices/logs --tag tone --size 600x240");
        figure("layers", "layers cases/keras/keras2-functional/model.h5");
        const QString sentence = "activations language/manual --text 'A file that is missing stays in the' ";
        figure("attention", sentence + "--layer model.layers.1.self_attn:attention_probs");
        figure("hidden-states", sentence + "--layer model.layers.1");
        figure("next-tokens", sentence + "--show next-tokens --size 800x240");
        figure("overview", sentence + "--show overview");
        figure("parting", sentence + "--step 100 --against language/manual");
        figure("overlay",
               "activations cases/running/resnet-basic/weights.pth --architecture resnet --overlay "
               "--input baselines/page-welcome.png");
        figure("graph", "graph cases/tf/saver-v2 --close conv2 --node conv1/Conv2D");
        figure("graph-change", "graph runs/keras-blowup --part ckpt --step 12 --color change");
        figure("slice", "density $DEMO/toys_fast --plane z=0 --resolution 96");
        figure("scene", "density $DEMO/toys_fast --resolution 32");
        figure("photograph", "density $DEMO/toys_fast --draw photograph --frame 3 --size 640x240");
        figure("ray", "density $DEMO/toys_fast --draw ray --ray 48,48,96,96@3 --size 640x300");
        figure("pair", "diff $DEMO/toys_fast $DEMO/toys_slow --tensor model_fine/2");
        figure("pair-histograms",
               "diff $DEMO/toys_fast $DEMO/toys_slow --tensor model_fine/2 --show histograms");
        figure("pair-slices", "diff $DEMO/toys_fast $DEMO/toys_slow --draw slices");
        figure("drift", "drift $DEMO/toys_fast");
        figure("drift-blocks", "drift hot-block/run --measure rms --relative --size 85x80mm --dpi 150");
        figure("drift-grid", "drift hot-block/run --measure adam_update --grid --size 640x300");
        const QString three = "diff hot-block/run hot-block/run hot-block/run --steps 100,300,500 ";
        figure("distances", three + "--size 85x50mm --dpi 150");
        figure("sides", three + "--draw sides --size 720x300");
    }

    void itDrawsAsItDid()
    {
        QFETCH(QString, line);
        const QString name = QTest::currentDataTag();
        const QDir results(QCoreApplication::applicationDirPath() + "/baselines");
        const QString actualPath = results.filePath(name + ".png");
        const QString differencePath = results.filePath(name + "-difference.png");
        QVERIFY(results.mkpath("."));
        QFile::remove(actualPath);
        QFile::remove(differencePath);
        qputenv("PROGRAM", QFile::encodeName(results.filePath("../../tensorscope")));
        qputenv("DEMO", QFile::encodeName(demoPath()));
        qputenv("FIXTURES", QFile::encodeName(fixture({})));
        qputenv("OUT", QFile::encodeName(actualPath));
        qputenv("FONTCONFIG_FILE", QFile::encodeName(pinnedFonts(m_scratch)));
        // NOLINTNEXTLINE(bugprone-command-processor): each case is a line as a user would type it.
        std::ignore = std::system(qPrintable("IFS=; cd $FIXTURES && " + line + " >/dev/null"));
        const QImage actual(actualPath);
        QVERIFY2(!actual.isNull(), "the program wrote no picture");

        const QString baselinePath = fixture("baselines/" + name + ".png");
        const QImage baseline(baselinePath);
        if (!QByteArrayView(qVersion()).startsWith("6.4.")) {
            QCOMPARE(actual.size(), baseline.size());
            QSKIP(
                "the baselines have the letters of Debian 12's Qt and Inter, so only the size was compared");
        }
        int count = 0;
        const QImage difference =
            baseline.size() == actual.size() ? differenceOf(baseline, actual, count) : QImage();
        if (!difference.isNull() && count <= mostDifferentPixels)
            return void(QFile::remove(actualPath));
        if (qEnvironmentVariableIsSet("TENSORSCOPE_RENEW_BASELINES"))
            return void(writeFile(baselinePath, contentsOf(actualPath)));
        difference.save(differencePath);
        QFAIL(qPrintable((difference.isNull() ? QString("there is no baseline of that size")
                                              : QString("%1 pixels differ").arg(count))
                         + "; see " + actualPath));
    }
};

TENSORSCOPE_SUITE(BaselineTest);

} // namespace tensorscope::testing

#include "BaselineTest.moc"
