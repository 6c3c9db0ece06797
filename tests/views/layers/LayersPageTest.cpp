#include "model/diagram/GraphSpec.h"
#include "support/Driver.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/pages/layers/LayerTreeView.h"

#include <QClipboard>
#include <QHeaderView>
#include <QScrollBar>

#include <algorithm>
#include <vector>

namespace tensorscope::testing {

class LayersPageTest : public QObject {
    Q_OBJECT

private:
    static QString keras() { return fixture("cases/keras/keras2-functional/model.h5"); }
    static QString reading(const Driver& driver, const QString& name)
    {
        return driver.find<QLabel>(name).text();
    }

private slots:
    void aNarrowTableKeepsItsNamesAndClipsNoColumn()
    {
        Driver driver({fixture("cases/keras/keras2-functional/model.h5")});
        driver.window.resize(1000, 600);
        driver.settle();
        const auto& table = driver.find<LayerTreeView>();
        QVERIFY(table.viewport()->width() < 520);
        QVERIFY(table.header()->length() <= table.viewport()->width());
        QVERIFY(table.columnWidth(0) >= static_cast<const QAbstractItemView&>(table).sizeHintForColumn(0));
    }
    void aCheckpointOpensOnItsTotals()
    {
        Driver driver({fixture("cases/torch/training-checkpoint/checkpoint.pth")});
        QVERIFY(driver.workspace().page == pageName::layers);
        QCOMPARE(reading(driver, "Parameters"), "3,138");
        QCOMPARE(reading(driver, "Trainable"), "3,090");
        QCOMPARE(reading(driver, "Non-trainable"), "48");
        driver.clickTab("Metadata");
        QVERIFY(!rowCentre(driver.find<QAbstractItemView>("Metadata"), "epoch").isNull());
    }

    void whatIsNoModelSaysSoAndGivesNoCount()
    {
        const Scratch scratch;
        const QString history = "(F0.5\n" + QString("F0.25\n").repeated(20) + "l";
        const std::map<QString, QString> reasons{
            {scratch.write("notes.pkl", "(dp0\nVname\nVnet\ns."), "is no model: it holds no tensors"},
            {scratch.write("scores.pkl", "(dp0\nVrun\n(dVscores\n" + history.toUtf8() + "ss."),
             "none is a weight"}};
        for (const auto& [path, reason] : reasons) {
            const CommandResult result = command({"layers", path, "--json"});
            QCOMPARE(result.status, Failed);
            QCOMPARE(result.out, "");
            VERIFY_CONTAINS(result.err, reason);

            const Driver driver({path}, pageName::layers);
            VERIFY_CONTAINS(driver.visibleText(), reason);
            QVERIFY(!driver.visibleText().contains("Trainable"));
        }
    }

    void aSelectedScopeShowsItsSubtotalAndARowOpensItsTensor()
    {
        Driver driver({fixture("cases/torch/state-dict/model.pt")});
        auto& view = driver.find<LayerTreeView>();
        driver.clickRow(view, "block");
        QCOMPARE(reading(driver, "Subtotal"), "1,216");
        driver.clickRow(view, "stem");
        QCOMPARE(reading(driver, "Max"), "0.41776752");
        driver.clickRow(view, "stem", true);
        QCOMPARE(driver.find<HeatmapPane>().scene()->title, "stem.weight");
    }

    void aHeaderSortsAndTheFilterNarrows()
    {
        Driver driver({keras()});
        auto& view = driver.find<LayerTreeView>();
        const QPoint header(view.header()->sectionViewportPosition(LayerTreeModel::Parameters) + 20, 10);
        QTest::mouseClick(view.header()->viewport(), Qt::LeftButton, {}, header);
        driver.settle();
        QCOMPARE(view.model()->index(0, 0).data().toString(), "separable");
        driver.type("Filter by name, type or shape", "batchnorm");
        QCOMPARE(view.model()->rowCount(), 1);

        view.setFocus();
        driver.chooseFromMenu(*view.viewport(), rowCentre(view, "norm"), "Copy as CSV");
        VERIFY_CONTAINS(
            QApplication::clipboard()->text(),
            "\nnorm,BatchNormalization,\"[?, 11, 12, 4]\",[4] [4] [4] [4],float32,16,64,dilated\n");
    }

    void aSmallWindowNeedsNoSidewaysScrolling()
    {
        Driver driver({keras()});
        auto& view = driver.find<LayerTreeView>();
        driver.window.resize(1280, 720);
        QTRY_VERIFY(view.isColumnHidden(LayerTreeModel::Dtype));
        QTRY_COMPARE(view.horizontalScrollBar()->maximum(), 0);
        QVERIFY(!view.isColumnHidden(LayerTreeModel::Inputs));
        const QModelIndex weights =
            view.indexAt(rowCentre(view, "norm")).siblingAtColumn(LayerTreeModel::Weights);
        VERIFY_CONTAINS(weights.data(Qt::ToolTipRole).toString(), "float32");

        driver.window.resize(1900, 720);
        QTRY_VERIFY(!view.isColumnHidden(LayerTreeModel::Share));
    }

    void metadataIsFilteredAndCopied()
    {
        Driver driver({fixture("cases/torch/training-checkpoint/checkpoint.pth")});
        driver.clickTab("Metadata");
        auto& view = driver.find<QAbstractItemView>("Metadata");
        const int all = view.model()->rowCount();
        driver.type("Filter by name, type or shape", "epoch");
        QVERIFY(view.model()->rowCount() < all);

        driver.clickRow(view, "epoch");
        driver.press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), view.currentIndex().siblingAtColumn(1).data().toString());
    }

    void modelUpToHereKeepsWhatALayerDependsOn()
    {
        Driver driver({keras()});
        auto& view = driver.find<LayerTreeView>();
        driver.chooseFromMenu(*view.viewport(), rowCentre(view, "gate"), "Model up to Here");
        QCOMPARE(reading(driver, "Parameters"), "121");
        driver.click("Show All");
        QCOMPARE(reading(driver, "Parameters"), "684");
    }

    void connectedToIsALink()
    {
        Driver driver({keras()});
        auto& view = driver.find<LayerTreeView>();
        const QModelIndex link =
            view.indexAt(rowCentre(view, "logits")).siblingAtColumn(LayerTreeModel::Inputs);
        view.scrollTo(link);
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(link).center());
        QCOMPARE(view.currentIndex().siblingAtColumn(0).data().toString(), "mean");
    }

    void theListOfNodesGivesAnUnnamedNodesName()
    {
        Driver driver({fixture("cases/tf/saver-v2")});
        driver.clickTab("Graph");
        driver.click("As a list");
        driver.type("Filter by name, type or shape", "softmax");
        auto& nodes = driver.find<QAbstractItemView>("Graph nodes");
        const int withoutGradients = nodes.model()->rowCount();
        driver.clickRow(nodes, "Softmax:0");
        driver.click("Copy Name");
        QCOMPARE(QApplication::clipboard()->text(), "Softmax:0");

        driver.clickRow(driver.find<QAbstractItemView>("Node"), "logits/BiasAdd");
        driver.click("Copy Python");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "\"logits/BiasAdd:0\"");
        driver.click("Gradients, initializers, savers");
        QVERIFY(nodes.model()->rowCount() > withoutGradients);
    }

    void theListOfNodesOpensOnTheChosenNode()
    {
        Driver driver({fixture("cases/tf/saver-v2")});
        driver.clickTab("Graph");
        driver.bench.session.editSpec<GraphSpec>([](GraphSpec& spec) { spec.node = "logits/BiasAdd"; });
        driver.click("As a list");
        auto& nodes = driver.find<QAbstractItemView>("Graph nodes");
        QCOMPARE(nodes.currentIndex().data().toString(), "logits/BiasAdd:0");

        driver.type("Filter by name, type or shape", "bias");
        QCOMPARE(nodes.currentIndex().data().toString(), "logits/BiasAdd:0");
    }

    void theListOfNodesFitsItsWidth()
    {
        Driver driver({fixture("cases/tf/saver-v2")});
        driver.clickTab("Graph");
        driver.click("As a list");
        auto& nodes = driver.find<QTreeView>("Graph nodes");
        for (const int width : {1900, 1000}) {
            driver.window.resize(width, 720);
            driver.settle();
            QVERIFY(nodes.header()->length() <= nodes.viewport()->width());
            QCOMPARE(nodes.isColumnHidden(3), width == 1000);
        }
    }

    void withAnInputAClickOnARowShowsItsOutput()
    {
        Driver driver({keras()});
        driver.drop(fixture("cases/keras/keras2-functional/input.npy"));
        driver.clickRow(driver.find<LayerTreeView>(), "dilated");
        QCOMPARE(driver.find<HeatmapPane>().scene()->title, "dilated for input.npy");
    }

    void aMissingShardIsNamedAndTheRestStillShows()
    {
        Driver driver({fixture("cases/tf/missing-shard/model.ckpt")}, pageName::layers);
        VERIFY_CONTAINS(driver.visibleText(), "missing");
        QVERIFY(driver.find<LayerTreeView>().model()->rowCount() > 0);
    }

    void selectAllTakesEachShownRowOnce()
    {
        Driver driver({fixture("cases/torch/state-dict/model.pt")});
        auto& view = driver.find<LayerTreeView>();
        driver.clickRow(view, "stem");
        QTest::keyClick(&view, Qt::Key_A, Qt::ControlModifier);

        std::vector<int> shown;
        for (QModelIndex row = view.model()->index(0, 0); row.isValid(); row = view.indexBelow(row))
            shown.push_back(LayerTreeModel::nodeAt(row));
        QVERIFY(std::ssize(shown) > view.model()->rowCount());
        QVERIFY(std::ranges::is_permutation(view.selectedNodes(), shown));
    }
};

TENSORSCOPE_SUITE(LayersPageTest);

} // namespace tensorscope::testing

#include "LayersPageTest.moc"
