#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/export/SvgTexts.h"
#include "views/plot/ColorScale.h"

#include <QImage>

#include <algorithm>

namespace tensorscope::testing {

/// What exported figures say, at the size of one column of a paper.
class FigureTextTest : public QObject {
    Q_OBJECT

    static QString blowup(const QString& path = {}) { return fixture("runs/keras-blowup/" + path); }

    static QByteArray oneColumnSvg(const QStringList& words)
    {
        const Scratch scratch;
        const CommandResult result =
            command(words + QStringList{"--size=88x66mm", "-o", scratch.path("figure.svg")});
        if (result.status == Failed)
            throw Error(result.err);
        return contentsOf(scratch.path("figure.svg"));
    }

    /// Each between two bars.
    static QString textsIn(const QByteArray& svg) { return '|' + elementTexts(svg).join('|') + '|'; }

    static QString textsOf(const QStringList& words) { return textsIn(oneColumnSvg(words)); }

private slots:
    void histogramsCountNanAndGiveItNoMean()
    {
        const Scratch scratch;
        const QString before = scratch.write("before.txt", "1 2\n3 4\n");
        const QString partly = scratch.write("partly.txt", "1 nan\n3 inf\n");
        const QString wholly = scratch.write("wholly.txt", "nan nan\nnan nan\n");
        VERIFY_CONTAINS(textsOf({"diff", before, partly, "--show=histograms"}),
                        "mean 2, std 1, 1 NaN, 1 Inf|");
        VERIFY_CONTAINS(textsOf({"diff", before, wholly, "--show=histograms"}), "wholly.txt · 4 NaN|");
    }

    void aNarrowComparisonKeepsItsSidesNamesAndItsKey()
    {
        const QString texts = textsOf({"diff", blowup("conv2/step_250.npy"), blowup("conv2/step_260.npy")});
        VERIFY_CONTAINS(texts, "|step_250.npy|");
        VERIFY_CONTAINS(texts, "|step_260.npy|");
        VERIFY_CONTAINS(texts, "|NaN|");
    }

    void aNarrowComparisonGivesItsWidthToTheCells()
    {
        const Scratch scratch;
        command({"diff", blowup("conv2/step_250.npy"), blowup("conv2/step_260.npy"), "--size=88x66mm", "-o",
                 scratch.path("figure.png")});
        const QImage image(scratch.path("figure.png"));
        int widestNan = 0;
        for (int y = 0; y < image.height(); ++y) {
            int nan = 0;
            for (int x = 0; x < image.width(); ++x)
                nan += image.pixel(x, y) == ColorScale::nanColor ? 1 : 0;
            widestNan = std::max(widestNan, nan);
        }
        // B and the difference are two heatmaps of three.
        QVERIFY(widestNan > image.width() * 0.45);
    }

    void aNarrowComparisonSaysAllOfItsNote()
    {
        const Scratch scratch;
        const QString name = "a_layer_with_a_rather_long_name";
        for (const char* step : {"/step_1.npy", "/step_2.npy"})
            scratch.copy(blowup("conv2/step_250.npy"), name + step);
        const QString texts = textsOf({"diff", scratch.path(), scratch.path(), "--step-a=1", "--step-b=2"});
        VERIFY_CONTAINS(texts, name);
        VERIFY_CONTAINS(texts, "same · at [0, :, :, :]|");
    }

    void onlyNanHasAKeyAndNoBar()
    {
        const Scratch scratch;
        const QString texts = textsOf({"heatmap", scratch.write("t.txt", "nan nan\nnan nan\n"), "t"});
        VERIFY_CONTAINS(texts, "|NaN|");
        QVERIFY2(!texts.contains("0.5|"), qPrintable(texts));
    }

    void everyKindOfFigureTakesATitle_data()
    {
        QTest::addColumn<QStringList>("words");
        QTest::newRow("curve") << QStringList{"plot", blowup(), "--tag=epoch_loss"};
        QTest::newRow("heatmap") << QStringList{"heatmap", blowup(), "conv2"};
        QTest::newRow("over steps") << QStringList{"heatmap", blowup(), "conv2", "--over-steps=mean"};
        QTest::newRow("layers") << QStringList{"layers", blowup("ckpt_11.keras")};
        QTest::newRow("pair") << QStringList{"diff", blowup("ckpt_11.keras"), blowup("ckpt_12.keras")};
        QTest::newRow("drift") << QStringList{"drift", blowup()};
        QTest::newRow("density") << QStringList{"density", demoPath("toys_fast"), "--resolution=8"};
    }

    void everyKindOfFigureTakesATitle()
    {
        QFETCH(QStringList, words);
        VERIFY_CONTAINS(textsOf(words + QStringList{"--title=Fig"}), "|Fig|");
        QVERIFY(!textsOf(words + QStringList{"--title=Fig", "--no-title"}).contains("Fig"));
    }

    void axesBarsAndLegendsTakeOtherWords()
    {
        const QString curves = textsOf({"plot", demoPath(), "--tag=loss", "--right-tag=psnr",
                                        "--x-label=Updates", "--y-label=none", "--right-label=dB",
                                        "--no-title", "--legend-text=summaries/toys_fast · loss=lr=0.1",
                                        "--legend-text=summaries/toys_slow · loss=none"});
        for (const char* text : {"|Updates|", "|dB|", "|lr=0.1|"})
            VERIFY_CONTAINS(curves, text);
        QVERIFY2(!curves.contains("loss") && !curves.contains("step") && !curves.contains("none"),
                 qPrintable(curves));

        const QString heatmap = textsOf({"heatmap", demoPath("toys_fast"), "model_fine/2", "--x-label=out",
                                         "--y-label=in", "--bar-label=the weight's value"});
        for (const char* text : {"|out|", "|in|", "|the weight's value|"})
            VERIFY_CONTAINS(heatmap, text);
    }

    void anEditThatDoesNotApplyIsNamed()
    {
        const Scratch scratch;
        const QString err =
            command({"heatmap", demoPath("toys_fast"), "model_fine/2", "--x-limits=0,3", "--legend=right",
                     "--right-label=a", "--legend-text=a=b", "-o", scratch.path("a.png")})
                .err;
        for (const char* text :
             {"x axis takes no limits", "has no legend", "--right-label", "no entry for \"a=b\""})
            VERIFY_CONTAINS(err, text);
    }

    void limitsMoveTheDataWithTheAxis()
    {
        // The mean is the step, so the line is a diagonal that the limits cut.
        const Scratch scratch;
        for (const int step : {0, 100})
            scratch.write(QString("run/w_step_%1.txt").arg(step),
                          QByteArray::number(step) + ' ' + QByteArray::number(step));
        const auto lineWith = [&](const QString& x, const QString& y) {
            const CommandResult result =
                command({"heatmap", scratch.path("run"), "w", "--over-steps=mean", "--x-limits=" + x,
                         "--y-limits=" + y, "-o", scratch.path("a.png")});
            if (!result.err.isEmpty())
                throw Error(result.err);
            const QImage image(scratch.path("a.png"));
            QRect ink;
            for (int row = 0; row < image.height(); ++row) {
                for (int column = 0; column < image.width(); ++column) {
                    if (image.pixelColor(column, row).hsvSaturation() > 150
                        && image.pixelColor(column, row).value() > 120)
                        ink |= QRect(column, row, 1, 1);
                }
            }
            return QRectF(ink);
        };
        const QRectF whole = lineWith("20,60", "20,60");
        const QRectF quarter = lineWith("20,60", "40,80");
        QVERIFY(whole.width() > 800 && whole.height() > 450);
        QVERIFY(std::abs(quarter.left() - whole.center().x()) < 5
                && std::abs(quarter.top() - whole.center().y()) < 5);
        QVERIFY(std::abs(quarter.right() - whole.right()) < 3
                && std::abs(quarter.bottom() - whole.bottom()) < 3);
    }

    void theFontSizeIsInPointsOnAPageThatKeepsItsSize()
    {
        const QByteArray svg = oneColumnSvg({"plot", demoPath(), "--tag=loss", "--font-size=16.5"});
        // Ticks are 11 pixels, or 8.25 points, before they are doubled.
        QVERIFY(svg.contains("font-size=\"11\"") && svg.contains("matrix(2,0,0,2,"));
        VERIFY_CONTAINS(svg.left(200), "width=\"88.1");
    }

    void nanOverStepsHasAKey()
    {
        VERIFY_CONTAINS(textsOf({"heatmap", blowup(), "conv2", "--over-steps=mean"}), "|NaN|");
        QVERIFY(!textsOf({"heatmap", blowup(), "conv2", "--over-steps=zeros"}).contains("NaN"));
    }

    void aLoggedHistogramHasValuesAcross()
    {
        const QString texts =
            textsOf({"plot", fixture("cases/events/torch-histograms"), "--tag=hidden.weight"});
        VERIFY_CONTAINS(texts, "|value|");
        VERIFY_CONTAINS(texts, "|run ");
    }

    void aLargeIntegerThatFitsItsCellIsExact()
    {
        if (const volatile long double large = 0x1p53L; large + 1 == large)
            QSKIP("Valgrind rounds long doubles to doubles");
        const Scratch scratch;
        const QString ids = scratch.write("ids_step_1.txt", "9007199254740993 77\n-9007199254740995 88\n");
        command({"heatmap", ids, "ids_step_1", "--axes=cols,rows", "-o", scratch.path("a.svg")});
        VERIFY_CONTAINS(textsIn(contentsOf(scratch.path("a.svg"))),
                        "|9007199254740993|-9007199254740995|77|88|");
        command({"heatmap", ids, "ids_step_1", "--over-steps=max", "-o", scratch.path("a.csv")});
        QCOMPARE(contentsOf(scratch.path("a.csv")), "step,max\n1,9007199254740993\n");
    }

    void aZoomedTileSaysWhichItIsAndNumbersItsCells()
    {
        const QString texts = textsOf({"heatmap", fixture("cases/tf/save-op-activation/activation"), "conv0",
                                       "--range=100,900", "--zoom=2,7,3,3"});
        for (const char* text : {"|tile 0|", "|3|", "|7|"})
            VERIFY_CONTAINS(texts, text);
    }
};

TENSORSCOPE_SUITE(FigureTextTest);

} // namespace tensorscope::testing

#include "FigureTextTest.moc"
