#include "app/files/WorkspaceFile.h"
#include "app/window/Documents.h"
#include "model/compare/CompareSpec.h"
#include "model/compare/PairLook.h"
#include "model/curves/CurveSpec.h"
#include "model/heatmap/TensorSpec.h"
#include "model/layers/LayersSpec.h"
#include "model/nerf/DensitySpec.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/FullDisk.h"
#include "support/Suite.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/heatmap/TracePane.h"
#include "views/pages/PageKinds.h"

#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>

namespace tensorscope::testing {

class SavedWorkspaceTest : public QObject {
    Q_OBJECT

private slots:
    // This file must open, whole, in every release. Never edit it; add one for a new version.
    void aVersionOneFileOpensWhole()
    {
        Driver driver({fixture("workspaces/version-1.tscope")});
        const Workspace& workspace = driver.workspace();
        for (const SourcePointer& source : driver.bench.store.snapshot().sources)
            QVERIFY2(!source->failure && !source->runs.empty(), qPrintable(source->spec.name));
        QCOMPARE(workspace.sources.size(), 3U);
        QCOMPARE(workspace.colorIndex({"demo", "summaries/toys_fast"}), 4);
        QCOMPARE(workspace.hiddenRuns.size(), 1U);
        QCOMPARE(workspace.curveLinks.size(), 1U);

        const HeatmapScene& scene = *driver.find<HeatmapPane>().scene();
        QCOMPARE(scene.title, "model_fine/2");
        VERIFY_CONTAINS(scene.note, "step 1,200");
        QCOMPARE(scene.colors.scale().range(), (Interval{-0.5, 0.5}));
        QCOMPARE(driver.find<TracePane>().trace().label, "[10, 12]");

        // A field that had been renamed would be missing from what its spec gives back.
        QCOMPARE(settingsOf(workspace.spec<CurveSpec>()), workspace.specs.at("curves"));
        QCOMPARE(settingsOf(workspace.spec<TensorSpec>()), workspace.specs.at("tensor"));
        QCOMPARE(settingsOf(workspace.spec<LayersSpec>()), workspace.specs.at("layers"));
        QCOMPARE(settingsOf(workspace.spec<DensitySpec>()), workspace.specs.at("density"));
        QCOMPARE(settingsOf(workspace.spec<FigureOptions>()), workspace.specs.at("figure"));
    }

    void whatTheFirstReleaseSavedOpensWhole_data()
    {
        QTest::addColumn<QString>("figure");
        QTest::newRow("version-1-curves") << "loss, psnr";
        QTest::newRow("version-1-compare") << "comparison";
        QTest::newRow("version-1-activations") << "activations";
    }

    void whatTheFirstReleaseSavedOpensWhole()
    {
        const Driver driver({fixture(QString("workspaces/%1.tscope").arg(QTest::currentDataTag()))});
        const Workspace& workspace = driver.workspace();
        const Snapshot& snapshot = driver.bench.store.snapshot();
        QVERIFY(snapshot.findRun(workspace.selection.runAddress())->findPart(workspace.selection.part));
        for (const auto& [run, color] : workspace.runColors)
            QVERIFY2(snapshot.findRun(run), qPrintable(run.run));

        Workspace rewritten = workspace;
        const auto rewrite = [&]<class... Spec>(const Spec&...) {
            (rewritten.setSpec(workspace.spec<Spec>()), ...);
        };
        rewrite(CurveSpec(), TensorSpec(), LayersSpec(), DensitySpec(), CompareSpec(), PairLook(),
                FigureOptions());
        QCOMPARE(rewritten.specs, workspace.specs);
        const FigureRecipe first = driver.page().figures(workspace).at(0);
        QTEST(first.name, "figure");
        QCOMPARE(errorOf([&] { first.prepare({}, {}); }), "");
        QVERIFY(!driver.window.documents().hasUnsavedChanges());
    }

    // The first release saved this as home/paper/linked.tscope, with a path that is right only if `paper` is
    // no link.
    void aVersionOnePathThatIgnoredALinkStillLeadsToItsSource()
    {
        const Scratch scratch;
        scratch.write("home/logs/metrics.csv", "step,loss\n0,2\n");
        scratch.copy(fixture("workspaces/version-1-linked.tscope"), "scratch/paper/linked.tscope");
        QVERIFY(QFile::link("../scratch/paper", scratch.path("home/paper")));
        const QString path = scratch.path("home/paper/linked.tscope");
        QCOMPARE(readWorkspace(path).sources.at(0).path, scratch.path("home/logs"));

        scratch.write("scratch/logs/metrics.csv", "step,loss\n0,3\n");
        QVERIFY(readWorkspace(path).sources.at(0).path.endsWith("scratch/logs"));
    }

    void quittingAsksAboutAChangedWorkspace_data()
    {
        QTest::addColumn<bool>("closes");
        QTest::addColumn<bool>("isSaved");
        QTest::newRow("Save") << true << true;
        QTest::newRow("Don't Save") << true << false;
        QTest::newRow("Cancel") << false << false;
    }

    void quittingAsksAboutAChangedWorkspace()
    {
        const Scratch scratch;
        Driver driver({fixture("cases/dumps/npy-nan-inf/values.npy")});
        driver.window.documents().saveTo(scratch.path("a.tscope"));
        driver.settle();
        driver.choose("Map", "Magma");
        VERIFY_CONTAINS(driver.window.windowTitle(), "a.tscope*");
        driver.press(Qt::Key_Q, Qt::ControlModifier);
        QVERIFY(driver.window.isVisible());
        driver.click(QTest::currentDataTag());
        QTEST(!driver.window.isVisible(), "closes");
        QTEST(contentsOf(scratch.path("a.tscope")).contains("magma"), "isSaved");
    }

    void closingAllOrOpeningAnotherAsksToo()
    {
        Driver driver({fixture("workspaces/version-1-activations.tscope")});
        driver.choose("Map", "Magma");
        const Workspace changed = driver.workspace();
        driver.press(Qt::Key_W, Qt::ControlModifier);
        driver.click("Cancel");
        driver.drop(fixture("workspaces/version-1-curves.tscope"));
        QVERIFY(driver.workspace() == changed);
        driver.click("Don't Save");
        QCOMPARE(driver.workspace().page, pageName::curves);
    }

    void quittingWaitsForASaveAndAsksIfItFails()
    {
        const Scratch scratch;
        Driver driver({fixture("cases/dumps/npy-nan-inf/values.npy")});
        {
            const FullDisk disk(10);
            driver.window.documents().saveTo(scratch.path("a.tscope"));
            driver.window.close();
            driver.settle();
        }
        QVERIFY(driver.window.isVisible());
        VERIFY_CONTAINS(driver.find<QMessageBox>().text(), "could not be saved");
        driver.click("Don't Save");
        QVERIFY(!driver.window.isVisible());
    }

    void aMereLookOrAnUndoneChangeQuitsAtOnce()
    {
        for (const char* path :
             {"cases/dumps/npy-nan-inf/values.npy", "workspaces/version-1-activations.tscope"}) {
            Driver driver({fixture(path)});
            driver.choose("Map", "Magma");
            if (isWorkspacePath(path))
                driver.press(Qt::Key_Z, Qt::ControlModifier);
            driver.press(Qt::Key_Q, Qt::ControlModifier);
            QVERIFY(!driver.window.isVisible());
        }
    }

    void itReopensToTheSamePictureAfterItsFolderHasMoved()
    {
        const Scratch scratch;
        Driver before({scratch.copy(demoPath("toys_fast"), "here/run")}, pageName::tensor);
        before.press(Qt::Key_Left);
        before.choose("Scale", "Symmetric log");
        before.drag(before.find<HeatmapPane>(), {200, 200}, {400, 330});
        before.window.documents().saveTo(scratch.path("here/paper.tscope"));
        before.settle();
        const QImage picture = before.find<HeatmapPane>().grab().toImage();
        QVERIFY(QDir().rename(scratch.path("here"), scratch.path("there")));

        const Driver after({scratch.path("there/paper.tscope")});
        QCOMPARE(after.find<HeatmapPane>().grab().toImage(), picture);
    }

    void aMissingSourceStaysAndCanBeRelinked()
    {
        const Scratch scratch;
        Workspace workspace{.page = pageName::tensor};
        workspace.openSource(scratch.path("values.npy"));
        writeWorkspace(scratch.path("a.tscope"), workspace, {});

        Driver driver({scratch.path("a.tscope")});
        VERIFY_CONTAINS(driver.visibleText(), "values.npy: no such file");
        driver.click("Locate…");
        auto* name = driver.find<QFileDialog>().findChild<QLineEdit*>("fileNameEdit");
        name->setText(fixture("cases/dumps/npy-nan-inf/values.npy"));
        QTest::keyClick(name, Qt::Key_Return);
        driver.settle();
        QCOMPARE(driver.find<HeatmapPane>().scene()->heatmap->statistics().nan, 3);
    }

    void aNewerFileIsRefusedAndLeftAsItIs()
    {
        const Scratch scratch;
        const QByteArray newer = R"({"format": "tensorscope-workspace", "version": 99})";
        const QString path = scratch.write("new.tscope", newer);
        const Driver driver({path});
        VERIFY_CONTAINS(driver.visibleText(), "version 99");
        VERIFY_CONTAINS(errorOf([&] { writeWorkspace(path, {}, {}); }), "newer");
        QCOMPARE(contentsOf(path), newer);
    }

    void aSettingThatMakesNoSenseIsRefusedForEveryPage()
    {
        const Scratch scratch;
        for (const char* specs : {R"("curves": {"smooth": "x"})", R"("tensor": {"range": "1"})",
                                  R"("layers": {"sort": "x"})", R"("density": {"resolution": "x"})",
                                  R"("compare": {"rtol": "x"})", R"("figure": {"size": "x"})"}) {
            const QString path = scratch.write(
                "bad.tscope",
                QByteArray(R"({"format": "tensorscope-workspace", "version": 1, "specs": {)") + specs + "}}");
            VERIFY_CONTAINS(errorOf([&] { readWorkspace(path); }), "bad.tscope: --");
        }
    }

    void exportRebuildsEveryFigureWithItsData()
    {
        const Scratch scratch;
        const CommandResult result =
            command({"export", fixture("workspaces/version-1.tscope"), "-o", scratch.path("out")});
        QVERIFY2(result.status == Done, qPrintable(result.err));
        const QString files = QDir(scratch.path("out")).entryList(QDir::Files).join(' ');
        for (const char* name : {"curves-loss.png", "curves-loss.csv", "tensor-heatmap.png",
                                 "tensor-heatmap.npy", "tensor-over-steps.csv", "layers.csv", "density"})
            VERIFY_CONTAINS(files, name);
        QCOMPARE(QImage(scratch.path("out/tensor-heatmap.png")).size(), QSize(709, 472));
    }

    void exportsFlagHoldsEvenIfItIsTheDefault()
    {
        const Scratch scratch;
        Workspace workspace{.page = "curves"};
        workspace.openSource(scratch.write("run/log.csv", "step,loss\n1,2\n2,1\n"));
        workspace.specs["figure"] = {{"size", {"400x300"}}};
        writeWorkspace(scratch.path("a.tscope"), workspace, {});
        command({"export", scratch.path("a.tscope"), "--size=900x560", "-o", scratch.path("out")});
        QCOMPARE(QImage(scratch.path("out/curves-loss.png")).size(), QSize(900, 560));
    }
};

TENSORSCOPE_SUITE(SavedWorkspaceTest);

} // namespace tensorscope::testing

#include "SavedWorkspaceTest.moc"
