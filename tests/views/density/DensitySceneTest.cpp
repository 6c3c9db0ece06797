#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/export/FigureFile.h"
#include "views/render/RenderView.h"
#include "views/scene/SceneOverlay.h"
#include "views/scene/SceneView.h"
#include "views/slice/SlicePane.h"

namespace tensorscope::testing {

class DensitySceneTest : public QObject {
    Q_OBJECT

    /// A small lump around one point of a grid over -1 … 1.
    static nerf::Samples lumpAt(const nerf::Counts& place)
    {
        const nerf::Grid grid = nerf::Grid::filling(nerf::Box::cube(-1, 1), {9, 9, 9});
        std::vector<float> values(grid.size());
        values[grid.indexOf(place)] = 1;
        return {grid, values};
    }

private slots:
    void initTestCase()
    {
        if (qEnvironmentVariableIsEmpty("DISPLAY"))
            QSKIP("The scene needs an X server.");
    }

    void surfacesAreDrawnWhereTheProjectionSays_data()
    {
        QTest::addColumn<bool>("isForwardFacing");
        QTest::addColumn<QSize>("size");
        QTest::newRow("object") << false << QSize(300, 200);
        QTest::newRow("mirrored, in tiles") << true << QSize(2100, 260);
    }

    void surfacesAreDrawnWhereTheProjectionSays()
    {
        QFETCH(bool, isForwardFacing);
        QFETCH(QSize, size);
        const nerf::Scene scene{.isForwardFacing = isForwardFacing,
                                .surfaces = {{nerf::surfaceOf(lumpAt({6, 6, 3}), 0.3), Qt::red},
                                             {nerf::surfaceOf(lumpAt({1, 2, 5}), 0.3), Qt::blue}}};
        const nerf::Camera camera{10, -5, 1.1, 0.05, 0};
        const QImage picture = nerf::renderScene(scene, nerf::shotOf(camera, size, 1, Theme::light()));
        const nerf::Projection projection(camera, scene.bounds, isForwardFacing, size);
        QCOMPARE(picture.size(), size);
        const QColor first = picture.pixelColor(projection.pixelOf({0.5, 0.5, -0.25}).toPoint());
        const QColor second = picture.pixelColor(projection.pixelOf({-0.75, -0.5, 0.25}).toPoint());
        QVERIFY2(first.red() > 2 * first.blue(), qPrintable(first.name()));
        QVERIFY2(second.blue() > 2 * second.red(), qPrintable(second.name()));
        QCOMPARE(picture.pixelColor(1, 1), Theme::light().canvas);
    }

    void planesAndSlicesMoveEachOtherAndTheExportFollows()
    {
        Driver driver({demoPath("toys_fast")}, pageName::density);
        driver.type("Resolution", "24");
        driver.type("Crosshair", "0,0,-0.5");
        auto& view = driver.find<nerf::SceneView>();
        const auto drag = [&](QPoint from, QPoint distance) {
            QTest::mousePress(&view, Qt::LeftButton, {}, from);
            QTest::mouseMove(&view, from + distance);
            QTest::mouseRelease(&view, Qt::LeftButton, {}, from + distance);
            driver.settle();
        };
        QCOMPARE(view.scene().planes.at(2).plane.offset, -0.5);
        QVERIFY(view.scene().surfaces.at(0).mesh->triangles.size() > 500);

        const QPoint handle = view.handleOf(2)->toPoint();
        drag(handle, {0, -40});
        QVERIFY(driver.find<nerf::SlicePane>("z slice").view().plane.offset > -0.3);
        QVERIFY(std::abs(view.handleOf(2)->y() - (handle.y() - 40)) < 2);
        QVERIFY(!driver.workspace().spec<DensitySpec>().camera);
        drag({8, 40}, {50, 0});
        QCOMPARE(driver.workspace().spec<DensitySpec>().camera->turn, -20);

        const QImage before = view.grab().toImage();
        driver.click("Surface");
        const QImage bare = view.grab().toImage();
        driver.click("Volume rendering");
        QVERIFY(before != bare && bare != view.grab().toImage());

        const FigureRecipe recipe = driver.page().figures(driver.workspace()).front();
        QVERIFY(recipe.needsDisplay);
        const FigureStyle style{.size = {320, 240}, .isForFile = true};
        const QImage picture = draftImage(recipe.prepare(style, {}), style).finished();
        const Scratch scratch;
        QCOMPARE(command(recipe.command + QStringList{"--size=320x240", "-o", scratch.path("scene.png")}).err,
                 QString());
        QCOMPARE(QImage(scratch.path("scene.png")).convertToFormat(picture.format()), picture);
    }

    void theSceneSharesItsCameraAndShowsTheTrainingCameras()
    {
        Driver driver({demoPath("toys_fast")}, pageName::density);
        driver.type("Resolution", "24");
        auto& view = driver.find<nerf::SceneView>();
        auto& render = driver.find<nerf::RenderView>();
        const QImage first = render.rendered().image;
        driver.drag(view, {8, 40}, {108, 40});
        QVERIFY(render.rendered().image != first);
        driver.drag(render, {108, 40}, {58, 40});
        QCOMPARE(view.camera().turn, -20);

        QVERIFY(view.scene().frusta.shown().empty());
        driver.click("Training cameras in 3D");
        QCOMPARE(view.scene().frusta.shown().size(), 24U);
        for (const int frame : view.scene().frusta.shown())
            QVERIFY(QRectF(view.rect()).contains(view.frustumPixel(frame)));
        QTest::mouseClick(&view, Qt::LeftButton, {}, view.frustumPixel(7).toPoint());
        driver.settle();
        QCOMPARE(driver.workspace().spec<DensitySpec>().frame, 7);
        QVERIFY(render.rendered().likeness);
    }

    void theOpacityCurveDecidesWhatTheVolumeShows()
    {
        const Scratch scratch;
        const auto pictureWith = [&](const QStringList& flags) {
            const QStringList words{"density",
                                    demoPath("toys_fast"),
                                    "--resolution=24",
                                    "--no-surface",
                                    "--volume",
                                    "--no-planes",
                                    "--size=300x200",
                                    "--no-title",
                                    "-o",
                                    scratch.path("cloud.png")};
            command(words + flags);
            return QImage(scratch.path("cloud.png")).pixelColor(115, 115);
        };
        QVERIFY(pictureWith({}) != Theme::light().canvas);
        QCOMPARE(pictureWith({"--opacity=1:0,50:0"}), Theme::light().canvas);
    }
};

TENSORSCOPE_SUITE(DensitySceneTest);

} // namespace tensorscope::testing

#include "DensitySceneTest.moc"
