#include "model/layers/LayerTree.h"

#include "model/tensor/Sources.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {

class LayerTreeTest : public QObject {
    Q_OBJECT

private:
    static CatalogPointer model()
    {
        const auto zeros = [](const Shape& shape) {
            return memoryTensor(shape, std::vector<float>(elementCount(shape)));
        };
        auto catalog = std::make_shared<Catalog>();
        catalog->tensors = {
            {"embed.weight", zeros({10, 4}), Role::Trainable, {}, "tied"},
            {"net.blocks.2.fc.weight", zeros({4, 5})},
            {"net.blocks.2.fc.bias", zeros({4})},
            {"net.blocks.10.fc.weight", zeros({4, 5})},
            {"net.blocks.10.norm.weight", zeros({4})},
            {"net.blocks.10.norm.running_mean", zeros({4}), Role::NonTrainable},
            {"head.weight", zeros({10, 4}), Role::Trainable, {}, "tied"},
            {"optimizer/0/exp_avg", zeros({10, 4}), Role::Optimizer},
        };
        return catalog;
    }

    static QStringList textsBelow(const LayerTree& tree, int node)
    {
        QStringList texts;
        for (const int child : tree.node(node).children)
            texts << tree.node(child).text;
        return texts;
    }

private slots:
    void buildingStopsWhenAsked()
    {
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Error, LayerTree(model(), {}, Task(stop.get_token())));
    }

    void tiesCountOnceAndOptimizerStateNotAtAll()
    {
        const LayerTable table = layerTable(*model());
        QCOMPARE(table.count.trainable, 40 + 20 + 4 + 20 + 4);
        QCOMPARE(table.count.nonTrainable, 4);
        QCOMPARE(countParameters(*model(), table.optimizerState).uncounted, 40);
    }

    void scopesNestAndAScopeWithOneChildFolds()
    {
        const LayerTree tree(model(), {});
        QCOMPARE(textsBelow(tree, 0), QStringList({"embed", "net.blocks", "head", "Optimizer state"}));
        const int blocks = tree.find(LayerTree::Node::Kind::Scope, "net.blocks");
        QCOMPARE(textsBelow(tree, blocks), QStringList({"2.fc", "10"}));
        QCOMPARE(tree.node(blocks).count.total(), 52);
    }

    void aSubtotalCountsASharedWeightOnce()
    {
        const LayerTree tree(model(), {});
        const auto layer = [&](const char* name) { return tree.find(LayerTree::Node::Kind::Layer, name); };
        QCOMPARE(tree.subtotal({layer("embed"), layer("head")}).total(), 40);
    }

    void sortingKeepsWhatIsNotCountedLast()
    {
        const LayerTree tree(model(), {.order = LayerOrder::Parameters, .isDescending = true});
        QCOMPARE(textsBelow(tree, 0), QStringList({"net.blocks", "embed", "head", "Optimizer state"}));
    }

    void aScopeFilterMatchesWholeNamesOnly()
    {
        QCOMPARE(layerTable(*model(), {.scope = "net.blocks.10"}).count.total(), 28);
        VERIFY_CONTAINS(errorOf([] { layerTable(*model(), {.scope = "net.blocks.1"}); }), "no scope");
        VERIFY_CONTAINS(errorOf([] { layerTable(*model(), {.upTo = "head"}); }), "does not record");
    }
};

TENSORSCOPE_SUITE(LayerTreeTest);

} // namespace tensorscope::testing

#include "LayerTreeTest.moc"
