#include "model/catalog/LayerTable.h"
#include "model/graph/Activations.h"
#include "model/graph/Graph.h"
#include "model/graph/GraphSearch.h"
#include "model/tensor/Sources.h"
#include "readers/Registry.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {
namespace {

const Node& graphNodeNamed(const Catalog& catalog, const QString& name)
{
    const std::vector<Node>& nodes = catalog.graph()->nodes;
    return nodes.at(std::ranges::find(nodes, name, &Node::name) - nodes.begin());
}

} // namespace

class TensorFlowGraphTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_ops = scanFile(fixture("tensorflow/ops/model.meta"));
        m_expected = scanFile(fixture("tensorflow/ops/expected.index"));
    }

    void everyOpGivesWhatTensorFlowDoes_data()
    {
        QTest::addColumn<QString>("node");
        for (const TensorEntry& entry : m_expected.tensors)
            QTest::newRow(qPrintable(entry.name)) << entry.name;
    }

    void everyOpGivesWhatTensorFlowDoes()
    {
        QFETCH(QString, node);
        const Tensor& expected = m_expected.find(node)->tensor;
        const auto computed = attempt(
            [&] { return inference::activationOf(*m_ops.graph(), node, m_expected.find("x")->tensor); });
        QVERIFY2(computed, qPrintable(computed ? QString() : computed.error().message()));
        QCOMPARE(shapeText(computed->shape()), shapeText(expected.shape()));
        QCOMPARE(dtypeName(computed->dtype()), dtypeName(expected.dtype()));

        const DType dtype = expected.dtype();
        const double share = isInteger(dtype) ? 0 : dtype == DType::Float64 ? 1e-12 : 1e-4;
        const std::vector<long double> wanted = expected.readAll<long double>();
        const std::vector<long double> got = computed->readAll<long double>();
        for (std::size_t index = 0; index < wanted.size(); ++index) {
            QVERIFY2(got[index] == wanted[index]
                         || std::abs(got[index] - wanted[index]) <= share * (0.1 + std::abs(wanted[index])),
                     qPrintable(QString("at %1: %2, not %3")
                                    .arg(index)
                                    .arg(valueText(dtype, got[index]), valueText(dtype, wanted[index]))));
        }
    }

    void describedShapesAndTypesAreTrue()
    {
        for (const TensorEntry& entry : m_expected.tensors) {
            const Node& node = graphNodeNamed(m_ops, entry.name);
            QVERIFY2(!node.shape || inference::shapesAgree(*node.shape, entry.tensor.shape()),
                     qPrintable(entry.name));
            QCOMPARE(node.dtype, entry.tensor.dtype());
        }
    }

    void shapesAreInferredWhereNoneAreRecorded()
    {
        const Catalog catalog = scanFile(fixture("cases/tf/frozen-pb/frozen.pb"));
        QCOMPARE(shapeText(graphNodeNamed(catalog, "Relu_1").shape.value()), "[?, 3, 3, 8]");
        QCOMPARE(shapeText(graphNodeNamed(catalog, "Softmax").shape.value()), "[?, 10]");
    }

    void onlyHousekeepingIsAuxiliary()
    {
        const Catalog catalog = scanFile(fixture("cases/tf/saver-v2/model.ckpt.meta"));
        for (const char* name :
             {"images", "conv1/weights", "conv1/Conv2D", "Reshape/shape", "Softmax", "Neg"})
            QVERIFY2(!graphNodeNamed(catalog, name).isAuxiliary, name);
        for (const char* name : {"gradients/Fill", "save/RestoreV2", "conv1/weights/Adam",
                                 "conv1/biases/Assign", "conv1/biases/initial_value"})
            QVERIFY2(graphNodeNamed(catalog, name).isAuxiliary, name);
    }

    void theModelUpToANodeKeepsItsWeights()
    {
        const Catalog catalog = scanFile(fixture("cases/tf/saver-v2/model.ckpt.meta"));
        QCOMPARE(layerTable(catalog, {.upTo = "Relu"}).count.total(), 40 + 16);
    }

    void theFetchScriptNamesTheFilesAndTheNode()
    {
        const Catalog catalog = scanFile(fixture("cases/tf/saver-v2/model.ckpt.index"));
        const auto script = [&] {
            return fetchScriptFor(*catalog.graph(), graphNodeNamed(catalog, "Relu_1"));
        };
        VERIFY_CONTAINS(script(), "restore(session, \"" + fixture("cases/tf/saver-v2/model.ckpt") + "\")");
        VERIFY_CONTAINS(script(), "get_tensor_by_name(\"Relu_1:0\")");
    }

    void aSavedModelListsItsFunctions()
    {
        const Catalog catalog = scanFile(fixture("cases/tf/saved-model/saved_model.pb"));
        const std::vector<std::size_t> found = findNodes(*catalog.graph(), {.op = "Conv2D"});
        const Node& node = catalog.graph()->nodes.at(found.at(0));
        QVERIFY(!node.function.isEmpty());
        QCOMPARE(catalog.graph()->nodes[node.producers().at(0)].function, node.function);
    }

    void anUnsupportedOpIsNamedAndThoseBeforeItRun()
    {
        const Scratch scratch;
        const Catalog catalog = scanFile(scratch.write("graph.pbtxt", R"(
            node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
            node { name: "negated" op: "Neg" input: "x" }
            node { name: "odd" op: "Digamma" input: "negated" })"));
        const auto run = [&](const QString& node) {
            return inference::activationOf(*catalog.graph(), node, memoryTensor<float>({1}, {3}));
        };
        QCOMPARE(run("negated").textAt({0}), "-3");
        VERIFY_CONTAINS(errorOf([&] { run("odd"); }), "Digamma");
    }

    void anAttributeThatIsNotKnownIsNamed()
    {
        const Scratch scratch;
        const Catalog catalog = scanFile(scratch.write("graph.pbtxt", R"(
            node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
                   attr { key: "shape" value { shape { dim { size: 1 } } } } }
            node { name: "negated" op: "Neg" input: "x" attr { key: "_note" value { s: "any" } } }
            node { name: "odd" op: "Relu" input: "negated" attr { key: "slope" value { f: 0.5 } } }
            node { name: "cut" op: "Cast" input: "x" attr { key: "DstT" value { type: DT_HALF } }
                   attr { key: "Truncate" value { b: true } } }
            node { name: "packed" op: "BiasAdd" input: "x" input: "x"
                   attr { key: "data_format" value { s: "NCHW_VECT_C" } } })"));
        const auto run = [&](const QString& node) {
            return inference::activationOf(*catalog.graph(), node, memoryTensor<float>({1}, {3}));
        };
        QCOMPARE(run("negated").textAt({0}), "-3");
        VERIFY_CONTAINS(errorOf([&] { run("odd"); }),
                        "\"odd\" (Relu) cannot be run: its argument \"slope\" = 0.5");
        VERIFY_CONTAINS(errorOf([&] { run("cut"); }), "\"Truncate\" = true");
        VERIFY_CONTAINS(errorOf([&] { run("packed"); }), "\"data_format\" = NCHW_VECT_C");
        QCOMPARE(graphNodeNamed(catalog, "odd").shape, Shape{1});
    }

private:
    Catalog m_ops;
    Catalog m_expected;
};

TENSORSCOPE_SUITE(TensorFlowGraphTest);

} // namespace tensorscope::testing

#include "TensorFlowGraphTest.moc"
