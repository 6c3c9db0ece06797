#include "app/commands/SheetPanels.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/export/FigureFile.h"
#include "views/plot/FigureEdits.h"
#include "views/plot/FigurePainter.h"
#include "views/plot/TextRecorder.h"

#include <QProcess>

#include <cstdlib>

namespace tensorscope::testing {

/// Every kind of figure, at the sizes of a paper and of a screen.
class PrintFitTest : public QObject {
    Q_OBJECT

    static void withRecipe(const QString& line, const std::function<void(const FigureRecipe&)>& use)
    {
        QStringList words = QProcess::splitCommand(line);
        words.replaceInStrings("$DEMO", demoPath()).replaceInStrings("$F/", fixture({}) + '/');
        const auto run = [](const QStringList& all, Console& console) {
            return int(runCommand(all, console));
        };
        withPanels({words}, {}, run, {},
                   [&](const OpenPanels& opened) { use(opened.panels.front().recipe); });
    }

    static qsizetype labelsOn(const FigureLayout::PlacedAxis& axis)
    {
        return std::ranges::count_if(axis.ticks,
                                     [](const FigureLayout::Tick& tick) { return !tick.label.isEmpty(); });
    }

    /// What is wrong with the boxes around the data.
    static QStringList layoutFaults(Figure figure, const QRectF& bounds, double leastShare)
    {
        const FigureLayout layout = layOut(figure, bounds);
        for (Panel& panel : figure.panels)
            panel.paint = nullptr;
        TextRecorder recorder;
        FigurePainter().paint(recorder, figure, layout, Theme::light());
        QStringList faults = clashesOf(withPanelsAndBars(recorder.texts, layout), bounds);

        double data = 0;
        for (const FigureLayout::PlacedPanel& panel : layout.panels) {
            data += panel.area.width() * panel.area.height();
            if (labelsOn(panel.x) == 1 || labelsOn(panel.y) == 1 || labelsOn(panel.right) == 1)
                faults << "an axis has one tick";
        }
        if (const double share = data / bounds.width() / bounds.height(); share < leastShare)
            faults << QString("the data has only %1 of the area").arg(share);
        if (layout.bars.size() != figure.colorBars.size())
            faults << "a colour bar is missing";
        for (const FigureLayout::PlacedBar& bar : layout.bars) {
            if (std::max(bar.rect.width(), bar.rect.height()) < 50 || labelsOn(bar.axis) < 2)
                faults << "a colour bar has collapsed";
        }
        return faults;
    }

    static void addKinds()
    {
        QTest::addColumn<QString>("line");
        // Of the page, in one column. Pictures keep their shape, so they cannot fill every page.
        QTest::addColumn<double>("share");
        // What it says at some size; else nothing may be missing.
        QTest::addColumn<QString>("remark");
        const auto kind = [](const char* name, const QString& line, double share, const char* remark = "") {
            QTest::newRow(name) << line << share << QString(remark);
        };
        kind("curves", "plot $DEMO --tag loss --right-tag psnr --smooth 0.8 --log-y", 0.45);
        kind("curves with NaN", "plot $F/runs/keras-blowup --tag epoch_loss", 0.5);
        kind("groups", "plot $DEMO --tag psnr --group (toys)", 0.5);
        kind("ridges", "plot $DEMO --tag tran", 0.5);
        kind("bands", "plot $DEMO --tag tran --histograms bands", 0.5);
        kind("images", "plot $DEMO --tag rgb/image/0 --step 1200", 0.5);
        kind("heatmap", "heatmap $DEMO/toys_fast model_fine/2", 0.4);
        kind("tiles", "heatmap $F/runs/keras-blowup/conv2 conv2 --step 250", 0.5);
        kind("vector", "heatmap $DEMO/toys_fast model_fine/1", 0.5);
        kind("over steps", "heatmap $DEMO/toys_fast model_fine/2 --over-steps norm", 0.5);
        kind("layers", "layers $F/cases/keras/keras2-functional/model.h5", 0.5);
        kind("many layers", "layers $F/language/manual", 0.5, "rows fit|no room for the column");
        kind("graph", "graph $F/cases/tf/saver-v2 --close conv2 --node conv1/Conv2D", 0.5, "scaled down");
        const QString sentence =
            "activations $F/language/manual --text \"A file that is missing stays in the\" ";
        kind("attention", sentence + "--layer model.layers.1.self_attn:attention_probs", 0.2);
        kind("hidden states", sentence + "--layer model.layers.1", 0.4);
        kind("next tokens", sentence + "--show next-tokens", 0.25);
        kind("overview", sentence + "--show overview", 0.3);
        kind("parting", sentence + "--step 100 --against $F/language/manual", 0.3);
        kind("slice", "density $DEMO/toys_fast --plane z=0 --resolution 32", 0.4);
        kind("stack", "density $DEMO/toys_fast --stack 12 --resolution 32", 0.3);
        kind("scene", "density $DEMO/toys_fast --resolution 16", 0.5);
        kind("photograph", "density $DEMO/toys_fast --draw photograph --frame 3", 0.35);
        kind("ray", "density $DEMO/toys_fast --draw ray --ray 48,48,96,96@3", 0.5);
        const QString pair = "diff $DEMO/toys_fast $DEMO/toys_slow ";
        kind("pair", pair + "--tensor model_fine/2", 0.3);
        kind("pair's histograms", pair + "--tensor model_fine/2 --show histograms", 0.5);
        kind("two slices", pair + "--draw slices --resolution 32", 0.3);
        kind("two surfaces", pair + "--draw surfaces --resolution 16", 0.5);
        kind("two renders", pair + "--draw renders", 0.5);
        kind("blocks", "drift $F/hot-block/run --measure rms --fold", 0.3);
        kind("grid", "drift $F/hot-block/run --measure adam_update --grid", 0.35);
        const QString three = "diff $F/hot-block/run $F/hot-block/run $F/hot-block/run --steps 100,300,500 ";
        kind("distances", three, 0.3);
        kind("sides", three + "--draw sides", 0.2);
        kind("spectrum", "spectrum $F/hot-block/run model/lm_head.weight --over-steps", 0.4);
        kind("projection", "project $F/matrices/digits.npz pixels --labels digit", 0.45);
        kind("mesh", "mesh $F/matrices/logs pyramid_VERTEX", 0.5);
        kind("sound", "plot $F/matrices/logs --tag tone", 0.5);
        kind("parallel", "plot $F/runs/trainer-sweep --parallel --tag eval/loss", 0.45);
        kind("scatter", "plot $F/runs/trainer-sweep --against learning_rate --tag eval/loss", 0.45);
        kind("drift", "drift $DEMO/toys_fast", 0.4);
    }

    /// What poppler reads in a PDF, and what it complains of.
    static std::pair<QString, QString> readByPoppler(const QByteArray& pdf)
    {
        const Scratch scratch;
        scratch.write("figure.pdf", pdf);
        const QString line =
            "cd '" + scratch.path()
            + "' && pdftotext figure.pdf text 2>errors && pdftoppm -r 30 figure.pdf page 2>>errors";
        // NOLINTNEXTLINE(bugprone-command-processor): ThreadSanitizer cannot follow QProcess.
        if (std::system(qPrintable(line)) != 0)
            throw Error("poppler failed: " + contentsOf(scratch.path("errors")));
        return {contentsOf(scratch.path("text")), contentsOf(scratch.path("errors"))};
    }

private slots:
    void nothingIsCutOrOverlaps_data() { addKinds(); }

    void nothingIsCutOrOverlaps()
    {
        QFETCH(QString, line);
        QFETCH(double, share);
        QFETCH(QString, remark);
        QStringList faults;
        QStringList remarks;
        withRecipe(line, [&](const FigureRecipe& recipe) {
            for (const QString size : {"85x64mm", "85x110mm", "180x60mm", "180x100mm", "900x560"}) {
                FigureStyle style = specFrom<FigureOptions>({{"size", {size}}, {"dpi", {"96"}}}).style();
                style.isPreview = true;
                const Painting painting = recipe.prepare(style, {});
                TextRecorder recorder;
                FigureReport report;
                Canvas canvas(recorder, style);
                canvas.report = &report;
                painting(canvas);
                remarks << report.remarks;

                QStringList found = clashesOf(recorder.texts, {QPointF(), style.pageSize()});
                for (const auto& [box, text] : recorder.texts) {
                    if (text.contains(u'…') || text.endsWith(" more"))
                        found << '"' + text + "\" is elided";
                }
                canvas.takeFigure = [&](const Figure& figure) {
                    found << layoutFaults(figure, canvas.rect(), size == u"85x64mm" ? share : 0);
                };
                painting(canvas);
                for (const QString& fault : std::as_const(found))
                    faults << size + ": " + fault;
            }
        });
        QVERIFY2(faults.isEmpty(), qPrintable(faults.mid(0, 8).join("; ")));
        QCOMPARE(remarks.isEmpty(), remark.isEmpty());
        QCOMPARE(remarks.filter(QRegularExpression(remark)), remarks);
    }

    void itsPdfIsSoundAndItCanGoWithoutItsTitle_data() { addKinds(); }

    void itsPdfIsSoundAndItCanGoWithoutItsTitle()
    {
        QFETCH(QString, line);
        withRecipe(line, [&](const FigureRecipe& recipe) {
            FigureStyle style =
                specFrom<FigureOptions>({{"size", {"85x64mm"}}, {"dpi", {"96"}}, {"no-title", {""}}}).style();
            style.isPreview = true;
            const Painting painting = recipe.prepare(style, {});
            const auto [text, errors] =
                readByPoppler(std::get<QByteArray>(renderFigure(painting, style, FigureFormat::Pdf)));
            QCOMPARE(errors, "");
            const auto isUnknown = [](QChar character) {
                return character.category() == QChar::Other_PrivateUse;
            };
            QVERIFY2(std::ranges::none_of(text, isUnknown), qPrintable(text));

            TextRecorder recorder;
            Canvas canvas(recorder, style);
            QString heading = "it is no Figure";
            canvas.takeFigure = [&](const Figure& figure) { heading = figure.title + figure.note; };
            painting(canvas);
            QCOMPARE(heading, "");
        });
    }

    void textIsCopiedFromAPdfAsItWasTyped()
    {
        const Scratch scratch;
        const QString title = "A-B (LR=0.1+2) [3x3] a->b: 1:2 {X}";
        const QString path = scratch.path("a.pdf");
        QCOMPARE(
            command({"plot", demoPath(), "--tag=loss", "--title", title, "--y-label=PSNR (DB)", "-o", path})
                .err,
            "");
        const QString text = readByPoppler(contentsOf(path)).first;
        VERIFY_CONTAINS(text, title);
        VERIFY_CONTAINS(text, "PSNR (DB)");
    }

    void whatDoesNotFitIsSaidOutsideTheFigure()
    {
        const Scratch scratch;
        const CommandResult result =
            command({"layers", fixture("language/manual"), "--size=85x30mm", "-o", scratch.path("a.svg")});
        QCOMPARE(result.status, Done);
        VERIFY_CONTAINS(result.err, "rows fit; make the figure larger");
        QVERIFY(!contentsOf(scratch.path("a.svg")).contains("make the figure"));
        QVERIFY(contentsOf(scratch.path("a.svg")).contains("The first "));
    }
};

TENSORSCOPE_SUITE(PrintFitTest);

} // namespace tensorscope::testing

#include "PrintFitTest.moc"
