#include "model/graph/Activations.h"
#include "model/graph/Graph.h"
#include "model/tensor/Sources.h"
#include "readers/Registry.h"
#include "support/EventWriter.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {

using events::field;
using events::integerField;

/// What is refused, what is bounded, and what the graph says of a model.
class OnnxGraphTest : public QObject {
    Q_OBJECT

private slots:
    void whatIsUnknownIsRefusedByName_data()
    {
        QTest::addColumn<QByteArray>("last");
        QTest::addColumn<QString>("reason");
        QTest::newRow("operator") << node("Det", {"before"}, "y") << "(Det) cannot be run";
        QTest::newRow("domain") << node("Relu", {"before"}, "y", field(7, "com.example")) << "com.example";
        QTest::newRow("attribute") << node("Relu", {"before"}, "y", integer("slope", 2)) << "\"slope\" = 2";
        QTest::newRow("old attribute")
            << node("ReduceSum", {"before"}, "y", integer("axes", 0)) << "\"axes\"";
        QTest::newRow("value") << node("Gelu", {"before"}, "y", attribute("approximate", field(4, "fast")))
                               << "\"approximate\" = fast";
        QTest::newRow("input") << node("Clip", {"before", "nowhere"}, "y") << "\"nowhere\"";
        QTest::newRow("narrow type") << node("Cast", {"before"}, "small", integer("to", 22))
                                            + node("Add", {"small", "small"}, "y")
                                     << "int4";
        QTest::newRow("sequence as input")
            << field(11, field(1, "list") + field(2, field(4, ""))) + node("Identity", {"list"}, "y")
            << "no tensor";
        QTest::newRow("softcap beside a mask")
            << integers("heads", {1, 1, 2, 1}) + node("Reshape", {"before", "heads"}, "q")
                   + node("Attention", {"q", "q", "q"}, "y",
                          integer("is_causal", 1) + attribute("softcap", QByteArray("\x15\0\0\0\x40", 5)))
            << "both a mask and a softcap";
        QTest::newRow("sequence") << node("SequenceConstruct", {"before"}, "y") << "is a sequence";
    }

    void whatIsUnknownIsRefusedByName()
    {
        QFETCH(QByteArray, last);
        QFETCH(QString, reason);
        const auto graph = graphOf(input("x", {2}) + node("Relu", {"x"}, "before") + last);
        VERIFY_CONTAINS(errorOf([&] { run(*graph, "y"); }), reason);
        QCOMPARE(run(*graph, "before"), std::vector<float>({0, 2}));
    }

    void aLaterOpsetIsRefusedButListed()
    {
        const auto graph = graphOf(input("x", {2}) + node("Relu", {"x"}, "y"), 99);
        VERIFY_CONTAINS(errorOf([&] { run(*graph, "y"); }), "opset 99");
        QCOMPARE(graph->layers.size(), 2U);
    }

    void theInputGoesToTheFirstOfTheGraph()
    {
        const auto graph = graphOf(input("x", {2}) + input("mask", {1, 2}) + node("Neg", {"mask"}, "hidden")
                                   + node("Sub", {"x", "mask"}, "y"));
        VERIFY_CONTAINS(errorOf([&] { run(*graph, "hidden"); }), "--feed mask");
        VERIFY_CONTAINS(errorOf([&] { run(*graph, "y"); }), "--feed mask");
        const Tensor ones = memoryTensor({2}, std::vector<float>{1, 1});
        QCOMPARE(run(*graph, "y", {{"mask", ones}}), std::vector<float>({-2, 1}));
        QCOMPARE(run(*graph, "y", {{"x", ones}}), std::vector<float>({2, -1}));
    }

    void knownSizesOutliveADynamicBatch()
    {
        const auto graph =
            graphOf(input("x", {unknownSize, 6}) + integers("first", {0}) + integers("rest", {2, 3})
                    + node("Shape", {"x"}, "sizes") + node("Gather", {"sizes", "first"}, "batch")
                    + node("Mul", {"batch", "batch"}, "square")
                    + node("Concat", {"batch", "rest", "square"}, "wanted", integer("axis", 0))
                    + node("ConstantOfShape", {"wanted"}, "y"));
        QCOMPARE(shapeText(graph->layers.back().outputShapes.at(0)), "[?, 2, 3, ?]");
    }

    void inferringAShapeMakesNoValues()
    {
        const std::int64_t vast = std::int64_t(1) << 40;
        const auto graph = graphOf(
            integers("sizes", {vast}) + integers("one", {1}) + node("ConstantOfShape", {"sizes"}, "zeros")
            + node("Expand", {"one", "sizes"}, "ones") + node("Tile", {"one", "sizes"}, "tiles"));
        QCOMPARE(graph->layers.size(), 3U);
        for (const Layer& row : graph->layers)
            QCOMPARE(row.outputShapes, std::vector<Shape>{{vast}});
        VERIFY_CONTAINS(errorOf([&] { run(*graph, "zeros"); }), "past the limit");
    }

    void anEndlessLoopIsRefused()
    {
        const QByteArray body =
            input("turn", {}) + input("on", {}) + field(12, field(1, "on")) + field(12, field(1, "turn"));
        const auto graph = graphOf(node("Loop", {"", ""}, "y", attribute("body", field(6, body))));
        VERIFY_CONTAINS(errorOf([&] { run(*graph, "y"); }), "limit of 65536 turns");
    }

    void aFunctionThatCallsItselfIsRefused()
    {
        const auto call = [](const QByteArray& from, const QByteArray& to) {
            return field(1, from) + field(2, to) + field(4, "Again") + field(7, "local");
        };
        const QByteArray function = field(1, "Again") + field(10, "local") + field(4, "a") + field(5, "c")
                                  + field(7, call("a", "b")) + field(7, call("b", "c"));
        const auto graph = graphOf(input("x", {2}) + field(1, call("x", "y")), 20, field(25, function));
        VERIFY_CONTAINS(errorOf([&] { run(*graph, "y"); }), "past the limit");
    }

    void scopesAreTheModules()
    {
        const QByteArray recorded = field(9, field(1, "pkg.torch.onnx.name_scopes")
                                                 + field(2, "['', 'blocks.0', 'blocks.0.act', 'relu_1']"));
        const auto graph =
            graphOf(input("x", {2})
                    + node("Softmax", {"x"}, "a", field(3, "/stage/stage.0/act/Softmax") + integer("axis", 0))
                    + node("Relu", {"a"}, "b", recorded) + node("Conv", {"b", "stem.0.weight"}, "c"));
        const auto nodeOf = [&](const QString& value) { return graph->nodes[graph->find(value).node]; };
        QCOMPARE(nodeOf("a").scope, "stage/0/act");
        QCOMPARE(propertyText(nodeOf("a").attributes.at("axis")), "0");
        QCOMPARE(nodeOf("b").scope, "blocks/0/act");
        QCOMPARE(nodeOf("c").scope, "stem/0");
    }

private:
    static QByteArray attribute(const QByteArray& name, const QByteArray& value)
    {
        return field(5, field(1, name) + value);
    }

    static QByteArray integer(const QByteArray& name, std::int64_t value)
    {
        return attribute(name, integerField(3, value));
    }

    static QByteArray node(const QByteArray& type, const QByteArrayList& inputs, const QByteArray& output,
                           const QByteArray& more = {})
    {
        QByteArray message;
        for (const QByteArray& name : inputs)
            message += field(1, name);
        return field(1, message + field(2, output) + field(4, type) + more);
    }

    /// Of float32.
    static QByteArray input(const QByteArray& name, const Shape& shape)
    {
        QByteArray sizes;
        for (const std::int64_t size : shape)
            sizes += field(1, size == unknownSize ? field(2, "batch") : integerField(1, size));
        return field(11, field(1, name) + field(2, field(1, integerField(1, 1) + field(2, sizes))));
    }

    static QByteArray integers(const QByteArray& name, const inference::Integers& values)
    {
        QByteArray message = integerField(1, std::ssize(values)) + integerField(2, 7) + field(8, name);
        for (const std::int64_t value : values)
            message += integerField(7, value);
        return field(5, message);
    }

    std::shared_ptr<const Graph> graphOf(const QByteArray& graph, int opset = 20, const QByteArray& more = {})
    {
        const QByteArray model =
            integerField(1, 10) + field(7, graph) + field(8, integerField(2, opset)) + more;
        return scanFile(m_scratch.write("model.onnx", model)).graph();
    }

    static std::vector<float> run(const Graph& graph, const QString& layer,
                                  const inference::Feeds& feeds = {})
    {
        return inference::activationOf(graph, layer, memoryTensor({2}, std::vector<float>{-1, 2}), feeds)
            .readAll<float>();
    }

    Scratch m_scratch;
};

TENSORSCOPE_SUITE(OnnxGraphTest);

} // namespace tensorscope::testing

#include "OnnxGraphTest.moc"
