#include "model/run/SeriesBuilder.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {

class SeriesTest : public QObject {
    Q_OBJECT

private slots:
    void aResumedRunKeepsEveryPointInTwoSegments()
    {
        SeriesBuilder builder;
        for (const Step step : {10, 20, 30, 20, 30, 30, 40})
            builder.append(step, 0, float(builder.series().size()));
        const Series series = builder.series();
        QCOMPARE(series.segments(), (std::vector<Segment>{{0, 3}, {3, 7}}));
        QCOMPARE(series.nearestPosition(29), 5U);
        QCOMPARE(series.nearestPosition(-5), 0U);
    }

    void valuesKeepTheirStoredPrecision()
    {
        SeriesBuilder builder;
        builder.append(0, 0, 0.1F);
        builder.append(1, 0, double(0.1F));
        builder.append(Step(1) << 60, 0, std::int64_t(9007199254740993));
        const Series series = builder.series();
        QCOMPARE(series.valueTextAt(0), "0.1");
        QCOMPARE(series.valueTextAt(1), "0.10000000149011612");
        QCOMPARE(series.valueTextAt(2), "9007199254740993");
        QCOMPARE(series.stepAt(2), Step(1) << 60);
    }

    void aSnapshotDoesNotChangeAsTheSeriesGrows()
    {
        SeriesBuilder builder;
        const auto count = Step(SeriesBuilder::chunkSize + 5);
        for (Step step = 0; step < count; ++step)
            builder.append(step, 0, double(step));
        const Series before = builder.series();
        builder.append(count, 0, -1.0);
        QCOMPARE(Step(before.size()), count);
        QCOMPARE(builder.series().chunks().front(), before.chunks().front());
        QCOMPARE(builder.series().valueAt(count), -1.0);
    }

    void thePyramidAgreesWithAScan()
    {
        std::mt19937 random(4);
        std::vector<double> values(5000);
        std::ranges::generate(
            values, [&] { return random() % 900 == 0 ? std::nan("") : double(random() % 100000) - 500; });
        const Column column(values);
        for (int round = 0; round < 300; ++round) {
            const std::size_t first = random() % values.size();
            const std::size_t last = first + random() % (values.size() - first + 1);
            Extent expected;
            for (std::size_t index = first; index < last; ++index)
                expected.include(values[index]);
            const Extent found = column.extent(first, last);
            QCOMPARE(found.finite, expected.finite);
            QCOMPARE(found.hasNan, expected.hasNan);
            QVERIFY(found.smallestPositive == expected.smallestPositive);
        }
    }
};

TENSORSCOPE_SUITE(SeriesTest);

} // namespace tensorscope::testing

#include "SeriesTest.moc"
