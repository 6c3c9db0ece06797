#include "model/spec/WorkspaceJson.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/export/FigureFile.h"
#include "views/pages/density/OpacityEditor.h"
#include "views/render/RayPane.h"
#include "views/render/RenderView.h"
#include "views/slice/SlicePane.h"

namespace tensorscope::testing {

/// These run without OpenGL. DensitySceneTest has what needs the 3D scene.
class RenderPaneTest : public QObject {
    Q_OBJECT

    struct Toys : Driver {
        explicit Toys(const QString& path = demoPath("toys_fast"))
            : Driver({path}, pageName::density)
        {
        }

        nerf::RenderView& view() const { return find<nerf::RenderView>("render"); }
        const nerf::Rendered& rendered() const { return view().rendered(); }
        DensitySpec spec() const { return workspace().spec<DensitySpec>(); }
        bool shows(const QString& name) const
        {
            return attempt([&] { find(name); }).has_value();
        }

        void clickAt(QWidget& widget, QPointF position)
        {
            QTest::mouseClick(&widget, Qt::LeftButton, {}, position.toPoint());
            settle();
        }

        FigureRecipe figure(const QString& name) const
        {
            const std::vector<FigureRecipe> all = page().figures(workspace());
            const auto found = std::ranges::find(all, name, &FigureRecipe::name);
            if (found == all.end())
                throw Error("there is no figure " + name);
            return *found;
        }
    };

    /// The share of its pixels that are far from grey.
    static double colourfulness(const QImage& image)
    {
        int count = 0;
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x)
                count += int(image.pixelColor(x, y).hsvSaturationF() > 0.35F);
        }
        return double(count) / (image.width() * image.height());
    }

    /// The demo's newest checkpoint in a folder of its own, away from its data set.
    static QString loneRun(const Scratch& scratch)
    {
        scratch.copy(demoPath("toys_fast/model_fine_002400.npy"), "run/model_fine_002400.npy");
        return scratch.path("run");
    }

    static void checkCommandMakes(const FigureRecipe& recipe)
    {
        const Scratch scratch;
        const FigureOptions options{.size = {320, 200}};
        const QImage picture = draftImage(recipe.prepare(options.style(), {}), options.style()).finished();
        QCOMPARE(commandFromShellLine(commandLine(recipe, options, scratch.path("made.png"))).err, QString());
        QCOMPARE(QImage(scratch.path("made.png")).convertToFormat(picture.format()), picture);
    }

private slots:
    void theToysAreLearnedInColour()
    {
        Toys toys;
        QVERIFY(toys.rendered().isSharp);
        QCOMPARE(toys.rendered().image.size(), toys.view().area().size().toSize());
        QVERIFY(colourfulness(toys.rendered().image) > 0.05);
        QCOMPARE(toys.rendered().image.pixelColor(0, 0), QColor(Qt::white));

        toys.type("Step", "0");
        QVERIFY(colourfulness(toys.rendered().image) < 0.001);
        toys.choose("Background", "Black");
        QCOMPARE(toys.rendered().image.pixelColor(0, 0), QColor(Qt::black));
    }

    void aDragIsRoughFirstAndUndoneAsOne()
    {
        Toys toys;
        const QImage before = toys.rendered().image;
        QList<bool> sharpness;
        connect(&toys.view(), &nerf::RenderView::changed, this,
                [&] { sharpness << toys.rendered().isSharp; });
        toys.drag(toys.view(), {100, 100}, {200, 100});
        QCOMPARE(toys.spec().camera->turn, -40);
        QVERIFY(!sharpness.front() && sharpness.back());
        QVERIFY(toys.rendered().image != before);
        QVERIFY(!toys.spec().ray);

        toys.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(toys.rendered().image, before);
    }

    void aPixelsRayLeadsToItsMatter()
    {
        Toys toys;
        QVERIFY(!toys.shows("ray"));
        const QRectF area = toys.view().area();
        toys.clickAt(toys.view(), area.center());
        QCOMPARE(toys.view().area(), area);

        auto& chart = toys.find<nerf::RayPane>();
        const nerf::RayPointer trace = chart.trace();
        const QColor shown = toys.rendered().image.pixelColor(toys.spec().ray->pixel);
        QVERIFY((trace->colour - nerf::Rgb(shown.redF(), shown.greenF(), shown.blueF())).norm() < 0.03F);
        QCOMPARE(toys.find<nerf::SlicePane>("z slice").view().ray, trace);

        const auto heaviest = std::ranges::max(trace->samples, {}, &nerf::RayTrace::Sample::weight);
        toys.clickAt(chart, chart.pixelOf(heaviest.t));
        QVERIFY((*toys.spec().crosshair - trace->ray.pointAt(heaviest.t)).norm() < 0.005);
        const nerf::Samples& slice = *toys.find<nerf::SlicePane>("z slice").picture()->samples;
        QVERIFY(slice.valueNear(*toys.spec().crosshair).value_or(0) > heaviest.density / 3);

        toys.drag(toys.view(), {100, 100}, {200, 100});
        QCOMPARE(chart.trace(), trace);
        toys.type("Step", "0");
        QCOMPARE(chart.trace()->ray.direction, trace->ray.direction);
        QVERIFY(chart.trace()->colour != trace->colour);

        toys.click("Close the ray");
        QVERIFY(!toys.shows("ray") && !toys.find<nerf::SlicePane>("z slice").view().ray);
    }

    void aTrainingCameraIsHeldAgainstItsPhotograph()
    {
        Toys toys;
        toys.choose("Camera", "3: r_3");
        const nerf::Rendered rendered = toys.rendered();
        const QImage photograph =
            QImage(demoPath("../data/toys/train/r_3.png")).convertToFormat(QImage::Format_RGB32);
        QCOMPARE(rendered.likeness->photograph, photograph);
        double squares = 0;
        for (qsizetype byte = 0; byte < photograph.sizeInBytes(); ++byte)
            squares += std::pow((photograph.constBits()[byte] - rendered.image.constBits()[byte]) / 255.0, 2);
        QVERIFY(std::abs(rendered.likeness->psnr + 10 * std::log10(squares / (96 * 96 * 3))) < 0.05);
        // The trainer logged about 26 dB.
        QVERIFY2(rendered.likeness->psnr > 23, qPrintable(rendered.psnrText()));

        toys.clickAt(toys.view(), toys.view().area(2).center());
        QCOMPARE(toys.spec().ray->from.frame, 3);
        QVERIFY((toys.spec().ray->pixel - QPoint(48, 48)).manhattanLength() <= 2);
        QVERIFY(std::abs(toys.find<nerf::RayPane>().trace()->ray.origin.norm() - 4) < 1e-4);

        toys.drag(toys.view(), {100, 100}, {110, 100});
        QVERIFY(!toys.spec().frame && !toys.rendered().likeness);
        const nerf::Projection orbit(*toys.spec().camera, nerf::Box::cube(-1.2, 1.2), false, {100, 100});
        QVERIFY(orbit.eye().normalized().dot(toys.find<nerf::RayPane>().trace()->ray.origin / 4) > 0.99);
    }

    void droppedCamerasAreUsedAndTheirFaultsAreNamed()
    {
        const Scratch scratch;
        Toys toys(loneRun(scratch));
        QVERIFY(!toys.shows("Camera"));
        toys.drop(scratch.write("bad/transforms.json", "{}"));
        VERIFY_CONTAINS(toys.visibleText(), "bad/transforms.json: it is no transforms.json");
        QVERIFY(toys.rendered().isSharp);

        scratch.copy(demoPath("../data/toys/transforms_train.json"), "data/transforms_test.json");
        scratch.write("data/train/r_1.png", "no picture");
        toys.drop(scratch.path("data/transforms_test.json"));
        QCOMPARE(toys.workspace().sources.size(), 1U);
        QVERIFY(toys.spec().showsFrusta);
        toys.choose("Camera", "2: r_2");
        QVERIFY(!toys.rendered().likeness && colourfulness(toys.rendered().image) > 0.05);
        toys.choose("Camera", "1: r_1");
        VERIFY_CONTAINS(toys.visibleText(), "r_1.png: it is no PNG");

        toys.click("Forget These Cameras");
        QVERIFY(!toys.shows("Camera") && !toys.spec().frame);
    }

    void camerasBesideTheRunAreFound()
    {
        const Scratch scratch;
        scratch.copy(demoPath("../data/toys/transforms_train.json"), "run/transforms.json");
        Toys toys(loneRun(scratch));
        QCOMPARE(toys.find<QComboBox>("Camera").count(), 25);
        toys.bench.session.editSpec<DensitySpec>([](DensitySpec& spec) { spec.frame = 24; });
        toys.settle();
        VERIFY_CONTAINS(toys.visibleText(), "There is no training camera 24");
        checkCommandMakes(toys.figure("Render"));
    }

    void aFieldWithoutColourHasNoRender()
    {
        const Scratch scratch;
        const QString volume = scratch.path("volume.npy");
        QCOMPARE(command({"density", demoPath("toys_fast"), "--resolution=8", "-o", volume}).err, QString());
        const Toys toys(volume);
        QVERIFY(toys.shows("z slice") && !toys.shows("render") && !toys.shows("Background"));
        VERIFY_CONTAINS(errorOf([&] { toys.figure("Render"); }), "no figure");
    }

    void theOpacityIsEditedOverTheHistogram()
    {
        Toys toys;
        QVERIFY(!toys.shows("Opacity curve"));
        toys.click("Volume rendering");
        auto& editor = toys.find<nerf::OpacityEditor>();
        toys.clickAt(editor, editor.pixelOf({5, 0.9}));
        QCOMPARE(toys.spec().opacity->points.size(), 3U);
        QVERIFY(std::abs(toys.spec().opacity->points[1].density - 5) < 0.2);

        toys.drag(editor, editor.pixelOf({5, 0.9}).toPoint(), editor.pixelOf({10, 0.2}).toPoint());
        const nerf::OpacityCurve::Point moved = toys.spec().opacity->points[1];
        QVERIFY(std::abs(moved.density - 10) < 0.4 && std::abs(moved.opacity - 0.2) < 0.02);
        toys.clickAt(editor, editor.pixelOf(moved));
        QCOMPARE(toys.spec().opacity->points.size(), 2U);

        toys.type("Opacity", "9:1,2:0");
        VERIFY_CONTAINS(toys.visibleText(), "by rising density");
        toys.type("Opacity", "2:0,9:1");
        QCOMPARE(editor.curve().at(0.5, ValueScale({2, 9})), 0.5);
        QTest::mouseDClick(&editor, Qt::LeftButton);
        QVERIFY(!toys.spec().opacity);
    }

    void eachFigureEqualsItsCommand()
    {
        Toys toys;
        toys.type("Step", "1200");
        toys.choose("Background", "Black");
        toys.drag(toys.view(), {100, 100}, {160, 120});
        toys.clickAt(toys.view(), toys.view().area().center());
        QCOMPARE(toys.figure("Render").command.front(), "render");
        checkCommandMakes(toys.figure("Render"));
        checkCommandMakes(toys.figure("Ray"));

        toys.choose("Camera", "5: r_5");
        checkCommandMakes(toys.figure("Render"));
        checkCommandMakes(toys.figure("Render and photograph"));
    }

    void aTurntableIsWrittenAsItsCommandWritesIt()
    {
        Toys toys;
        toys.bench.session.editSpec<FigureOptions>([](FigureOptions& options) { options.size = {120, 90}; });
        const Scratch scratch;
        toys.click("Export…");
        toys.choose("Turntable", "12 frames");
        toys.type("File", scratch.path("shown.png"));
        const QStringList flags{"--size=120x90", "--turntable=12", "-o", scratch.path("made.png")};
        QCOMPARE(command(toys.figure("Render").command + flags).err, QString());
        const auto frame = [&](const QString& name) {
            return QImage(scratch.path(name)).convertToFormat(QImage::Format_RGB32);
        };
        QVERIFY(frame("made_00.png") != frame("made_03.png"));
        QCOMPARE(frame("shown_03.png"), frame("made_03.png"));
    }

    void aWorkspaceKeepsItAll()
    {
        Toys toys;
        toys.choose("Camera", "3: r_3");
        toys.clickAt(toys.view(), toys.view().area().center());
        toys.click("Maximise render");
        QVERIFY(toys.shows("ray") && !toys.shows("z slice"));

        const Scratch scratch;
        const QString path = scratch.path("toys.tscope");
        writeFile(path, workspaceToJson(toys.workspace(), path));
        const Toys again(path);
        QCOMPARE(again.rendered().image, toys.rendered().image);
        QCOMPARE(again.find<nerf::RayPane>().trace()->colour, toys.find<nerf::RayPane>().trace()->colour);
    }

    void aPixelIsSpelledAndRefused()
    {
        for (const QString text : {"3,4,10,20", "3,4,10,20@7", "3,4,10,20@10,5,2"})
            QCOMPARE(Spelling<nerf::PickedPixel>::write(Spelling<nerf::PickedPixel>::read(text)), text);
        for (const QString text : {"3,4", "10,4,10,20", "-1,4,10,20", "0.5,4,10,20", "1,1,1e9,20"})
            VERIFY_CONTAINS(errorOf([&] { Spelling<nerf::PickedPixel>::read(text); }), "no pixel");
    }

    void twoCheckpointsShareOneCamera()
    {
        Driver driver(
            {demoPath("toys_fast/model_fine_000000.npy"), demoPath("toys_fast/model_fine_002400.npy")});
        driver.clickTab("NeRFs");
        const auto imageOf = [&](const QString& side) {
            return driver.find<nerf::RenderView>("render of " + side).rendered().image;
        };
        QVERIFY(colourfulness(imageOf("A")) < 0.001 && colourfulness(imageOf("B")) > 0.05);
        const QImage before = imageOf("B");
        driver.drag(driver.find("render of A"), {50, 80}, {150, 80});
        QVERIFY(imageOf("B") != before);
        checkCommandMakes(driver.page().figures(driver.workspace()).at(2));
    }
};

TENSORSCOPE_SUITE(RenderPaneTest);

} // namespace tensorscope::testing

#include "RenderPaneTest.moc"
