#include "model/compare/LayerPairing.h"

#include "support/Suite.h"

#include <QTest>

namespace tensorscope::testing {

class LayerPairingTest : public QObject {
    Q_OBJECT

private:
    /// Each of `nodes` is a name, a type and a scope between spaces, and takes the one before it.
    static Graph chain(const QStringList& nodes, bool namesAreModules = false)
    {
        Graph graph;
        Port last = graph.add({.name = "input", .kind = Node::Kind::Placeholder});
        for (const QString& line : nodes) {
            const QStringList words = line.split(' ');
            last = graph.add({.name = words[0], .type = words[1], .inputs = {last}, .scope = words.value(2)});
            if (namesAreModules)
                graph.aliases.insert(words[0], last);
        }
        return graph;
    }

    static Graph resnetBlock()
    {
        return chain({"layer1.0.conv1 Conv2d layer1/0", "layer1.0.bn1 BatchNorm2d layer1/0",
                      "layer1.0.relu ReLU layer1/0", "layer1.0.conv2 Conv2d layer1/0",
                      "layer1.0.relu@1 ReLU layer1/0"},
                     true);
    }

    static QString outline(const LayerPairing& pairing)
    {
        QStringList words;
        for (const LayerPair& pair : pairing.pairs)
            words << pair.a.name + (pair.isFolded ? '~' : '=') + pair.b.name;
        for (const LayerValue& value : pairing.onlyA)
            words << "A:" + value.name;
        for (const LayerValue& value : pairing.onlyB)
            words << "B:" + value.name;
        return words.join(' ');
    }

private slots:
    void anExportedConvolutionStandsForTheNormFoldedIntoIt()
    {
        const Graph exported = chain({"c1 Conv layer1/layer1.0/conv1", "r1 Relu layer1/layer1.0/relu",
                                      "c2 Conv layer1/layer1.0/conv2", "r2 Relu layer1/layer1.0/relu_1"});
        QCOMPARE(outline(pairLayers(resnetBlock(), exported)),
                 "layer1.0.bn1~c1 layer1.0.relu=r1 layer1.0.conv2=c2 layer1.0.relu@1=r2 A:layer1.0.conv1");
        QCOMPARE(outline(pairLayers(exported, resnetBlock())),
                 "c1~layer1.0.bn1 r1=layer1.0.relu c2=layer1.0.conv2 r2=layer1.0.relu@1 B:layer1.0.conv1");
    }

    void aModuleThatIsUsedTwicePairsUseByUse()
    {
        Graph program =
            chain({"c1 conv2d net/layer1/0/conv1", "n batch_norm net/layer1/0/bn1",
                   "r1 relu net/layer1/0/relu", "c2 conv2d net/layer1/0/conv2", "r2 relu net/layer1/0/relu"});
        program.aliases.insert("net.layer1.0.relu", program.find("r2"));
        QCOMPARE(outline(pairLayers(resnetBlock(), program)),
                 "layer1.0.conv1=c1 layer1.0.bn1=n layer1.0.relu=r1 layer1.0.conv2=c2 "
                 "layer1.0.relu@1=net.layer1.0.relu");
    }

    void valuesThatShareOnlyANumberedNameStayApart()
    {
        QCOMPARE(outline(pairLayers(chain({"add_3 add encoder", "out mul"}),
                                    chain({"add_3 Add decoder", "out Mul"}))),
                 "out=out A:add_3 B:add_3");
    }

    void arithmeticOnShapesIsNoLayer()
    {
        Graph graph = chain({"size Shape", "half Div"});
        graph.add({.name = "flat", .type = "Reshape", .inputs = {graph.find("input"), graph.find("half")}});
        QCOMPARE(outline(pairLayers(graph, graph)), "flat=flat");
    }
};

TENSORSCOPE_SUITE(LayerPairingTest);

} // namespace tensorscope::testing

#include "LayerPairingTest.moc"
