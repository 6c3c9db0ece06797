#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/pages/tensor/ProjectionView.h"

#include <QBuffer>

namespace tensorscope::testing {

class MatrixViewsTest : public QObject {
    Q_OBJECT

    const QString m_logs = fixture("matrices/logs");

    static void select(Driver& driver, const QString& name, const QString& part = {})
    {
        driver.bench.session.edit([&](Workspace& workspace) {
            const RunAddress run = driver.bench.store.snapshot().runs().front().address;
            workspace.selection = {run.source, run.run, part, name};
            workspace.page = pageName::tensor;
        });
        driver.settle();
    }

    static QString viewsOffered(const Driver& driver)
    {
        const auto& box = driver.find<QComboBox>("Show as");
        QStringList items;
        for (int item = 0; item < box.count(); ++item)
            items << (item == box.currentIndex() ? '[' + box.itemText(item) + ']' : box.itemText(item));
        return items.join(' ');
    }

    static const PointPicture& pictureOf(const Driver& driver)
    {
        const PointPicturePointer& picture = driver.find<ProjectionView>().picture();
        if (!picture)
            throw Error("no points are shown: " + driver.visibleText());
        return *picture;
    }

    /// Whether the page's own data, its command, and `export` of its workspace give the same file.
    static bool isRebuilt(Driver& driver, const QString& exported)
    {
        const Scratch scratch;
        const FigureRecipe recipe = driver.page().figures(driver.workspace()).front();
        QBuffer own;
        own.open(QIODevice::WriteOnly);
        recipe.data.front().write(own, {});
        const QString path = scratch.path("data." + recipe.data.front().suffix);
        const CommandResult result = command(recipe.command + QStringList{"-o", path});
        if (result.status != Done)
            throw Error(recipe.command.join(' ') + ": " + result.err);
        driver.window.documents().saveTo(scratch.path("saved.tscope"));
        driver.settle();
        command({"export", scratch.path("saved.tscope"), "-o", scratch.path("out")});
        return !own.data().isEmpty() && contentsOf(path) == own.data()
            && contentsOf(scratch.path("out/" + exported)) == own.data();
    }

private slots:
    void eachViewIsOfferedOnlyWhereItApplies()
    {
        Driver driver({fixture("matrices/digits.npz")});
        QCOMPARE(viewsOffered(driver), "[Heatmap] Table Spectrum Projection");
        driver.choose("Show as", "Spectrum");
        // Three pixels are blank in every picture.
        VERIFY_CONTAINS(driver.find<PlotWidget>("Singular values").figure().note, "rank 61");
        select(driver, "digit", "digits");
        QCOMPARE(viewsOffered(driver), "[Heatmap] Table");
        QVERIFY(driver.find<HeatmapPane>().scene());
        select(driver, "pixels", "digits");
        QCOMPARE(viewsOffered(driver), "Heatmap Table [Spectrum] Projection");

        driver.choose("Show as", "Projection");
        driver.type("Labels", "digit");
        QCOMPARE(pictureOf(driver).frame.legend.size(), 10);
        driver.type("Slice", "5:25");
        QCOMPARE(pictureOf(driver).describe(0), "row 0   digit = 5");
        QVERIFY(isRebuilt(driver, "tensor-projection.csv"));
    }

    void aSpectrumFollowsTheCursorAndSubtractsAnotherStep()
    {
        Driver driver({fixture("language/manual")});
        select(driver, "model.layers.0.mlp.up_proj.weight", "model");
        driver.choose("Show as", "Spectrum");
        const auto note = [&] { return driver.find<PlotWidget>("Singular values").figure().note; };
        driver.click("Every step");
        VERIFY_CONTAINS(note(), "among 2 steps");
        QVERIFY(isRebuilt(driver, "tensor-spectrum.csv"));
        driver.click("Every step");
        driver.choose("Minus", "Another step");
        VERIFY_CONTAINS(note(), "step 1,500 minus manual, step 100");
        QVERIFY(isRebuilt(driver, "tensor-spectrum.csv"));
        driver.press(Qt::Key_Left);
        VERIFY_CONTAINS(note(), "rank 0");
    }

    void anAdapterIsSubtractedFromItsBase()
    {
        Driver driver({fixture("cases/running/hf-lora/base"), fixture("cases/running/hf-lora/adapter")});
        select(driver, "model.layers.0.self_attn.q_proj.weight", "model");
        driver.choose("Show as", "Spectrum");
        driver.choose("Minus", "adapter");
        VERIFY_CONTAINS(driver.find<PlotWidget>("Singular values").figure().note, "rank 4");
        QVERIFY(isRebuilt(driver, "tensor-spectrum.csv"));
    }

    void aPairOfComparesLeadsToTheSpectrumOfItsChange()
    {
        Driver driver({fixture("cases/running/hf-lora/base"), fixture("cases/running/hf-lora/adapter")},
                      pageName::compare);
        auto& table = driver.find<QAbstractItemView>("Paired tensors");
        driver.chooseFromMenu(*table.viewport(), rowCentre(table, "model.layers.0.self_attn.v_proj.weight"),
                              "Spectrum of B");
        const Figure& figure = driver.find<PlotWidget>("Singular values").figure();
        QCOMPARE(figure.title, "model.layers.0.self_attn.v_proj.weight");
        VERIFY_CONTAINS(figure.note, "rank 4");
    }

    void aLoggedEmbeddingOpensAsPointsThatCanBeExplored()
    {
        Driver driver({m_logs});
        select(driver, "features");
        QCOMPARE(pictureOf(driver).coloredBy, "digit");
        auto& pane = driver.find<ScatterPane>();
        const auto pixelOf = [&](int row) {
            const Points& points = pictureOf(driver).projection->points;
            return pane.transform().map(QPointF(points(row, 0), points(row, 1))).toPoint();
        };
        driver.hover(pane, pixelOf(7));
        driver.settle();
        VERIFY_CONTAINS(driver.visibleText(), "row 7   name = seven #7");
        QTest::mouseClick(&pane, Qt::LeftButton, {}, pixelOf(7));
        driver.settle();
        QCOMPARE(pictureOf(driver).found->chosen, 7);
        const std::int64_t nearest = pictureOf(driver).found->near.front().row;
        driver.clickRow(driver.find<QAbstractItemView>("Rows found"), pictureOf(driver).nameOf(nearest));
        QCOMPARE(pictureOf(driver).found->chosen, nearest);

        driver.type("Near", "nowhere");
        VERIFY_CONTAINS(driver.visibleText(), "no label \"nowhere\"");
        driver.type("Near", " ");
        driver.type("Find", "NINE #1");
        QCOMPARE(pictureOf(driver).found->matches, (std::vector<std::int64_t>{19, 105, 119}));
        driver.choose("Colour by", "ink");
        QCOMPARE(pictureOf(driver).frame.colorBars.size(), 1);

        const QPoint before = pixelOf(7);
        driver.drag(pane, {300, 300}, {340, 280}, Qt::ShiftModifier);
        QCOMPARE_LE((pixelOf(7) - before - QPoint(40, -20)).manhattanLength(), 2);
        driver.page().fit();
        driver.settle();
        QCOMPARE(pixelOf(7), before);
    }

    void anEarlierStepIsAlignedWhateverWasSeenBefore()
    {
        Driver driver({m_logs});
        select(driver, "features");
        driver.press(Qt::Key_Left);
        driver.press(Qt::Key_Left);
        driver.choose("Method", "UMAP");
        driver.press(Qt::Key_Right);
        VERIFY_CONTAINS(pictureOf(driver).frame.note, "step 20  ·  UMAP of [120, 8]  ·  aligned to step 100");
        QVERIFY(isRebuilt(driver, "tensor-projection.csv"));
        driver.click("Align the steps");
        QVERIFY(!pictureOf(driver).projection->alignedTo);
    }

    void labelsThatDoNotFitAreLeftOutWithAWord()
    {
        const Scratch scratch;
        const QString logs = scratch.copy(m_logs, "logs");
        scratch.write("logs/00100/features/metadata.tsv", "a\nb\n");
        Driver driver({logs});
        select(driver, "features");
        VERIFY_CONTAINS(pictureOf(driver).frame.footnotes.join(' '), "it has 2 lines of labels");
        QCOMPARE(pictureOf(driver).nameOf(5), "5");
    }

    void pointsAndMeshesAreDrawnInTheScene()
    {
        Driver driver({m_logs}, pageName::curves);
        const auto colouredPixels = [&] {
            const QImage image = driver.find<nerf::SceneView>().grab().toImage();
            int count = 0;
            for (int y = 30; y < image.height() - 80; y += 2) {
                for (int x = 0; x < image.width(); x += 2)
                    count += int(image.pixelColor(x, y).saturation() > 120);
            }
            return count;
        };
        select(driver, "pyramid_FACE");
        QCOMPARE(viewsOffered(driver), "Heatmap Table [3D]");
        VERIFY_CONTAINS(driver.find<FramedScene>().figure().note, "4 vertices, 4 faces");
        QCOMPARE_GT(colouredPixels(), 3000);
        QVERIFY(isRebuilt(driver, "tensor-mesh.obj"));
        select(driver, "cloud_VERTEX");
        driver.type("Item", "1");
        VERIFY_CONTAINS(driver.find<FramedScene>().figure().note, "item 1 of 2  ·  60 points");
        QCOMPARE_GT(colouredPixels(), 200);

        select(driver, "features");
        driver.choose("Dimensions", "3");
        QCOMPARE_GT(colouredPixels(), 300);
        auto& view = driver.find<nerf::SceneView>();
        driver.drag(view, {200, 200}, {260, 200});
        QVERIFY(driver.workspace().spec<ProjectionSpec>().camera);
        const nerf::Vec3 point = pictureOf(driver).projection->points.row(7);
        QTest::mouseClick(&view, Qt::LeftButton, {},
                          view.scene().projection(view.camera(), view.size()).pixelOf(point).toPoint());
        driver.settle();
        QCOMPARE(pictureOf(driver).found->chosen, 7);
    }
};

TENSORSCOPE_SUITE(MatrixViewsTest);

} // namespace tensorscope::testing

#include "MatrixViewsTest.moc"
