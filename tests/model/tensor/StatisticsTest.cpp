#include "model/tensor/Statistics.h"

#include "model/tensor/Sources.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {

class StatisticsTest : public QObject {
    Q_OBJECT

private slots:
    void theVectorPathAgreesWithThePlainOneAcrossBlocks()
    {
        std::mt19937 random(3);
        std::normal_distribution<float> noise(1e4F, 0.5F);
        for (const std::int64_t count : {1, 7, 33, 200'001}) {
            std::vector<float> values(count);
            std::ranges::generate(values, [&] { return random() % 50 == 0 ? 0 : noise(random); });
            const std::vector<double> wide(values.begin(), values.end());
            const Statistics expected = statisticsOf(wide);
            const Statistics found = statisticsOf(memoryTensor({count}, values));
            QCOMPARE(found.range(), expected.range());
            QCOMPARE(found.zeros, expected.zeros);
            QCOMPARE(double(found.mean), double(expected.mean));
            QCOMPARE(found.deviation(), expected.deviation());
        }
    }

    void nonFiniteValuesAreCountedAndLeftOutOfTheMoments()
    {
        const float infinity = std::numeric_limits<float>::infinity();
        const Statistics found =
            statisticsOf(memoryTensor<float>({6}, {1, std::nanf(""), 3, infinity, -infinity, 5}));
        QCOMPARE(found.nan, 1);
        QCOMPARE(found.inf, 2);
        QCOMPARE(double(found.mean), 3.0);
        QCOMPARE(found.deviation(), std::sqrt(8.0 / 3));
        QCOMPARE(found.norm(), std::sqrt(35.0));
    }

    void extremeValuesNeitherOverflowNorRound()
    {
        QCOMPARE(statisticsOf(memoryTensor<double>({2}, {1.5e308, -1.5e308})).deviation(), 1.5e308);
        const Statistics integers =
            statisticsOf(memoryTensor<std::int64_t>({2}, {9007199254740993, 9007199254740992}));
        QCOMPARE(valueText(DType::Int64, integers.max), "9007199254740993");
    }
};

TENSORSCOPE_SUITE(StatisticsTest);

} // namespace tensorscope::testing

#include "StatisticsTest.moc"
