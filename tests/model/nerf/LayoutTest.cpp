#include "Reference.h"
#include "model/graph/Graph.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {

using namespace nerf;

class LayoutTest : public QObject {
    Q_OBJECT

    static QStringList namesOnPath(const MlpArchitecture& architecture)
    {
        QStringList names;
        for (const DenseLayer& layer : architecture.path())
            names << layer.name;
        return names;
    }

    static QString refusal(const MadeUpModel& model)
    {
        return errorOf([&] { recognise(model.catalog); });
    }

private slots:
    void aNamelessListEndsWithItsDensityHead()
    {
        const auto model = MadeUpModel().listed({{15, 8}, {8, 8}, {23, 8}, {8, 8}, {17, 6}, {6, 3}, {8, 1}});
        const MlpArchitecture architecture = recognise(model.catalog).front();
        QCOMPARE(namesOnPath(architecture), QStringList({"0", "2", "4", "12"}));
        QCOMPARE(architecture.skips(), std::vector{1});
        QCOMPARE(architecture.frequencyCount(), 2);
        QVERIFY(!architecture.skipSide);
        QVERIFY(holdsPlainNerf(model.catalog));
    }

    void aSkipMayLeadIntoTheHeads()
    {
        const auto model = MadeUpModel().listed({{9, 8}, {8, 8}, {17, 32}, {41, 6}, {6, 3}, {17, 1}});
        QCOMPARE(recognise(model.catalog).front().skips(), std::vector{1});
    }

    void kerasNamesPutTheDensityHeadInTheMiddle()
    {
        MadeUpModel model;
        int number = 7;
        for (const auto& [inputs, outputs] : {std::pair{9, 8}, {8, 8}, {8, 1}, {8, 8}, {17, 6}, {6, 3}})
            model.keras(QString("dense_%1/dense_%1").arg(number++), inputs, outputs);
        QCOMPARE(namesOnPath(recognise(model.catalog).front()),
                 QStringList({"dense_7/dense_7", "dense_8/dense_8", "dense_9/dense_9"}));
    }

    void aStoredGraphShowsTheSideOfTheSkip()
    {
        for (const bool isPositionFirst : {true, false}) {
            auto model = MadeUpModel().keras("wide", 9, 8).keras("joined", 17, 8).keras("end", 8, 4);
            const QStringList joined =
                isPositionFirst ? QStringList{"input", "relu"} : QStringList{"relu", "input"};
            model.catalog.model = GraphSource(Graph{.layers = {{"input"},
                                                               {"wide", "Dense", {}, {"input"}, {0, 1}},
                                                               {"relu", "ReLU", {}, {"wide"}},
                                                               {"concat", "Concatenate", {}, joined},
                                                               {"joined", "Dense", {}, {"concat"}, {2, 3}},
                                                               {"end", "Dense", {}, {"joined"}, {4, 5}}}});
            const MlpArchitecture architecture = recognise(model.catalog).front();
            QCOMPARE(namesOnPath(architecture), QStringList({"wide", "joined", "end"}));
            QVERIFY(architecture.skipSide
                    == (isPositionFirst ? SkipSide::PositionFirst : SkipSide::PositionLast));
        }
    }

    void aGraphWithACycleIsRefused()
    {
        auto model = MadeUpModel().keras("a", 8, 8).keras("b", 8, 4);
        model.catalog.model = GraphSource(
            Graph{.layers = {{"a", "Dense", {}, {"b"}, {0, 1}}, {"b", "Dense", {}, {"a"}, {2, 3}}}});
        VERIFY_CONTAINS(refusal(model), "no NeRF");
    }

    void prefixesPartTheCoarseNetworkFromTheFine()
    {
        MadeUpModel model;
        for (const QString prefix : {"state_dict/nerf_coarse.", "state_dict/nerf_fine."})
            model.torch(prefix + "xyz_encoding_1.0", 9, 8)
                .torch(prefix + "xyz_encoding_2.0", 17, 8)
                .torch(prefix + "static_sigma.0", 8, 1);
        const std::vector<MlpArchitecture> layouts = recognise(model.catalog);
        QCOMPARE(layouts.size(), 2U);
        QVERIFY(stageNamedBy(layouts[0].prefix) == Stage::Coarse);
        QVERIFY(stageNamedBy(layouts[1].prefix) == Stage::Fine);
        QVERIFY(layouts[1].usesSoftplus);
        QVERIFY(!stageNamedBy("refined_finetune.pt"));
    }

    void theTwoModelsOfKrrish94AreToldApart()
    {
        auto model =
            MadeUpModel().torch("layers_xyz.0", 12, 12).torch("fc_feat", 12, 12).torch("fc_alpha", 12, 1);
        const MlpArchitecture paper = recognise(model.catalog).front();
        QCOMPARE(namesOnPath(paper), QStringList({"layers_xyz.0", "fc_feat", "fc_alpha"}));
        QVERIFY(!paper.encodesPosition());
        QVERIFY(!loadNetwork(paper, {}).layers[1].hasRelu);

        const std::vector<MlpArchitecture> flexible = recognise(model.torch("layer1", 9, 12).catalog);
        QCOMPARE(flexible.size(), 1U);
        QCOMPARE(namesOnPath(flexible.front()), QStringList({"layer1", "layers_xyz.0", "fc_alpha"}));
        QVERIFY(!loadNetwork(flexible.front(), {}).layers[0].hasRelu);
    }

    void otherWeightsAreRefusedWithTheReason()
    {
        VERIFY_CONTAINS(refusal(MadeUpModel().listed({{20, 8}, {8, 4}})),
                        "no NeRF: the first layer takes 20");
        VERIFY_CONTAINS(refusal(MadeUpModel().torch("0", 63, 8).torch("2", 8, 26)), "26 outputs");
        VERIFY_CONTAINS(refusal(MadeUpModel().listed({{9, 8}, {10, 8}, {8, 4}})), "takes 10 inputs");
        VERIFY_CONTAINS(refusal(MadeUpModel().tensor("0", {}).listed({{9, 8}, {8, 4}})), "no chain");
        VERIFY_CONTAINS(
            refusal(MadeUpModel().torch("a", 9, 8).tensor("b.weight", {4, 8}).tensor("b.bias", {2})), "bias");
    }

    void aSmallClassifierCanBeReadButDoesNotLookLikeOne()
    {
        const auto model = MadeUpModel().torch("fc1", 12, 8).torch("fc2", 8, 8).torch("fc3", 8, 1);
        QCOMPARE(refusal(model), QString());
        QVERIFY(!holdsPlainNerf(model.catalog));
    }

    void conventionsSetTheFrequencies()
    {
        const MlpArchitecture architecture =
            recognise(MadeUpModel().listed({{27, 8}, {8, 4}}).catalog).front();
        QCOMPARE(loadNetwork(architecture, {}).encoding.frequencies, std::vector<float>({1, 2, 4, 8}));
        QCOMPARE(loadNetwork(architecture, {.spacing = Spacing::Even}).encoding.frequencies[1], 10 / 3.0F);
        QCOMPARE(loadNetwork(architecture, {.multipliesByPi = true}).encoding.frequencies[1], 6.2831853F);
    }

    void anyShapesGiveANetworkThatChainsOrAReason()
    {
        std::mt19937 random(7);
        const std::array sizes{1, 3, 4, 6, 9, 15};
        int recognised = 0;
        for (int trial = 0; trial < 1500; ++trial) {
            std::vector<std::pair<int, int>> layers(1 + random() % 5);
            int given = 9;
            for (auto& layer : layers) {
                layer = {random() % 4 ? given : sizes[random() % 6], sizes[random() % 6]};
                given = layer.second;
            }
            const auto layouts = attempt([&] { return recognise(MadeUpModel().listed(layers).catalog); });
            if (!layouts) {
                VERIFY_CONTAINS(layouts.error().message(), "no NeRF");
                continue;
            }
            ++recognised;
            const Mlp network = loadNetwork(layouts->front(), {});
            for (const Mlp::Layer& layer : network.layers)
                QVERIFY(layer.fromEncoding.empty()
                        || std::ssize(layer.fromEncoding) == layer.units * network.encoding.size());
        }
        QVERIFY(recognised > 100);
    }
};

TENSORSCOPE_SUITE(LayoutTest);

} // namespace tensorscope::testing

#include "LayoutTest.moc"
