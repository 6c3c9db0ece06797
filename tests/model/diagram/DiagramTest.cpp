#include "model/diagram/Diagram.h"

#include "model/diagram/Measures.h"
#include "model/tensor/Sources.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {
namespace {

/// A model that is written as it runs. A node's scope is its name up to the last slash.
struct Sketch {
    Catalog catalog;
    Graph graph;

    Port input(const QString& name) { return graph.add({.name = name, .kind = Node::Kind::Placeholder}); }

    Port op(const QString& name, const QString& type, std::vector<Port> inputs, std::size_t parameters = 0)
    {
        Node node{.name = name, .type = type, .inputs = std::move(inputs), .scope = name.section('/', 0, -2)};
        if (parameters > 0) {
            node.weights = {catalog.tensors.size()};
            catalog.tensors.push_back(
                {name, memoryTensor({std::int64_t(parameters)}, std::vector<float>(parameters))});
        }
        return graph.add(std::move(node));
    }

    /// Four ops, each called `prefix` and a word.
    Port residual(const QString& prefix, Port x, std::size_t width)
    {
        const Port first = op(prefix + "a", "Conv", {x}, width);
        const Port second = op(prefix + "b", "Conv", {first}, width);
        return op(prefix + "out", "Relu", {op(prefix + "add", "Add", {x, second})});
    }

    Outline outline(bool showsAuxiliary = false) const
    {
        return {{std::make_shared<Catalog>(catalog), std::make_shared<Graph>(graph)}, {}, showsAuxiliary};
    }
};

Sketch scopedStack(int blocks)
{
    Sketch model;
    Port x = model.op("net/stem", "Conv", {model.input("x")}, 3);
    for (int block = 0; block < blocks; ++block)
        x = model.residual(QString("net/h/%1/").arg(block), x, 8);
    model.op("head", "Dense", {x}, 5);
    return model;
}

/// `x, net{stem, h.0 … h.11 ×12}, head`
QString boxesText(const Outline& outline, const Diagram& diagram, int frame = -1)
{
    QStringList words;
    for (int index = 0; index < std::ssize(diagram.boxes); ++index) {
        const Diagram::Box& box = diagram.boxes[index];
        const OutlineItem& item = outline.items()[box.item];
        if (box.frame == frame)
            words << item.title + (item.repeats > 0 ? " ×" + QString::number(item.repeats) : QString())
                         + (box.isOpen ? '{' + boxesText(outline, diagram, index) + '}' : QString());
    }
    return words.join(", ");
}

QString boxesText(const Outline& outline, const GraphSpec& spec = {})
{
    return boxesText(outline, diagramOf(outline, spec));
}

QString edgesText(const Outline& outline)
{
    const Diagram diagram = diagramOf(outline, {});
    const auto title = [&](int box) { return outline.items()[diagram.boxes[box].item].title; };
    QStringList words;
    for (const Diagram::Edge& edge : diagram.edges)
        words << title(edge.from) + '>' + title(edge.to);
    return words.join(' ');
}

} // namespace

class DiagramTest : public QObject {
    Q_OBJECT

private slots:
    void repeatedBlocksOpenAsOneBox()
    {
        const Outline outline = scopedStack(12).outline();
        QCOMPARE(boxesText(outline), "x, net{stem, h.0 … h.11 ×12}, head");
        QCOMPARE(edgesText(outline), "x>stem stem>h.0 … h.11 h.0 … h.11>head");
        QCOMPARE(parameterCount(outline, *outline.find("net")), 3 + 12 * 16);
    }

    void aBlockOfAnotherSizeIsNoRepeat()
    {
        Sketch model;
        Port x = model.input("x");
        for (int block = 0; block < 4; ++block)
            x = model.residual(QString("h%1/").arg(block), x, block == 3 ? 16 : 8);
        QCOMPARE(boxesText(model.outline()), "x, h0 … h2 ×3, h3{a, b, add, out}");
    }

    void anOpenScopeOpensThoseAroundItUnlessTheyAreClosed()
    {
        const Outline outline = scopedStack(3).outline();
        const QString opened = "x, net{stem, h.0 … h.2 ×3{h.0, h.1{a, b, add, out}, h.2}}, head";
        QCOMPARE(boxesText(outline, {.open = {"net/h/1"}}), opened);
        QCOMPARE(boxesText(outline, {.open = {"net.h.1"}}), opened);
        QCOMPARE(boxesText(outline, {.node = "net/h/1/add"}), opened);
        QCOMPARE(boxesText(outline, {.open = {"net/h/1"}, .closed = {"net"}}), "x, net, head");
        QCOMPARE(diagramOf(outline, {.open = {"*"}}).boxes.size(), 3 + 12 + 5U);
        QCOMPARE(diagramOf(outline, {.open = {"net/g"}, .node = "y"}).unknown, (QStringList{"net/g", "y"}));
    }

    void aSearchOpensFewScopesAndCountsWhatTheRestHide()
    {
        const NodeFilter search{.text = "add"};
        const Outline small = scopedStack(2).outline();
        VERIFY_CONTAINS(boxesText(small, diagramOf(small, {}, search)),
                        "h.0{a, b, add, out}, h.1{a, b, add, out}");
        const Outline large = scopedStack(30).outline();
        const Diagram diagram = diagramOf(large, {}, search);
        QCOMPARE(boxesText(large, diagram), "x, net{stem, h.0 … h.29 ×30}, head");
        QCOMPARE(diagram.boxes[3].matches, 30);
    }

    void aFlatGraphIsFoldedByItsBranchesAndRepeats()
    {
        Sketch model;
        Port x = model.op("stem", "Conv", {model.input("x")}, 3);
        for (int stage = 1; stage <= 3; ++stage) {
            for (int block = 1; block <= 4; ++block)
                x = model.residual(QString("s%1b%2_").arg(stage).arg(block), x, 8 << stage);
        }
        model.op("head", "Dense", {x}, 5);
        QCOMPARE(boxesText(model.outline()), "x, stem, s1b1 … s1b4 ×4, s2b1 … s2b4 ×4, s3b1 … s3b4 ×4, head");
    }

    void constantsAndSizesBelongToTheirConsumer()
    {
        Sketch model;
        const Port x = model.input("x");
        const Port kernel = model.op("read", "Identity", {model.op("kernel", "VariableV2", {}, 6)});
        const Port size =
            model.op("pack", "Pack", {model.op("size", "Shape", {x}), model.op("one", "Const", {})});
        model.op("flat", "Reshape", {model.op("product", "MatMul", {x, kernel}), size});
        const Outline outline = model.outline();
        QCOMPARE(edgesText(outline), "x>product product>flat");
        QCOMPARE(outline.find("kernel"), outline.find("product"));
        QCOMPARE(parameterCount(outline, *outline.find("product")), 6);
        QCOMPARE(model.outline(true).flow().ops.size(), model.graph.nodes.size());
    }

    void edgesAreCarriedThroughHiddenNodes()
    {
        Sketch model;
        const Port unnamed = model.op({}, {}, {model.input("x"), model.input("mask")});
        const Port auxiliary = model.op("check", "Assert", {unnamed});
        model.graph.nodes[auxiliary.node].isAuxiliary = true;
        model.op("y", "Relu", {auxiliary});
        QCOMPARE(edgesText(model.outline()), "x>y mask>y");
    }

    void aBranchsBodyIsAScopeThatFeedsItsOwner()
    {
        Sketch model;
        const Port x = model.input("x");
        const Port last = model.op("b", "Tanh", {model.op("a", "Relu", {x})});
        model.graph.nodes[1].function = model.graph.nodes[2].function = "if/then";
        model.graph.nodes[model.op("if", "If", {model.input("flag")}).node].controls = {1, last.node};
        QCOMPARE(boxesText(model.outline()), "x, if then{a, b}, flag, if");
        QCOMPARE(edgesText(model.outline()), "x>a a>b b>if flag>if");
    }

    void tooManyBoxesAreRefused()
    {
        const Outline outline = scopedStack(600).outline();
        QVERIFY(diagramOf(outline, {}).boxes.size() < 10);
        VERIFY_CONTAINS(errorOf([&] { diagramOf(outline, {.open = {"*"}}); }), "limit of 2,000");
    }

    void anyGraphFoldsIntoSmallLevelsThatHoldEachOpOnce()
    {
        for (unsigned seed = 0; seed < 40; ++seed) {
            std::mt19937 random(seed);
            const std::size_t count = 2 + random() % 1500;
            const std::size_t reach = 1 + seed % 7;
            Sketch model;
            model.input("x");
            for (std::size_t index = 1; index < count; ++index) {
                std::vector<Port> inputs{{index - 1 - random() % std::min(index, reach)}};
                // Some of these lead back, as in a loop.
                if (random() % 8 == 0)
                    inputs.push_back({random() % count});
                const QString scope = seed % 2 == 0 ? QString() : QString("s%1/").arg(index / (3 + seed));
                model.op(scope + 'n' + QString::number(random() % count), random() % 3 == 0 ? "Add" : "Relu",
                         inputs);
            }
            const Outline outline = model.outline();
            QCOMPARE(outline.items()[outline.root()].ops.size(), count);
            for (int index = 0; index <= outline.root(); ++index) {
                const OutlineItem& item = outline.items()[index];
                std::vector<std::size_t> held;
                for (const int child : item.children)
                    std::ranges::copy(outline.items()[child].ops, std::back_inserter(held));
                std::ranges::sort(held);
                QVERIFY(item.children.size() <= 40);
                QVERIFY(!item.isGroup() || held == item.ops);
                QVERIFY(index == outline.root() || (item.parent >= 0 && outline.find(item.path) == index));
            }
        }
    }
};

TENSORSCOPE_SUITE(DiagramTest);

} // namespace tensorscope::testing

#include "DiagramTest.moc"
