#include "model/tensor/Pieces.h"

#include "model/tensor/Sources.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <numeric>
#include <random>

namespace tensorscope::testing {

class PiecesTest : public QObject {
    Q_OBJECT

    static Region randomRegion(const Shape& shape, std::mt19937& random)
    {
        Region region;
        for (const std::int64_t size : shape) {
            const auto first = std::int64_t(random() % size);
            const auto last = std::int64_t(random() % size);
            const auto step = std::int64_t(1 + random() % 4);
            region.push_back({first, 1 + std::abs(last - first) / step, last < first ? -step : step});
        }
        return region;
    }

private slots:
    void anySliceOfAGridIsThatOfTheWholeAndLoadsOnlyItsChunks()
    {
        const Shape shape{6, 8, 9};
        const Shape chunkShape{2, 4, 3};
        std::vector<float> values(elementCount(shape));
        std::iota(values.begin(), values.end(), 0.0F);
        const Tensor whole = memoryTensor(shape, values);
        QSet<std::int64_t> loaded;
        const auto numberOf = [](const Shape& place) { return place[0] * 100 + place[1] * 10 + place[2]; };
        const auto find = [&](const Region& wanted, const VisitPiece& visit) {
            forEachChunk(wanted, chunkShape, [&](const Shape& place, const Region& box) {
                visit(box, [&] {
                    loaded << numberOf(place);
                    return regionOf(whole, box);
                });
            });
        };
        const Tensor grid = piecedTensor(DType::Float32, shape, {find});
        std::mt19937 random(1);
        for (int round = 0; round < 500; ++round) {
            const Region outer = randomRegion(shape, random);
            const Region inner = randomRegion(shapeOf(outer), random);
            QCOMPARE(grid.readValues<float>(outer), whole.readValues<float>(outer));
            loaded.clear();
            const std::vector<float> read = regionOf(regionOf(grid, outer), inner).readAll<float>();
            QCOMPARE(read, regionOf(whole, outer).readValues<float>(inner));
            QSet<std::int64_t> touched;
            for (const float value : read) {
                const Shape index = unravel(std::int64_t(value), shape);
                touched << numberOf({index[0] / 2, index[1] / 4, index[2] / 3});
            }
            QCOMPARE(loaded, touched);
        }
    }

    void boxesMustFillTheShapeOnce()
    {
        const auto errorFor = [](const std::vector<Region>& boxes) {
            return errorOf([&] { requireTiling({2, 4}, boxes); });
        };
        QCOMPARE(errorFor({{{0, 2}, {0, 3}}, {{0, 2}, {3, 1}}, {{5, 0}, {0, 4}}}), "");
        VERIFY_CONTAINS(errorFor({{{0, 2}, {0, 3}}}), "missing");
        VERIFY_CONTAINS(errorFor({{{0, 2}, {0, 3}}, {{0, 2}, {2, 1}}}), "overlap");
        VERIFY_CONTAINS(errorFor({{{0, 2}, {0, 3}}, {{0, 2}, {4, 1}}}), "do not fit");
    }
};

TENSORSCOPE_SUITE(PiecesTest);

} // namespace tensorscope::testing

#include "PiecesTest.moc"
