#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/pages/layers/graph/GraphCanvas.h"

#include <QClipboard>
#include <QDir>
#include <QScopeGuard>
#include <QXmlStreamReader>

namespace tensorscope::testing {

class GraphViewTest : public QObject {
    Q_OBJECT

    /// A window on the Graph tab.
    struct GraphDriver : Driver {
        explicit GraphDriver(const QStringList& paths)
            : Driver(paths, pageName::layers)
        {
            clickTab("Graph");
        }

        GraphCanvas& canvas() const { return find<GraphCanvas>(); }
        const Drawing& drawing() const { return *canvas().drawing(); }
        QString chosen() const
        {
            return drawing().diagram.chosen ? drawing().itemOf(*drawing().diagram.chosen).path : "";
        }

        /// -1 if it is not on show.
        int box(const QString& path) const
        {
            int index = int(drawing().boxes.size()) - 1;
            while (index >= 0 && drawing().itemOf(index).path != path)
                --index;
            return index;
        }

        QPoint titleOf(const QString& path) const
        {
            if (box(path) < 0)
                throw Error("no box is called " + path);
            const QRectF rect = canvas().rectOf(box(path));
            return QPointF(rect.center().x(), rect.top() + 5).toPoint();
        }

        void clickAt(QPoint position, bool twice = false)
        {
            QTest::mouseClick(&canvas(), Qt::LeftButton, {}, position);
            settle();
            if (twice)
                QTest::mouseDClick(&canvas(), Qt::LeftButton, {}, position);
            settle();
        }

        /// What "Copy as Command" gives, writing to `output`.
        CommandResult runCopiedCommand(const QString& output)
        {
            press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
            return commandFromShellLine(QApplication::clipboard()->text().section(" -o ", 0, -2) + " -o "
                                        + output);
        }
    };

    static QString saver() { return fixture("cases/tf/saver-v2"); }
    static QString llama() { return fixture("cases/running/hf-llama3/model"); }
    static QString training() { return fixture("runs/keras-blowup"); }

    /// Empty unless it is well-formed.
    static QStringList textsInSvg(const QString& path)
    {
        QStringList texts;
        QXmlStreamReader reader(contentsOf(path));
        while (!reader.atEnd()) {
            if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
                texts << reader.readElementText();
        }
        return reader.hasError() ? QStringList() : texts;
    }

private slots:
    void aScopeOpensAndClosesWhereItStands()
    {
        GraphDriver driver({llama()});
        const QString blocks = "model/layers/0..layers.1";
        QCOMPARE(driver.box("model/layers/0"), -1);

        const int top = driver.titleOf(blocks).y();
        driver.clickAt(driver.titleOf(blocks), true);
        QVERIFY(driver.box("model/layers/0") >= 0 && driver.box("model/layers/1") >= 0);
        QVERIFY(std::abs(driver.titleOf(blocks).y() - top) <= 2);
        QCOMPARE(driver.workspace().spec<GraphSpec>().open, QStringList{blocks});

        const QPointF arrow = driver.canvas().rectOf(driver.box("model")).topLeft() + QPointF(10, 10);
        driver.clickAt(arrow.toPoint());
        QCOMPARE(driver.box(blocks), -1);
        driver.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(driver.box(blocks) >= 0);
    }

    void aClickShowsTheNodesAttributesAndWeights()
    {
        GraphDriver driver({saver()});
        driver.clickAt(driver.titleOf("conv1/Conv2D"));
        auto& rows = driver.find<QAbstractItemView>("Node");
        QCOMPARE(rows.indexAt(rowCentre(rows, "padding")).siblingAtColumn(1).data().toString(), "SAME");
        QCOMPARE(driver.find<HeatmapPane>().scene()->title, "conv1/weights");
        driver.click("Copy Name");
        QCOMPARE(QApplication::clipboard()->text(), "conv1/Conv2D:0");

        driver.clickRow(rows, "conv1/add");
        QCOMPARE(driver.chosen(), "conv1/add");
        driver.clickAt(driver.titleOf("conv1/add"), true);
        QCOMPARE(driver.workspace().page, pageName::tensor);
        QCOMPARE(driver.workspace().selection.name, "conv1/biases");
    }

    void withAnInputAClickShowsTheOutput()
    {
        GraphDriver driver({fixture("cases/keras/keras2-functional/model.h5")});
        driver.drop(fixture("cases/keras/keras2-functional/input.npy"));
        driver.clickTab("Layers");
        driver.clickAt(driver.titleOf("dilated"));
        QCOMPARE(driver.find<HeatmapPane>().scene()->title, "dilated for input.npy");
    }

    void aSearchOpensTheScopesAroundItsMatchesAndStepsThroughThem()
    {
        GraphDriver driver({llama()});
        driver.type("Filter by name, type or shape", "gate_proj");
        QCOMPARE(driver.chosen(), "model.layers.0.mlp.gate_proj");
        VERIFY_CONTAINS(driver.visibleText(), "Match 1 of 2");
        driver.press(Qt::Key_Return);
        QCOMPARE(driver.chosen(), "model.layers.1.mlp.gate_proj");
        QVERIFY(driver.canvas().area().contains(driver.canvas().rectOf(driver.box(driver.chosen()))));
        driver.click("Next match");
        QCOMPARE(driver.chosen(), "model.layers.0.mlp.gate_proj");
        driver.type("Filter by name, type or shape", "no such thing");
        VERIFY_CONTAINS(driver.visibleText(), "No drawn node matches");
    }

    void theKeysWalkAndOpen()
    {
        GraphDriver driver({saver()});
        driver.clickAt(driver.titleOf("images"));
        driver.press(Qt::Key_Down);
        QCOMPARE(driver.chosen(), "conv1");
        driver.press(Qt::Key_Return);
        driver.press(Qt::Key_Down);
        QCOMPARE(driver.chosen(), "Relu");
        driver.press(Qt::Key_Escape);
        QCOMPARE(driver.chosen(), "");
    }

    void itZoomsPansAndFits()
    {
        GraphDriver driver({fixture("cases/keras/keras2-functional/model.h5")});
        GraphCanvas& canvas = driver.canvas();
        const QRectF first = canvas.rectOf(driver.box("dilated"));
        const QRect around = first.adjusted(-100, -60, 100, 60).toRect();
        driver.drag(canvas, around.topLeft(), around.bottomRight());
        const QRectF zoomed = canvas.rectOf(driver.box("dilated"));
        QVERIFY(zoomed.width() > 1.5 * first.width());
        driver.drag(canvas, {20, 200}, {20, 150}, Qt::ShiftModifier);
        QVERIFY(std::abs(canvas.rectOf(driver.box("dilated")).top() - (zoomed.top() - 50)) <= 1);

        driver.press(Qt::Key_F);
        for (int box = 0; box < std::ssize(driver.drawing().boxes); ++box)
            QVERIFY(canvas.area().contains(canvas.rectOf(box)));
    }

    void theColoursAreTheCountsAndTheChanges()
    {
        GraphDriver driver({training()});
        driver.choose("Part", "ckpt");
        const auto valueOf = [&](const QString& path) {
            return driver.drawing().boxes[driver.box(path)].value;
        };
        driver.choose("Colour", "Parameters");
        QCOMPARE(valueOf("conv2"), 3 * 3 * 8 * 12 + 12);
        QVERIFY(!valueOf("relu2") && driver.canvas().figure().colorBars.size() == 1);
        driver.choose("Colour", "Activation size");
        QCOMPARE(valueOf("relu2"), 7 * 7 * 12);

        // From NumPy, over the layer's kernel and bias in ckpt_11 and ckpt_12.
        driver.bench.context.moveCursor(*driver.page().shownAddress(), 12);
        driver.choose("Colour", "Change");
        QVERIFY(std::abs(valueOf("logits").value_or(0) - 0.0405811812) < 1e-7);
        driver.press(Qt::Key_Left);
        VERIFY_CONTAINS(driver.visibleText(), "no earlier checkpoint");
    }

    void theCopiedCommandDrawsTheSame()
    {
        const Scratch scratch;
        GraphDriver driver({saver()});
        driver.clickAt(driver.titleOf("conv1"), true);
        driver.choose("Colour", "Parameters");
        QCOMPARE(driver.runCopiedCommand(scratch.path("graph.svg")).err, "");
        const QStringList texts = textsInSvg(scratch.path("graph.svg"));
        for (const Drawing::Box& box : driver.drawing().boxes)
            QVERIFY2(texts.contains(box.title), qPrintable(box.title));
        QCOMPARE(texts.count("Conv2D"), 1);
        QVERIFY(texts.contains("?×6×6×4") && texts.contains("params"));
        QCOMPARE(driver.runCopiedCommand(scratch.path("graph.pdf")).status, Done);
        QVERIFY(contentsOf(scratch.path("graph.pdf")).startsWith("%PDF"));
    }

    void theDifferenceIsFromComparesOtherSide()
    {
        const Scratch scratch;
        GraphDriver driver({training() + "/ckpt_12.keras", training() + "/ckpt_11.keras"});
        driver.choose("Colour", "Difference");
        VERIFY_CONTAINS(driver.visibleText(), "Against ckpt_11.keras");
        QCOMPARE(driver.runCopiedCommand(scratch.path("graph.csv")).status, Done);
        VERIFY_CONTAINS(QString(contentsOf(scratch.path("graph.csv"))), "logits,Dense,1,327,0.040581");
    }

    void aSavedModelIsDrawnAsItsLayersOrItsFunction()
    {
        const GraphDriver driver({fixture("cases/tf/saved-model")});
        QVERIFY(driver.drawing().edges.size() >= 2);
        for (const Drawing::Box& box : driver.drawing().boxes)
            QVERIFY(!box.title.contains("PartitionedCall"));
    }

    void namesThatLookLikeSyntaxStayText()
    {
        const Scratch scratch;
        const QString path = scratch.write(
            "graph.pbtxt", "node { name: \"a\\\"];x->y//<b>&\" op: \"Placeholder\" }\n"
                           "node { name: \"}%1\" op: \"Relu\" input: \"a\\\"];x->y//<b>&\" }\n");
        QCOMPARE(command({"graph", path, "-o", scratch.path("graph.svg")}).err, "");
        const QStringList texts = textsInSvg(scratch.path("graph.svg"));
        QVERIFY(texts.contains("a\"];x->y/<b>&") && texts.contains("}%1"));
    }

    void anUnknownScopeIsAnErrorOnTheCommandLineOnly()
    {
        const Scratch scratch;
        const CommandResult result =
            command({"graph", saver(), "--open", "conv1/adb", "-o", scratch.path("graph.svg")});
        QCOMPARE(result.status, Failed);
        VERIFY_CONTAINS(result.err, "the nearest: \"conv1/add\"");

        GraphDriver driver({saver()});
        driver.bench.session.editSpec<GraphSpec>([](GraphSpec& spec) { spec.open = {"of/another/model"}; });
        driver.settle();
        QCOMPARE(driver.runCopiedCommand(scratch.path("graph.svg")).status, Done);
    }

    void withoutDotItSaysHowToGetItAndOffersTheList()
    {
        if (qEnvironmentVariableIsSet("TENSORSCOPE_TEST_RUNNER"))
            QSKIP("under valgrind, posix_spawn cannot report that a program is missing");
        const Scratch scratch;
        const auto restore = qScopeGuard([path = qgetenv("PATH")] { qputenv("PATH", path); });
        qputenv("PATH", QFile::encodeName(scratch.path()));
        GraphDriver driver({saver()});
        VERIFY_CONTAINS(driver.visibleText(), "apt install graphviz");
        driver.click("List the Nodes");
        QVERIFY(driver.find<QAbstractItemView>("Graph nodes").model()->rowCount() > 0);
    }
};

TENSORSCOPE_SUITE(GraphViewTest);

} // namespace tensorscope::testing

#include "GraphViewTest.moc"
