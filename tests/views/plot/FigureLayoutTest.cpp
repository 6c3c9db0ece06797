#include "support/Suite.h"
#include "views/plot/FigurePainter.h"

#include <QPaintEngine>

#include <random>

namespace tensorscope::testing {

/// Keeps the boxes of the text that is drawn on it, from the baseline to the top of a capital.
class TextRecorder : public QPaintDevice, QPaintEngine {
public:
    TextRecorder()
        : QPaintEngine(AllFeatures)
    {
    }

    QPaintEngine* paintEngine() const override { return const_cast<TextRecorder*>(this); }

    std::vector<std::pair<QRectF, QString>> texts;

private:
    int metric(PaintDeviceMetric which) const override
    {
        return which == PdmDevicePixelRatio            ? 1
             : which == PdmDevicePixelRatioScaled      ? int(devicePixelRatioFScale())
             : which == PdmWidth || which == PdmHeight ? 4000
                                                       : 96;
    }
    bool begin(QPaintDevice*) override { return true; }
    bool end() override { return true; }
    Type type() const override { return User; }
    void updateState(const QPaintEngineState&) override { }
    void drawPixmap(const QRectF&, const QPixmap&, const QRectF&) override { }
    void drawPath(const QPainterPath&) override { }
    void drawPolygon(const QPointF*, int, PolygonDrawMode) override { }

    void drawTextItem(const QPointF& origin, const QTextItem& item) override
    {
        const double height = QFontMetricsF(item.font()).capHeight();
        const QRectF box(origin.x(), origin.y() - height, item.width(), height);
        if (!item.text().trimmed().isEmpty())
            texts.emplace_back(painter()->transform().mapRect(box), item.text());
    }
};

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
    void nothingOverlapsAtAnySize()
    {
        FigurePainter painter;
        QStringList faults;
        for (unsigned seed = 0; seed < 600; ++seed) {
            std::mt19937 random(seed);
            const Figure figure = randomFigure(random);
            const unsigned most = seed % 2 == 0 ? 400 : 1400;
            const QRectF bounds(0, 0, double(20 + random() % most), double(20 + random() % most));
            const FigureLayout layout = layOut(figure, bounds);
            TextRecorder recorder;
            painter.paint(recorder, figure, layout, Theme::light());

            QCOMPARE(layout.panels.size(), figure.panels.size());
            auto parts = recorder.texts;
            for (const FigureLayout::PlacedPanel& panel : layout.panels)
                parts.emplace_back(panel.area, "a panel");
            for (const FigureLayout::PlacedBar& bar : layout.bars)
                parts.emplace_back(bar.rect, "a colour bar");
            for (std::size_t index = 0; index < parts.size(); ++index) {
                const QRectF box = parts[index].first;
                const auto report = [&](const QString& fault) {
                    faults << QString("seed %1: \"%2\" at %3, %4 %5")
                                  .arg(seed)
                                  .arg(parts[index].second)
                                  .arg(box.x())
                                  .arg(box.y())
                                  .arg(fault);
                };
                if (!bounds.contains(box))
                    report("is cut off");
                for (std::size_t other = 0; other < index; ++other) {
                    if (box.intersects(parts[other].first))
                        report("meets " + parts[other].second);
                }
            }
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

    void aNameIsNotTakenForAPowerOfTen()
    {
        const Axis names{.ticks = [](double) { return Ticks{{0.5, "block2e1"}}; }};
        QVERIFY(textsOf({.panels = {{.y = names}}}, {400, 300}).contains("block2e1"));
    }
};

TENSORSCOPE_SUITE(FigureLayoutTest);

} // namespace tensorscope::testing

#include "FigureLayoutTest.moc"
