#include "Running.h"
#include "app/files/WorkspaceFile.h"
#include "model/compare/CompareSpec.h"
#include "support/Suite.h"
#include "views/pages/layers/LayerTreeView.h"

#include <QCheckBox>

namespace tensorscope::testing {

class ModelInputTest : public QObject {
    Q_OBJECT

private:
    static QString keras() { return fixture("cases/keras/keras2-sequential/model.h5"); }
    static QString resnet() { return fixture("cases/running/resnet-basic/weights.pth"); }

private slots:
    void anotherInputKeepsTheLayerAndNoneBecomesASource()
    {
        const Scratch scratch;
        Driver driver({keras()});
        driver.drop(writeHalvedPicture(scratch));
        QCOMPARE(driver.workspace().page, pageName::layers);
        driver.clickRow(driver.find<LayerTreeView>(), "dense_1");
        driver.drop(writeHalvedPicture(scratch, "dog.png"));
        QCOMPARE(shownScene(driver).title, "dense_1 for dog.png");

        const Snapshot& snapshot = driver.bench.store.snapshot();
        QCOMPARE(snapshot.runs().size(), 1);
        QCOMPARE(snapshot.inputs.size(), 1);
        QCOMPARE(driver.find<QAbstractItemView>("Sources").model()->rowCount(), 1);
        QVERIFY(!resolveSides(snapshot, driver.workspace()).b.isSet());

        driver.click("Remove Input");
        QVERIFY(snapshot.inputs.empty());
        VERIFY_CONTAINS(errorOf([&] { driver.find<HeatmapPane>(); }), "no visible widget");
    }

    void eachModelHasItsOwnInputWhichClosesWithIt()
    {
        const Scratch scratch;
        Driver driver({keras(), fixture("language/manual")}, pageName::layers);
        driver.drop(writeHalvedPicture(scratch));
        driver.clickRow(driver.find<QAbstractItemView>("Sources"), "manual");
        driver.clickTab("Layers");
        driver.type("Text", "the file");
        VERIFY_CONTAINS(shownScene(driver).title, "for \"the file\"");
        QCOMPARE(activationsOf(driver.workspace(), "model.h5").input.label(), "cat.png");

        driver.bench.session.edit([](Workspace& workspace) { workspace.closeSource("model.h5"); });
        driver.settle();
        QVERIFY(driver.bench.store.snapshot().inputs.empty());
    }

    void aRewrittenInputIsRunAgain()
    {
        const Scratch scratch;
        Driver driver({keras()});
        driver.drop(writeHalvedPicture(scratch));
        const auto mean = [&] { return double(shownScene(driver).heatmap->statistics().mean); };
        const double before = mean();
        QImage black(30, 30, QImage::Format_RGB32);
        black.fill(Qt::black);
        black.save(scratch.path("cat.png"));
        driver.press(Qt::Key_F5);
        QTRY_VERIFY(driver.find<HeatmapPane>().scene() && mean() != before);
    }

    void theInputMovesWithItsWorkspaceAndIsMissedByName()
    {
        const Scratch scratch;
        Driver driver({scratch.copy(keras(), "old/model.h5")});
        driver.drop(writeHalvedPicture(scratch, "old/cat.png"));
        driver.clickRow(driver.find<LayerTreeView>(), "dense_1");
        driver.window.documents().saveTo(scratch.path("old/a.tscope"));
        driver.settle();
        QVERIFY(QDir().rename(scratch.path("old"), scratch.path("new")));

        const Driver reopened({scratch.path("new/a.tscope")});
        QCOMPARE(shownScene(reopened).title, "dense_1 for cat.png");
        QCOMPARE(reopened.workspace().sources.size(), 1);
        const QStringList exporting{"export", scratch.path("new/a.tscope"), "-o", scratch.path("figures")};
        VERIFY_CONTAINS(command(exporting).out, "layers-activations.png");

        QVERIFY(QFile::remove(scratch.path("new/cat.png")));
        VERIFY_CONTAINS(Driver({scratch.path("new/a.tscope")}).visibleText(), "new/cat.png");
        QCOMPARE(command(exporting).status, Failed);
    }

    void theFirstReleasesInputIsNoLongerASource()
    {
        const Driver driver({fixture("workspaces/version-1-activations.tscope")});
        QCOMPARE(shownScene(driver).title, "conv2d for input.npy");
        QVERIFY(shownScene(driver).isPerTile());
        QCOMPARE(driver.workspace().sources.size(), 1);
        QCOMPARE(driver.workspace().runColors.size(), 1);
        QCOMPARE(activationsOf(driver.workspace(), "model.h5").input.file,
                 fixture("cases/keras/keras2-sequential/input.npy"));
    }

    void anInputIsNeverOverwritten()
    {
        const Scratch scratch;
        const QString picture = writeHalvedPicture(scratch);
        const QByteArray before = contentsOf(picture);
        VERIFY_CONTAINS(command({"activations", keras(), "--input", picture, "-o", picture}).err,
                        "never overwritten");
        QCOMPARE(contentsOf(picture), before);
    }

    void aClickedChannelLiesOverThePicture()
    {
        const Scratch scratch;
        Driver driver({keras()});
        driver.drop(writeHalvedPicture(scratch));
        QVERIFY(shownScene(driver).underlay.isNull());
        const long double meanOfThird = shownScene(driver).heatmap->tileStatistics()[2].mean;
        clickCell(driver, {2, 1, 1});
        QCOMPARE(shownScene(driver).heatmap->arranged().tiles(), 1);
        QVERIFY(isNear(double(shownScene(driver).heatmap->statistics().mean), double(meanOfThird)));

        driver.click("Lay over the input");
        const QImage under = shownScene(driver).underlay;
        QCOMPARE(qGray(under.pixel(0, 0)), 0);
        QCOMPARE(qGray(under.pixel(under.width() - 1, 0)), 255);
        QCOMPARE(faultOfCopiedCommand(driver), "");

        clickCell(driver, {0, 1, 1});
        QCOMPARE(shownScene(driver).heatmap->arranged().tiles(), 4);
        driver.clickRow(driver.find<LayerTreeView>(), "dense_1");
        QVERIFY(shownScene(driver).underlay.isNull());
        QCOMPARE(faultOfCopiedCommand(driver), "");
    }

    void theCommandRefusesWhatItCannotDraw()
    {
        const Scratch scratch;
        const QStringList words{"activations",        keras(), "--input", writeHalvedPicture(scratch), "-o",
                                scratch.path("a.png")};
        const auto complaint = [&](const QStringList& flags) { return command(words + flags).err; };
        VERIFY_CONTAINS(complaint({"--layer=dense_1", "--overlay"}), "cannot be laid over the input");
        VERIFY_CONTAINS(complaint({"--channel=4"}), "no channel or head 4; this output has 4");
        VERIFY_CONTAINS(complaint({"--show=overview", "--layer=dense_1"}), "--layer has no bearing");
        VERIFY_CONTAINS(complaint({"--show=next-tokens"}), "no head that predicts tokens");
        QVERIFY(!QFile::exists(scratch.path("a.png")));
    }

    void aBareResnetRunsOnceItIsConfirmed()
    {
        const Scratch scratch;
        Driver driver({resnet()});
        driver.drop(writeHalvedPicture(scratch));
        VERIFY_CONTAINS(errorOf([&] { driver.find<HeatmapPane>(); }), "no visible widget");
        driver.click("Confirm the architecture");
        QCOMPARE(shownScene(driver).title, "conv1 for cat.png");
        driver.clickRow(driver.find<LayerTreeView>(), "layer1");
        QCOMPARE(shownScene(driver).title, "layer1 for cat.png");
        QCOMPARE(faultOfCopiedCommand(driver), "");

        driver.click("Run as confirmed");
        VERIFY_CONTAINS(driver.visibleText(), "These weights fit");
    }

    void anyOtherStateDictSaysWhyOnlyWhenAsked()
    {
        const Scratch scratch;
        Driver driver({fixture("cases/torch/state-dict/model.pt")});
        QVERIFY(!driver.visibleText().contains("strides"));
        driver.click("Why Not?");
        VERIFY_CONTAINS(driver.visibleText(), "strides");
        driver.click("Copy Line");
        QVERIFY(QApplication::clipboard()->text().startsWith("torch.export.save("));

        driver.click("Hide");
        driver.drop(writeHalvedPicture(scratch));
        VERIFY_CONTAINS(driver.visibleText(), "strides");
        QCOMPARE(driver.workspace().sources.size(), 1);
    }
};

TENSORSCOPE_SUITE(ModelInputTest);

} // namespace tensorscope::testing

#include "ModelInputTest.moc"
