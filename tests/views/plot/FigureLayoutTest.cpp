#include "support/Suite.h"
#include "views/plot/FigurePainter.h"
#include "views/plot/TextRecorder.h"

#include <random>

namespace tensorscope::testing {

class FigureLayoutTest : public QObject {
    Q_OBJECT

    static Figure randomFigure(std::mt19937& random)
    {
        const auto below = [&](int count) { return int(random() % count); };
        const auto words = [&] {
            return below(3) == 0 ? QString() : QString("layer_%1").arg(below(99)).repeated(1 + below(4));
        };
        const auto scale = [&] {
            const double size = std::pow(10.0, below(14) - 7);
            const auto kind = ScaleKind(below(3));
            return ValueScale({size * (kind == ScaleKind::Log ? 1e-3 : below(3) - 1), size * (2 + below(7))},
                              kind);
        };
        const auto axis = [&] {
            return Axis{scale(), TickFormat(below(3)), words(), below(2) == 0, below(4) == 0};
        };
        const auto colorBar = [&] {
            return ColorBar{ColorScale(scale()), words(), {below(3) == 0, below(5) == 0}};
        };

        Figure figure{.title = words(),
                      .note = words(),
                      .wrapsNote = below(2) == 0,
                      .columns = below(4),
                      .sharesAxes = below(2) == 0};
        const std::optional<double> aspect =
            below(2) == 0 ? std::optional(0.25 * (1 + below(12))) : std::nullopt;
        for (int count = 1 + below(9); count > 0; --count)
            figure.panels.push_back({axis(),
                                     axis(),
                                     below(6) == 0 ? std::optional(axis()) : std::nullopt,
                                     {},
                                     words(),
                                     words(),
                                     aspect});
        if (std::cmp_greater_equal(figure.columns, figure.panels.size())) {
            for (std::size_t index = 0; index < figure.panels.size(); ++index) {
                ColorBar& bar = figure.colorBars.emplace_back(colorBar());
                bar.firstPanel = bar.lastPanel = index;
            }
        } else if (below(2) == 0) {
            figure.colorBars = {colorBar()};
        }
        for (int count = below(3) * below(20); count > 0; --count)
            figure.legend.push_back({"run " + words(), QPen(Qt::red)});
        for (int count = below(3); count > 0; --count)
            figure.footnotes << "a note";
        return figure;
    }

    static QStringList textsOf(const Figure& figure, QSizeF size)
    {
        TextRecorder recorder;
        FigurePainter().paint(recorder, figure, layOut(figure, {QPointF(), size}), Theme::light());
        QStringList texts;
        for (const auto& [box, text] : recorder.texts)
            texts << text;
        return texts;
    }

private slots:
    void nothingOverlapsAtAnySize_data()
    {
        QTest::addColumn<bool>("isForFile");
        QTest::newRow("window") << false;
        QTest::newRow("file") << true;
    }

    void nothingOverlapsAtAnySize()
    {
        QFETCH(bool, isForFile);
        FigurePainter painter;
        QStringList faults;
        for (unsigned seed = 0; seed < 600; ++seed) {
            std::mt19937 random(seed);
            Figure figure = randomFigure(random);
            if (isForFile)
                figure.style = {.edits = {.legend = LegendPlace(seed % 3)}};
            const unsigned most = seed % 2 == 0 ? 400 : 1400;
            const QRectF bounds(0, 0, double(20 + random() % most), double(20 + random() % most));
            const FigureLayout layout = layOut(figure, bounds);
            TextRecorder recorder;
            painter.paint(recorder, figure, layout, Theme::light());

            QCOMPARE(layout.panels.size(), figure.panels.size());
            for (const QString& clash : clashesOf(withPanelsAndBars(recorder.texts, layout), bounds))
                faults << QString("seed %1: %2").arg(seed).arg(clash);
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.mid(0, 15).join('\n')));
    }

    void sharedAxesAreNamedOnlyAtTheEdges()
    {
        const Panel panel{.x = {.label = "across"}, .y = {.label = "up"}};
        const QStringList texts =
            textsOf({.panels = std::vector(6, panel), .columns = 3, .sharesAxes = true}, {900, 560});
        QCOMPARE(texts.count("across"), 3);
        QCOMPARE(texts.count("up"), 2);
    }

    void aLongLegendCountsWhatItLeavesOut()
    {
        const QStringList texts =
            textsOf({.panels = {Panel()}, .legend = std::vector(100, LegendEntry{"run"})}, {330, 250});
        QVERIFY(texts.count("run") > 5);
        QVERIFY(texts.contains(QString("and %1 more").arg(100 - texts.count("run"))));
    }

    void aFileHasItsWholeLegendOrSaysWhyNot()
    {
        Figure figure{.panels = {Panel()}, .style = FigureStyle()};
        for (int run = 0; run < 12; ++run)
            figure.legend.push_back({QString("resnet50_lr0.001_seed%1").arg(run)});
        const QStringList texts = textsOf(figure, {378, 285});
        for (const LegendEntry& entry : figure.legend)
            QVERIFY(texts.contains(entry.label));

        figure.legend.resize(200, {"another"});
        const FigureLayout layout = layOut(figure, {0, 0, 378, 285});
        QVERIFY(layout.legends.empty());
        QCOMPARE(layout.remarks, {"the legend of 200 entries does not fit, and was left out"});
    }

    void aFileWrapsWhatAWindowElides()
    {
        const QString name = "model.diffusion_model.input_blocks.4.1.transformer_blocks.0.attn1.to_q.weight";
        Figure figure{.title = name, .panels = {{.x = {.label = name}}}, .legend = {{name}}};
        QCOMPARE(textsOf(figure, {320, 280}).filter("…").size(), 3);
        figure.style = FigureStyle();
        QCOMPARE(textsOf(figure, {320, 280}).join("").count(name), 3);
    }

    void anAxisHasTwoNumbersInOneNotation()
    {
        std::mt19937 random(1);
        std::uniform_real_distribution<double> uniform(0, 1);
        for (int round = 0; round < 500; ++round) {
            const double low = std::pow(10.0, 16 * uniform(random) - 8);
            const ValueScale scale({low, low * std::pow(10.0, 0.05 + 3 * uniform(random))},
                                   logIf(round % 2 == 0));
            const Figure figure{.panels = {{.x = {scale}, .y = {scale}}}, .style = FigureStyle()};
            const auto placed = layOut(figure, {0, 0, 160 + 200 * uniform(random), 110}).panels.front();
            for (const FigureLayout::PlacedAxis& axis : {placed.x, placed.y}) {
                QStringList labels;
                for (const FigureLayout::Tick& tick : axis.ticks)
                    labels << tick.label;
                labels.removeAll({});
                const auto isPlain = [](const QString& label) {
                    return !label.contains('e') && (label.toDouble() < 1 || label.toDouble() >= 10);
                };
                QVERIFY2(labels.size() >= 2
                             && (labels.filter("e").isEmpty() || std::ranges::none_of(labels, isPlain)),
                         qPrintable(QString("round %1: %2").arg(round).arg(labels.join(' '))));
            }
        }
    }

    void aNameIsNotTakenForAPowerOfTen()
    {
        const Axis names{.ticks = [](double) { return Ticks{{0.5, "block2e1"}}; }};
        QVERIFY(textsOf({.panels = {{.y = names}}}, {400, 300}).contains("block2e1"));
    }
};

TENSORSCOPE_SUITE(FigureLayoutTest);

} // namespace tensorscope::testing

#include "FigureLayoutTest.moc"
