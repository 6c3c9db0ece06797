#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/plot/ColorScale.h"

#include <QImage>
#include <QXmlStreamReader>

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
    static QString textsIn(const QByteArray& svg)
    {
        QString texts = "|";
        QXmlStreamReader reader(svg);
        while (!reader.atEnd()) {
            if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
                texts += reader.readElementText() + '|';
        }
        return texts;
    }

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
        VERIFY_CONTAINS(texts, "same  ·  at [0, :, :, :]|");
    }

    void onlyNanHasAKeyAndNoBar()
    {
        const Scratch scratch;
        const QString texts = textsOf({"heatmap", scratch.write("t.txt", "nan nan\nnan nan\n"), "t"});
        VERIFY_CONTAINS(texts, "|NaN|");
        QVERIFY2(!texts.contains("0.5|"), qPrintable(texts));
    }

    void everyKindOfFigureCanGoWithoutItsTitle_data()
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

    void everyKindOfFigureCanGoWithoutItsTitle()
    {
        QFETCH(QStringList, words);
        QString titled = textsOf(words + QStringList{"--title=Fig"});
        VERIFY_CONTAINS(titled, "|Fig|");
        const QString untitled = textsOf(words + QStringList{"--no-title"});
        // Further on, the labels depend on the room that a title leaves.
        QCOMPARE(untitled.section('|', 1, 1).left(20), titled.remove("Fig|").section('|', 1, 1).left(20));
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
