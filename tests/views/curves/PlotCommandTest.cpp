#include "CurveLogs.h"
#include "model/run/SeriesBuilder.h"
#include "support/Driver.h"
#include "support/EventWriter.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/export/FigureFile.h"
#include "views/export/FigureOptions.h"
#include "views/pages/curves/CurveRecipes.h"
#include "views/plot/Ticks.h"
#include "views/plot/lines/Clipping.h"

#include <QRegularExpression>
#include <QXmlStreamReader>

#include <random>

namespace tensorscope::testing {

class PlotCommandTest : public QObject {
    Q_OBJECT

    static QStringList textsOfSvg(const QByteArray& svg)
    {
        QStringList texts;
        QXmlStreamReader reader(svg);
        while (!reader.atEnd()) {
            if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
                texts << reader.readElementText();
        }
        return reader.hasError() ? QStringList(reader.errorString()) : texts;
    }

    static QStringList labelsOf(const ValueScale& scale, TickFormat format, double length = 400)
    {
        QStringList labels;
        for (const auto& [value, label] : axisTicks(scale, format, length, Qt::Horizontal))
            labels << label;
        return labels;
    }

private slots:
    void aFigureHasItsTitleLabelsAndLegendAsText()
    {
        const Scratch scratch;
        writeRun(scratch, "<b>&run", scalarEvents("<i>loss", 5, [](int step) { return step; }));
        const QString output = scratch.path("out.svg");
        QCOMPARE(command({"plot", scratch.path("logs"), "--title", "Results", "-o", output}).status, Done);
        const QStringList texts = textsOfSvg(contentsOf(output));
        for (const char* text : {"Results", "step", "<i>loss", "<b>&run"})
            QVERIFY2(texts.contains(text), qPrintable(texts.join('|')));
    }

    void fourteenThousandStepsAreFourteenThousandRows()
    {
        const Scratch scratch;
        writeRun(scratch, "a", scalarEvents("=loss", 14'000, [](int step) { return step + 0.5; }));
        const QString output = scratch.path("out.csv");
        QCOMPARE(command({"plot", scratch.path("logs"), "--smooth", "0.5", "--x-range", "5,6", "-o", output})
                     .status,
                 Done);
        const QByteArrayList lines = contentsOf(output).trimmed().split('\n');
        QCOMPARE(lines.size(), 14'001);
        QCOMPARE(lines.first(), "run,tag,step,wall_time,value,smoothed");
        QCOMPARE(lines.last(), "a,'=loss,13999,1700013999,13999.5,13998.5");
    }

    void aGroupsDataHasItsMeanAndBand()
    {
        const Scratch scratch;
        const QString output = scratch.path("out.csv");
        QCOMPARE(command({"plot", writeSweep(scratch), "--tag", "loss", "--group", "lr", "--band", "range",
                          "-o", output})
                     .status,
                 Done);
        const QByteArrayList lines = contentsOf(output).split('\n');
        QCOMPARE(lines[1], "lr=0.25,loss,0,,15,10,20");
        QCOMPARE(lines[102], "lr=0.5,loss,0,1700000000,30,,");
    }

    void aVectorFigureOfAMillionPointsIsSmallAndKeepsItsSpike_data()
    {
        QTest::addColumn<int>("runCount");
        QTest::newRow("one run") << 1;
        QTest::newRow("fifty runs") << 50;
    }

    void aVectorFigureOfAMillionPointsIsSmallAndKeepsItsSpike()
    {
        QFETCH(const int, runCount);
        std::minstd_rand random(1);
        SeriesBuilder builder;
        for (int step = 0; step < 1'000'000 / runCount; ++step)
            builder.append(step, 0.0, step == 12'345 ? 3.0F : float(random() % 1000) / 1000);
        const auto source = std::make_shared<Source>();
        for (int index = 0; index < runCount; ++index) {
            const auto run = std::make_shared<Run>();
            run->name = QString::number(index);
            run->scalars["loss"] = builder.series();
            source->runs.push_back(run);
        }
        const Snapshot snapshot{{source}};
        const ChartSpec spec{
            .tags = {"loss"}, .options = {.smoothing = 0.6}, .zoom = {.y = Interval{0, 3.01}}};
        const Painting painting =
            chartRecipe(snapshot, shownRuns(snapshot, spec), SeriesKind::Scalar, spec).prepare({}, {});

        QVERIFY(std::get<QByteArray>(renderFigure(painting, {}, FigureFormat::Pdf)).size() < 1'000'000);
        const QString svg = std::get<QByteArray>(renderFigure(painting, {}, FigureFormat::Svg));
        QVERIFY2(svg.size() < 1'000'000, qPrintable(QString::number(svg.size())));
        // The plot's top is at 38, and only the spike comes near it in the middle of a line.
        QVERIFY(svg.contains(QRegularExpression(R"(,[34]\d\d(\.\d)? [\d.]+,(38|39)(\.\d)? \d)")));
    }

    void theCopiedCommandMakesTheWindowsFigure()
    {
        const Scratch scratch;
        Driver driver({writeSweep(scratch)});
        driver.bench.session.edit([](Workspace& workspace) {
            CurveSpec spec{.options = {.smoothing = 0.8, .x = "relative", .isLogY = true}};
            spec.maximised = spec.combine(Card::of(SeriesKind::Scalar, "loss"), "acc", true);
            spec.setZoom(spec.combined.front(), {Interval{10.5, 80}, Interval{7, 60}, {}});
            workspace.setSpec(spec);
            workspace.hiddenRuns.insert({"logs", "a"});
            workspace.runColors[{"logs", "c"}] = 5;
        });
        driver.settle();
        const FigureRecipe recipe = driver.page().figures(driver.workspace()).front();
        const FigureStyle style = FigureOptions().style();
        const Painting painting = recipe.prepare(style, {});

        QCOMPARE(command(recipe.command + QStringList{"-o", scratch.path("out.png")}).status, Done);
        QCOMPARE(QImage(scratch.path("out.png")).convertToFormat(QImage::Format_RGB32),
                 draftImage(painting, style).finished());
        QCOMPARE(command(recipe.command + QStringList{"-o", scratch.path("out.svg")}).status, Done);
        QCOMPARE(contentsOf(scratch.path("out.svg")),
                 std::get<QByteArray>(renderFigure(painting, style, FigureFormat::Svg)));
        VERIFY_CONTAINS(textsOfSvg(contentsOf(scratch.path("out.svg"))).join('|'),
                        "b · loss|b · acc (right)|c · loss");
    }

    void theTableOfRunsIsWrittenAsCsv()
    {
        const Scratch scratch;
        const QString output = scratch.path("runs.csv");
        QCOMPARE(command({"plot", writeSweep(scratch), "--table", "--tag", "loss", "--reverse", "loss", "-o",
                          output})
                     .status,
                 Done);
        QCOMPARE(contentsOf(output),
                 "run,lr,loss (max),loss (last)\na,0.25,10,5\nb,0.25,50,15\nc,0.5,30,25\n");
    }

    void aWrongRequestSaysWhatWouldDo_data()
    {
        QTest::addColumn<QStringList>("flags");
        QTest::addColumn<QString>("complaint");
        QTest::newRow("no tag") << QStringList() << "such as: acc, loss";
        QTest::newRow("tag") << QStringList{"--tag=los"} << "nearest: \"loss\"";
        QTest::newRow("run") << QStringList{"--tag=loss", "--run=d"} << "no run \"d\"";
        QTest::newRow("x") << QStringList{"--tag=loss", "--x=steps"} << "nearest: \"step\"";
        QTest::newRow("group") << QStringList{"--tag=loss", "--group=seed"} << "no hyperparameter";
        QTest::newRow("smoothing") << QStringList{"--tag=loss", "--smooth=1"} << "between 0 and 0.9999";
        QTest::newRow("log range") << QStringList{"--tag=loss", "--log-y", "--y-range=0,1"} << "above 0";
    }

    void aWrongRequestSaysWhatWouldDo()
    {
        QFETCH(const QStringList, flags);
        QFETCH(const QString, complaint);
        const Scratch scratch;
        const CommandResult result =
            command(QStringList{"plot", writeSweep(scratch), "-o", scratch.path("out.png")} + flags);
        QCOMPARE(result.status, Failed);
        VERIFY_CONTAINS(result.err, complaint);
        QVERIFY(!QFile::exists(scratch.path("out.png")));
    }

    void ticksAreRoundAndNeverAlike()
    {
        QCOMPARE(labelsOf(ValueScale({0, 2400}), TickFormat::Steps),
                 QStringList({"0", "0.5k", "1k", "1.5k", "2k"}));
        QCOMPARE(labelsOf(ValueScale({6'363'635.5, 6'363'637.5}), TickFormat::Steps),
                 QStringList({"6,363,636", "6,363,637"}));
        QCOMPARE(labelsOf(ValueScale({0, 9000}), TickFormat::Seconds),
                 QStringList({"0s", "30m", "1h", "1h 30m", "2h", "2h 30m"}));
        QCOMPARE(labelsOf(ValueScale({1000, 1000.3}), TickFormat::Number, 180),
                 QStringList({"1000", "1000.1", "1000.2", "1000.3"}));
        QCOMPARE(labelsOf(ValueScale({-200, 200}, ScaleKind::SymmetricLog), TickFormat::Number),
                 QStringList({"-100", "-10", "-1", "0", "1", "10", "100"}));
        QCOMPARE(labelsOf(ValueScale({5e-9, 2}, ScaleKind::Log), TickFormat::Number),
                 QStringList({"1e-8", "1e-6", "1e-4", "1e-2", "1"}));
    }

    void aLineIsCutWhereItLeavesThePlot()
    {
        std::vector<QPolygonF> parts;
        appendClippedLine(parts, {{-10, 5}, {5, 5}, {5, 1e12}, {8, 1e12}, {8, 2}}, {0, 0, 10, 10});
        QCOMPARE(parts, (std::vector<QPolygonF>{{{0, 5}, {5, 5}, {5, 10}}, {{8, 10}, {8, 2}}}));
    }
};

TENSORSCOPE_SUITE(PlotCommandTest);

} // namespace tensorscope::testing

#include "PlotCommandTest.moc"
