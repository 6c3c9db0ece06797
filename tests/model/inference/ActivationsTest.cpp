#include "model/graph/Activations.h"

#include "model/graph/Graph.h"
#include "model/graph/KeptResults.h"
#include "model/inference/Elementwise.h"
#include "model/spec/InputFiles.h"
#include "model/tensor/Sources.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {

using namespace inference;

class ActivationsTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        m_graph = {};
        m_x = placeholder("x", Shape{unknownSize, 2});
    }

    void cleanup() { KeptResults::setBudget(0); }

    void theNextLayerGoesOnFromKeptResults()
    {
        KeptResults::setBudget(1 << 20);
        int runs = 0;
        const Operation counted = [&runs](const Operands& in) {
            ++runs;
            return Arrays{in[0]};
        };
        const Port first = m_graph.add({.name = "first", .inputs = {m_x}, .operation = counted});
        product("square", first, first);
        QCOMPARE(run("first"), std::vector<float>({2, 3}));
        QCOMPARE(run("square"), std::vector<float>({4, 9}));
        QCOMPARE(runs, 1);

        const Tensor other = memoryTensor<float>({2}, {2, 4});
        QCOMPARE(activationOf(m_graph, "square", other).readAll<float>(), std::vector<float>({4, 16}));
        m_graph.serial = Graph::nextSerial();
        QCOMPARE(run("square"), std::vector<float>({4, 9}));
        QCOMPARE(runs, 3);
    }

    void onePassVisitsEveryLayerOrItsReason()
    {
        const Port square = product("square", m_x, m_x);
        product("after", m_graph.add({.name = "odd", .type = "Fourier", .inputs = {square}}), square);
        product("cube", square, m_x);
        QStringList seen(3);
        forEachActivation(
            m_graph, {"cube", "after", "square"}, m_input, {}, {},
            [&](std::size_t index, const Result<Tensor>& value) {
                seen[qsizetype(index)] = value ? value->textAt({0, 1}) : value.error().cause().left(15);
            });
        QCOMPARE(seen, QStringList({"27", "\"odd\" (Fourier)", "9"}));
    }

    void onlyWhatIsNeededRuns()
    {
        const Port square = product("square", m_x, m_x);
        const Port odd = m_graph.add({.name = "odd", .type = "Fourier", .inputs = {square}});
        product("after", odd, square);
        QCOMPARE(run("square:0"), std::vector<float>({4, 9}));
        VERIFY_CONTAINS(errorOf([&] { run("after"); }), "\"odd\" (Fourier) cannot be run");
        QCOMPARE(run("after", {{"odd", scalar(2)}}), std::vector<float>({8, 18}));
    }

    void mistakesAreExplained()
    {
        product("square", m_x, m_x);
        VERIFY_CONTAINS(errorOf([&] { run("sqare"); }), "nearest: \"square\"");
        VERIFY_CONTAINS(errorOf([&] { run("square:1"); }), "no output 1");
        VERIFY_CONTAINS(errorOf([&] {
                            activationOf(m_graph, "square", memoryTensor<float>({1, 3}, {1, 2, 3}));
                        }),
                        "takes the shape [?, 2], but was given [1, 3]");
    }

    void aFurtherPlaceholderIsAskedForByName()
    {
        product("scaled", placeholder("scale", std::nullopt), m_x);
        QCOMPARE(inputsOf(m_graph, "scaled").front().name, "x");
        VERIFY_CONTAINS(errorOf([&] { run("scaled"); }), "--feed scale=VALUE");
        QCOMPARE(run("scaled", {{"scale:0", scalar(10)}}), std::vector<float>({20, 30}));
    }

    void aDefaultStandsUntilItIsFed()
    {
        const Port one = m_graph.add({.operation = constant(scalar(1))});
        product("scaled", m_x,
                m_graph.add({.name = "scale", .kind = Node::Kind::Placeholder, .inputs = {one}}));
        QCOMPARE(run("scaled"), std::vector<float>({2, 3}));
        QCOMPARE(run("scale"), std::vector<float>({1}));
        QCOMPARE(run("scaled", {{"scale", scalar(2)}}), std::vector<float>({4, 6}));
    }

    void anInputKeepsItsIntegersOrIsRefused()
    {
        m_graph.add({.name = "ids", .kind = Node::Kind::Placeholder, .dtype = DType::Int64});
        m_graph.add({.name = "bytes", .kind = Node::Kind::Placeholder, .dtype = DType::UInt8});
        const Tensor typed = feedNumbers("9007199254740993,-1");
        QCOMPARE(activationOf(m_graph, "ids", typed).textAt({0}), "9007199254740993");
        VERIFY_CONTAINS(errorOf([&] { activationOf(m_graph, "bytes", typed); }),
                        "\"bytes\" takes uint8 values, but was given -1");
    }

    void bytesThatFitAreNoPicture()
    {
        const Tensor bytes = memoryTensor<std::uint8_t>({1, 2, 3}, {255, 0, 0, 0, 0, 255});
        QVERIFY(fitsAsItIs(bytes, {"steps", Shape{-1, 2, 3}}));
        QVERIFY(!fitsAsItIs(bytes, {"image", Shape{-1, -1, 3}}));
        const Input image{"image", Shape{-1, 1, 1, 3}, DType::UInt8};
        QCOMPARE(fitPicture(bytes, image, PictureScaling::ZeroToOne).readAll<float>(),
                 std::vector<float>({128, 0, 128}));
    }

    void missingAxesAreAdded()
    {
        placeholder("image", Shape{unknownSize, 1, 2, 1});
        placeholder("batch", Shape{3, 2});
        QCOMPARE(activationOf(m_graph, "x", m_input).shape(), Shape({1, 2}));
        QCOMPARE(activationOf(m_graph, "image", reshaped(m_input, {1, 2})).shape(), Shape({1, 1, 2, 1}));
        QCOMPARE(run("batch"), std::vector<float>({2, 3, 2, 3, 2, 3}));
    }

    void aBranchThatIsNotTakenMayBeUnsupported()
    {
        const Port training = placeholder("training", Shape{});
        const Port fork = m_graph.add({.kind = Node::Kind::Switch, .inputs = {m_x, training}});
        const Port noise = m_graph.add({.name = "noise", .type = "RandomUniform"});
        const Port noisy = product("noisy", noise, {fork.node, 1});
        m_graph.add({.name = "out", .kind = Node::Kind::Merge, .inputs = {noisy, fork}});
        QCOMPARE(run("out", {{"training", scalar(0)}}), std::vector<float>({2, 3}));
        VERIFY_CONTAINS(errorOf([&] { run("out", {{"training", scalar(1)}}); }), "RandomUniform");
        VERIFY_CONTAINS(errorOf([&] { run("noisy", {{"training", scalar(0)}}); }), "branch");
    }

    void loopsAreRefusedAndLongChainsRun()
    {
        product("loop", m_x, {m_graph.nodes.size()});
        VERIFY_CONTAINS(errorOf([&] { run("loop"); }), "part of a loop");
        const Port one = m_graph.add({.operation = constant(scalar(1))});
        Port last = m_x;
        for (int link = 0; link < 50'000; ++link)
            last = product({}, last, one);
        product("end", last, one);
        QCOMPARE(run("end"), std::vector<float>({2, 3}));
    }

    void theTaskStopsIt()
    {
        std::stop_source stop;
        const Operation stopping = [&](const Operands& in) {
            stop.request_stop();
            return in.arrays;
        };
        product("after", m_graph.add({.inputs = {m_x}, .operation = stopping}), m_x);
        QVERIFY_THROWS_EXCEPTION(Error, activationOf(m_graph, "after", m_input, {}, Task(stop.get_token())));
    }

    void aPictureIsFittedToTheInput()
    {
        const Tensor picture = memoryTensor<std::uint8_t>({1, 2, 3}, {255, 0, 0, 0, 0, 255});
        const auto fitted = [&](const Shape& shape, PictureScaling scaling = PictureScaling::ZeroTo255) {
            return fitPicture(picture, {"image", shape}, scaling);
        };
        QCOMPARE(fitted({-1, 1, 1, 3}, PictureScaling::MinusOneToOne).readAll<float>(),
                 std::vector<float>({0, -1, 0}));
        const std::vector<float> grey = fitted({-1, -1, -1, 1}, PictureScaling::ZeroToOne).readAll<float>();
        QCOMPARE(grey.at(0), 0.299F);
        QCOMPARE(grey.at(1), 0.114F);
        QCOMPARE(fitted({-1, 3, 1, 2}).readAll<float>(), std::vector<float>({255, 0, 0, 0, 0, 255}));
        QCOMPARE(fitted({3, -1, -1}).shape(), Shape({3, 1, 2}));
        QCOMPARE(fitted({-1, 28, 28}).shape(), Shape({1, 28, 28}));
        QCOMPARE(fitted({-1, 784}).shape(), Shape({1, 784}));
        VERIFY_CONTAINS(errorOf([&] { fitted({-1, 90}); }), "not that of a picture");
    }

private:
    static Tensor scalar(float value) { return memoryTensor<float>({}, {value}); }

    Port placeholder(const QString& name, const std::optional<Shape>& shape)
    {
        return m_graph.add({.name = name, .kind = Node::Kind::Placeholder, .shape = shape});
    }

    Port product(const QString& name, Port left, Port right)
    {
        const Operation multiply = [](const Operands& in) { return Arrays{in[0] * in[1]}; };
        return m_graph.add({.name = name, .type = "Mul", .inputs = {left, right}, .operation = multiply});
    }

    std::vector<float> run(const QString& name, const Feeds& feeds = {}) const
    {
        return activationOf(m_graph, name, m_input, feeds).readAll<float>();
    }

    Graph m_graph;
    Port m_x;
    Tensor m_input = memoryTensor<float>({2}, {2, 3});
};

TENSORSCOPE_SUITE(ActivationsTest);

} // namespace tensorscope::testing

#include "ActivationsTest.moc"
