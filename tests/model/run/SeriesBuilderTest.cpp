#include "model/run/SeriesBuilder.h"

#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {

class SeriesBuilderTest : public QObject {
    Q_OBJECT

private slots:
    void restsJoinsAndChangesOfTypeLoseNothing()
    {
        std::mt19937 random(5);
        std::vector<Step> steps;
        SeriesBuilder builder;
        Step step = 0;
        for (int stretch = 0; stretch < 60; ++stretch) {
            SeriesBuilder later;
            SeriesBuilder& target = random() % 3 == 0 ? later : builder;
            const bool isInteger = random() % 5 == 0;
            const Step stride = Step(random() % 4) - 1;
            for (int left = random() % 15 == 0 ? 20'000 : int(random() % 5); left > 0;
                 --left, step += stride) {
                const auto position = std::int64_t(steps.size());
                if (isInteger)
                    target.append(step, -double(position), position);
                else
                    target.append(step, -double(position), float(position));
                steps.push_back(step);
            }
            builder.append(std::move(later));
            if (random() % 2 == 0)
                builder.rest();
        }

        const Series series = builder.series();
        QCOMPARE(series.size(), steps.size());
        std::size_t segments = 1;
        for (std::size_t position = 0; position < steps.size(); ++position) {
            QCOMPARE(series.stepAt(position), steps[position]);
            QVERIFY(series.valueAt(position) == double(position)
                    && series.wallTimeAt(position) == -double(position));
            segments += position > 0 && steps[position] < steps[position - 1] ? 1 : 0;
        }
        QCOMPARE(series.segments().size(), segments);
    }

    void evenStepsTakeNoMemoryAndExtremeOnesStayExact()
    {
        SeriesBuilder even;
        SeriesBuilder extreme;
        for (const Step step : {10, 20, 30})
            even.append(step, 0, 1.0);
        for (const Step step : {Step(0), std::numeric_limits<Step>::max(), Step(-2)})
            extreme.append(step, 0, 1.0);
        QVERIFY(std::holds_alternative<Column::Progression>(even.series().chunks()[0]->steps->storage()));
        QCOMPARE(extreme.series().stepAt(1), std::numeric_limits<Step>::max());
        QCOMPARE(extreme.series().segments().size(), 2);
    }
};

TENSORSCOPE_SUITE(SeriesBuilderTest);

} // namespace tensorscope::testing

#include "SeriesBuilderTest.moc"
