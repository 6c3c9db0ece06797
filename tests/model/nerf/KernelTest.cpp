#include "Reference.h"
#include "model/nerf/DensityField.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <hwy/targets.h>

namespace tensorscope::testing {

using namespace nerf;

class KernelTest : public QObject {
    Q_OBJECT

    /// Of the largest value. docs/density.md states it.
    static constexpr double tolerance = 1e-5;

    static Mlp networkOf(const std::vector<std::pair<int, int>>& layers, const Conventions& conventions = {})
    {
        return loadNetwork(recognise(MadeUpModel().listed(layers).catalog).front(), conventions);
    }

    static FieldPointer fieldOf(const Mlp& network)
    {
        return networkField(network, int(network.layers.size()) - 1);
    }

    const Box m_box{{{{-1.1, 0.9}, {-0.8, 1.15}, {-0.75, 0.6}}}};

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<qint64>("target");
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets())
            QTest::newRow(hwy::TargetName(target)) << qint64(target);
    }

    void init()
    {
        QFETCH_GLOBAL(qint64, target);
        hwy::SetSupportedTargetsForTest(target);
    }

    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void agreesWithTheReferenceForAnyWidth()
    {
        const Grid grid = Grid::filling(m_box, {3, 2, 5});
        for (const int width : {2, 7, 16, 27, 40, 48, 100}) {
            const Mlp network = networkOf({{15, width}, {width, width}, {width + 15, width}, {width + 15, 4}},
                                          {.activation = Activation::Softplus});
            const FieldPointer field = fieldOf(network);
            QVERIFY(relativeError(field->sample(grid), referenceDensity(network, grid)) < tolerance);
            for (int layer = 0; layer < 3; ++layer)
                QVERIFY(relativeError(field->sampleUnits(grid, layer), referenceUnits(network, grid, layer))
                        < tolerance);
        }
    }

    void agreesWithTheReferenceAtFullWidth()
    {
        const Mlp network = networkOf({{63, 256}, {256, 256}, {319, 256}, {256, 4}});
        const Grid grid = Grid::filling(m_box, {2, 1, 3});
        QVERIFY(relativeError(fieldOf(network)->sampleUnits(grid, 2), referenceUnits(network, grid, 2))
                < tolerance);
    }

    void agreesWithTheReferenceOnAnyGrid()
    {
        const Mlp network = networkOf({{27, 10}, {37, 10}, {10, 4}}, {.activation = Activation::Softplus});
        const SliceWindow window{{-1, 0.7}, {-0.4, 0.9}};
        for (const Grid& grid : {Grid::filling(m_box, {9, 5, 11}), Grid::filling(m_box, {1, 1, 1}),
                                 Grid::onPlane(Plane::across(1, 0.3), window, 19, 17),
                                 Grid::onPlane({{1, 1, 0}, 0.2}, window, 5, 7),
                                 Grid::onPlane({{1, -2, 3}, 0.2}, window, 17, 19)})
            QVERIFY(relativeError(fieldOf(network)->sample(grid), referenceDensity(network, grid))
                    < tolerance);
    }

    void aChannelPicksAUnitOrTheirMean()
    {
        const Mlp network = networkOf({{9, 6}, {6, 6}, {6, 4}});
        const Grid point = Grid::filling(m_box, {1, 1, 1});
        const std::vector<float> units = referenceUnits(network, point, 1);
        const int liveliest = int(std::ranges::max_element(units) - units.begin());
        QCOMPARE(fieldOf(network)->sample(point, {1, liveliest}).front(), units[liveliest]);
        QCOMPARE(fieldOf(network)->sample(point, {1}).front(), std::reduce(units.begin(), units.end()) / 6);
        VERIFY_CONTAINS(errorOf([&] { fieldOf(network)->sample(point, {2}); }), "layers 0 to 1");
        VERIFY_CONTAINS(errorOf([&] { fieldOf(network)->sample(point, {1, 6}); }), "units 0 to 5");
    }

    void aNanWeightSpreadsEvenFromADeadUnit()
    {
        Mlp network = networkOf({{9, 12}, {12, 12}, {12, 12}, {12, 4}});
        network.layers[0].bias[0] = -1000;
        network.layers[1].fromHidden[5] = NAN;
        const Grid grid = Grid::filling(m_box, {2, 3, 2});
        QCOMPARE(network.nonFiniteCount(), 1);
        QVERIFY(relativeError(fieldOf(network)->sampleUnits(grid, 1), referenceUnits(network, grid, 1))
                < tolerance);
        QVERIFY(std::ranges::all_of(fieldOf(network)->sample(grid),
                                    [](float value) { return std::isnan(value); }));
    }

    void aGridTooLargeIsRefusedWithItsSize()
    {
        const FieldPointer field = fieldOf(networkOf({{9, 6}, {6, 4}}));
        VERIFY_CONTAINS(errorOf([&] { field->sample(Grid::filling(m_box, {4096, 4096, 4096})); }), "256 GiB");
        VERIFY_CONTAINS(errorOf([&] {
                            field->sample(Grid::filling(m_box, {INT_MAX, INT_MAX, INT_MAX}));
                        }),
                        "GiB");
    }
};

TENSORSCOPE_SUITE(KernelTest);

} // namespace tensorscope::testing

#include "KernelTest.moc"
